use semantic::Target;

use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unscoped-property",
    severity: Severity::Warning,
    doc: "A model's method reads a property without `this.`, or reads `params`, which only controllers and views have.",
    example: Example {
        within: "app/models/Draft.cfc",
        wrong: "component extends=\"Model\" {\n\tfunction heading() {\n\t\treturn UCase(title);\n\t}\n}",
        right: "component extends=\"Model\" {\n\tfunction heading() {\n\t\treturn UCase(this.title);\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(model) = own(check).filter(|model| model.class.complete && model.class.base.is_some()) else {
        return;
    };
    let sources: Vec<_> = model.class.lineage.iter().filter_map(|path| check.snapshot.source(path)).collect();
    let is_set = |name: &str| {
        let sets = |node: Node| {
            let is_variable = node.child(Role::Receiver).is_none_or(|scope| !scope.is_identifier("this"));
            let is_declared = matches!(node.kind(), Kind::Parameter | Kind::Property | Kind::Function);
            node.is_named(name) && (is_declared || (node.role() == Role::Target && is_variable))
        };
        sources.iter().any(|source| source.root().descendants().any(sets))
    };
    let is_read = |node: &Node| node.kind() == Kind::Identifier && node.role() != Role::Target;
    for node in check.source.root().descendants().filter(is_read) {
        let (name, is_params) = (node.name(), node.is_named("params"));
        let is_property =
            || model.property(name).is_some() && check.mentions_of(node).iter().any(|it| it.target == Target::Variable);
        // A caller can name arguments that the function does not declare, and a loop brings its query's columns.
        let may_arrive = |outer: Node| {
            outer.attribute("query").is_some()
                || (outer.kind() == Kind::Function && outer.descendants().any(|it| it.is_identifier("arguments")))
        };
        if !(is_params || is_property())
            || !check.bindings(node).is_empty()
            || node.ancestors().any(may_arrive)
            || is_set(name)
        {
            continue;
        }
        if is_params {
            found.add(node.span(), "A model has no `params`. Pass the value as an argument.");
        } else {
            found
                .add(node.span(), format!("`{name}` is no variable here. The property is `this.{name}`."))
                .fix(Fix::likely(format!("Write `this.{name}`")).insert(node.span().start, "this."));
        }
    }
}
