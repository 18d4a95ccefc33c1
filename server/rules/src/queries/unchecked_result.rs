use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use semantic::Shape;
use syntax::Span;
use wheels::{Place, Source};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unchecked-result",
    severity: Severity::Warning,
    doc: "A controller looks a record up by a value from the request, and it is used without `IsObject`. \
          When there is no such record the finder returns `false`, and the visitor gets an error instead of a 404.",
    example: Example {
        within: "action",
        wrong: "post = model(\"Post\").findByKey(params.key);\npost.delete();",
        right: "post = model(\"Post\").findByKey(params.key);\nif (IsObject(post)) {\n\tpost.delete();\n}",
    },
    check,
    ..Rule::DEFAULT
};

const MESSAGE: &str = "is `false` when no record is found, and this then throws. Check it with `IsObject` first.";

fn check(check: &Check, found: &mut Findings) {
    let receivers =
        check.source.root().descendants().filter(|node| check.runs_in_controller() && node.role() == Role::Receiver);
    // A later use in the same function has no fewer tests before it, so the first one decides.
    let mut judged: HashSet<(Place, Span)> = HashSet::new();
    let mut reported = HashSet::new();
    let mut tested_privately = HashMap::new();
    for value in receivers.filter(|value| !value.is_in_try()) {
        let is_guarded = check.source.text()[value.span().end as usize..].starts_with("?.")
            || value.ancestors().any(|outer| outer.is_named("?:") || outer.is_named("isNull"));
        if is_guarded || !check.model_of(value).is_some_and(|on| on.certain && on.shape == Shape::ObjectOrFalse) {
            continue;
        }
        if value.kind() == Kind::Call {
            if uses_request(value) && !checks_existence(value) {
                found.add(value.name_span(), format!("The result {MESSAGE}"));
            }
            continue;
        }
        let Some(binding) = check.bindings(value).into_iter().find(|binding| !binding.is_default) else { continue };
        let here = value.enclosing_function().map_or(check.source.root(), |function| function.node());
        if !judged.insert((binding.place.clone(), here.span())) {
            continue;
        }
        // The check may be what a syntax error there has cost.
        let source = check.snapshot.source(&binding.place.path);
        let is_whole = |source: &Arc<Source>| !source.may_hide_declarations() && !source.has_in_damage(value.name());
        let Some(source) = source.filter(is_whole) else { continue };
        let target = source.node_at(binding.place.span.start as usize);
        let Some(assignment) = target.ancestors().find(|node| node.kind() == Kind::Assign) else { continue };
        let is_test = |node: Node| is_test(node, value.name());
        let is_tested_here = here.descendants().any(|node| node.span().start < value.span().start && is_test(node));
        // Elsewhere: by the function that found it, or by a filter or a helper.
        let mut is_tested_before = || {
            let finder = assignment.enclosing_function();
            let tests = |function: &syntax::Function| function.descendants().any(is_test);
            let key = (source.path.clone(), value.name().to_lowercase());
            let (private, inherited) = tested_privately.entry(key).or_insert_with(|| {
                let private = source.functions().filter(|it| it.access() == syntax::Access::Private).filter(tests);
                let class = &check.controller().class;
                let mut inherited = class.definitions.iter().filter(|it| it.source.path != source.path);
                (Vec::from_iter(private.map(|it| it.span())), inherited.any(|it| tests(&it.function())))
            });
            *inherited
                || private.iter().any(|span| finder.is_none_or(|it| it.span() != *span))
                || finder.is_some_and(|it| (!check.owns(&binding.place) || it.span() != here.span()) && tests(&it))
        };
        let is_unchecked =
            uses_request(assignment) && !checks_existence(assignment) && !is_tested_here && !is_tested_before();
        if is_unchecked
            && !reported.contains(&binding.place)
            && !matches!(check.kind, FileKind::Partial { .. } | FileKind::Layout { .. })
        {
            found.add(value.span(), format!("`{}` {MESSAGE}", value.name())).related(&binding.place, "The finder");
            reported.insert(binding.place);
        }
    }
}

fn uses_request(finder: Node) -> bool {
    let is_request = |node: Node| node.kind() == Kind::Identifier && is_one_of(node.name(), &["params", "url", "form"]);
    let is_copy = |origin: Node| origin.kind() == Kind::Member && origin.descendants().any(is_request);
    let variables = finder.descendants().filter(|node| node.argument_of().is_some());
    finder.descendants().any(is_request) || variables.flat_map(super::sql::origins).any(is_copy)
}

fn checks_existence(finder: Node) -> bool {
    finder
        .enclosing_function()
        .is_some_and(|function| function.calls().any(|call| is_one_of(call.name(), &["exists", "count"])))
}

/// Any look at the value as a whole may be a test, except handing it to a renderer. `false` is not null either.
fn is_test(node: Node, name: &str) -> bool {
    let is_no_test = || {
        node.argument_of()
            .is_some_and(|(call, ..)| call.name().to_lowercase().starts_with("render") || call.is_named("isNull"))
    };
    match node.kind() {
        Kind::Identifier | Kind::Member => {
            node.is_named(name)
                && !matches!(node.role(), Role::Receiver | Role::Target)
                && !is_no_test()
                && !is_param(node)
        }
        Kind::Call => node.is_named("isDefined") && node.text().to_lowercase().contains(&name.to_lowercase()),
        _ => false,
    }
}

/// `params.post` is not the variable `post`.
fn is_param(node: Node) -> bool {
    node.child(Role::Receiver).is_some_and(|scope| !is_one_of(scope.name(), &["local", "variables"]))
}
