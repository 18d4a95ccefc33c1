use crate::{meaning::Shape, rules::prelude::*};

pub const RULE: Rule = Rule {
    name: "wrong-result-shape",
    doc: "The query that `findAll` or a `hasMany` method returns is used as an array, or an array of objects as a \
          query. `returnAs=\"objects\"` chooses the array.",
    example: Example {
        within: "action",
        wrong: "posts = model(\"Post\").findAll();\ntotal = ArrayLen(posts);",
        right: "posts = model(\"Post\").findAll();\ntotal = posts.recordCount;",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for node in check.source.root().descendants() {
        let is_array_function = |call: &Call| {
            call.receiver().is_none()
                && call.name().to_lowercase().starts_with("array")
                && !is_one_of(call.name(), "arrayNew")
                && lucee::Reference::embedded().function(call.name()).is_some()
        };
        let (as_array, as_query) = match node.kind() {
            Kind::Call => (node.as_call().filter(is_array_function).and_then(|call| call.argument("array", 0)), None),
            Kind::Loop | Kind::Tag => (node.attribute("array"), node.attribute("query")),
            Kind::Member if node.is_named("recordCount") => (None, node.child(Role::Receiver)),
            _ => continue,
        };
        if let Some(value) = as_array.filter(|value| super::is_surely(check, *value, &[Shape::Query])) {
            let name = value.unquoted().text();
            let (way_out, fix) = match node.kind() {
                Kind::Call if node.is_named("arrayLen") => (
                    "Use `recordCount`",
                    Some(Fix::safe("Use `recordCount`").replace(node.span(), format!("{name}.recordCount"))),
                ),
                Kind::Call => ("Use a query function", None),
                _ => ("Loop with `query`", None),
            };
            let message =
                format!("This is a query, not an array. {way_out}, or pass `returnAs=\"objects\"` to the finder.");
            found.add(value.unquoted().span(), message).fix(fix);
        }
        if let Some(value) = as_query.filter(|value| super::is_surely(check, *value, &[Shape::Array])) {
            found.add(
                content_span(value),
                "This is an array of objects, not a query. Use it as an array, or leave out `returnAs`.",
            );
        }
    }
}
