use semantic::Shape;

use super::shapes::{held_by, is_surely};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "wrong-result-shape",
    doc: "The query that `findAll` or a `hasMany` method returns is used as an array or as an object, or \
          something else as a query: an array of objects, one object, a builder that has not run. `returnAs=\"objects\"` chooses the array.",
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
                && !call.name().eq_ignore_ascii_case("arrayNew")
                && lucee::is_built_in(call.name())
        };
        let (as_array, as_query) = match node.kind() {
            Kind::Call if node.is_named("len") && node.child(Role::Receiver).is_some() => {
                (node.child(Role::Receiver), None)
            }
            Kind::Index if node.child(Role::Key).is_some_and(|key| key.kind() == Kind::Number || is_counter(key)) => {
                (node.child(Role::Receiver), None)
            }
            Kind::Member if node.is_named("length") && !has_column(check, node) => (node.child(Role::Receiver), None),
            Kind::Call => (node.as_call().filter(is_array_function).and_then(|call| call.argument("array", 0)), None),
            Kind::Loop | Kind::Tag => (node.attribute("array"), node.attribute("query")),
            Kind::Member if node.is_named("recordCount") => (None, node.child(Role::Receiver)),
            _ => continue,
        };
        if let Some(value) = as_array.filter(|value| is_surely(check, *value, &[Shape::Query])) {
            let name = value.unquoted().text();
            let (way_out, fix) = match node.kind() {
                Kind::Call if node.is_named("arrayLen") => (
                    "Use `recordCount`",
                    Some(Fix::safe("Use `recordCount`").replace(node.span(), format!("{name}.recordCount"))),
                ),
                Kind::Call | Kind::Member if is_one_of(node.name(), &["len", "length"]) => ("Use `recordCount`", None),
                Kind::Call => ("Use a query function", None),
                Kind::Index => ("Write `query.column[row]`", None),
                _ => ("Loop with `query`", None),
            };
            let message =
                format!("This is a query, not an array. {way_out}, or pass `returnAs=\"objects\"` to the finder.");
            found.add(value.unquoted().span(), message).fix(fix);
        }
        let others = [
            (&[Shape::Array][..], "an array of objects, not a query. Use it as an array, or leave out `returnAs`"),
            (
                &[Shape::ObjectOrFalse, Shape::Object],
                "one object, not a query. Test it with `IsObject`, or use `findAll`",
            ),
            (&[Shape::Builder], "a builder that has not run, not a query. End it with `get()`"),
        ];
        for (shapes, what) in others {
            if let Some(value) = as_query.filter(|value| is_surely(check, *value, shapes)) {
                found.add(content_span(value), format!("This is {what}."));
            }
        }
    }
    // Code that also asks whether it is a query is written for both.
    let asks_for_queries = check.source.calls().any(|call| call.is_named("isQuery"));
    let calls = check.source.calls().filter(|call| !(asks_for_queries && call.is_named("isObject")));
    for (call, value) in calls.filter_map(|call| Some((call, wanted_as_object(check, call)?))) {
        if held_by(check, value).is_some_and(|on| on.certain && on.shape == Shape::Query)
            && !check.changes_default("findAll", "returnAs")
            && check.kind != FileKind::Test
        {
            let is_test = call.is_named("isObject");
            let way_out =
                if is_test { "so this is never true. Test `recordCount`" } else { "but the helper needs one" };
            found
                .add(content_span(value), format!("This is a query, not an object, {way_out}."))
                .lower_unless(!is_test, Severity::Warning);
        }
    }
}

fn wanted_as_object<'a>(check: &Check, call: Call<'a>) -> Option<Node<'a>> {
    if call.is_named("isObject") {
        return call.positional(0);
    }
    call.named("objectName").filter(|_| check.is_template() && check.receiver_of_arguments(call).is_some())
}

/// Whether this is the variable of a counting loop around it.
fn is_counter(key: Node) -> bool {
    let counts = |outer: Node| {
        let by_tag = outer.attribute("from").and(outer.attribute("index")).and_then(Node::word);
        let starts = |it: Node| {
            it.child(Role::Target).is_some_and(|it| it.is_named(key.name()))
                && it.child(Role::Value).is_some_and(|it| it.kind() == Kind::Number)
        };
        by_tag.is_some_and(|name| key.is_named(&name)) || outer.child(Role::Init).is_some_and(starts)
    };
    key.kind() == Kind::Identifier && key.ancestors().filter(|outer| outer.kind() == Kind::Loop).any(counts)
}

fn has_column(check: &Check, member: Node) -> bool {
    let on = member.child(Role::Receiver).and_then(|receiver| check.model_of(receiver));
    let may_have = |name: &String| {
        let model = check.snapshot.model(name);
        !model.complete || model.property(member.name()).is_some()
    };
    on.is_none_or(|on| !on.columns_known || on.models().iter().any(may_have))
}
