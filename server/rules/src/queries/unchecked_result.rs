use std::collections::HashSet;

use semantic::{Analysis, Hazard, Shape};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unchecked-result",
    severity: Severity::Warning,
    doc: "A controller looks a record up by a value from the request, and it is used without `IsObject`. \
          When there is no such record the finder returns `false`, and the visitor gets an error instead of a 404. \
          A file gets a warning for its first such finder, and hints for the others.",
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
    // A partial or a layout is not the place to answer with a 404.
    if !matches!(check.kind, FileKind::Controller(_) | FileKind::View { .. }) {
        return;
    }
    let variables = check.reads().iter().filter(|it| !it.is_optional).filter_map(|it| check.source.node(it.node));
    let mut values: Vec<_> =
        variables.chain(check.source.nodes_of(Kind::Call)).filter(|it| it.role() == Role::Receiver).collect();
    values.sort_by_key(|value| value.span());
    let (mut judged, mut reported) = (HashSet::new(), HashSet::new());
    for value in values {
        let may_be_false = check.model_of(value).is_some_and(|on| on.certain && on.shape == Shape::ObjectOrFalse);
        if !may_be_false || value.is_in_try() || is_optional(check, value) || !judged.insert(check.value_at(value)) {
            continue;
        }
        let Some(finder) = check.unchecked_finder(value, is_open_to_visitor) else { continue };
        let is_first = reported.is_empty();
        if !reported.insert(finder.clone()) {
            continue;
        }
        let finding = match value.kind() {
            Kind::Call => found.add(value.name_span(), format!("The result {MESSAGE}")),
            _ => found.add(value.span(), format!("`{}` {MESSAGE}", value.name())).related(&finder, "The finder"),
        };
        finding.lower_unless(is_first, Severity::Hint);
    }
}

fn is_optional(check: &Check, value: Node) -> bool {
    check.source.text()[value.span().end as usize..].starts_with("?.")
        || value.ancestors().any(|outer| outer.is_named("?:") || outer.is_named("isNull"))
}

/// Whether the visitor says which record to find, and nothing has asked if it exists.
fn is_open_to_visitor(file: &Analysis, finder: Call) -> bool {
    let asks = |call: Call| is_one_of(call.name(), &["exists", "count"]);
    // The check may be what a syntax error there has cost.
    !file.source.has_errors()
        && !finder.enclosing_function().is_some_and(|function| function.calls().any(asks))
        && finder.arguments().any(|argument| file.taint(argument.value(), Hazard::Choice).is_some())
}
