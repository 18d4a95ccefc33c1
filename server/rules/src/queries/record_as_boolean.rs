use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "record-as-boolean",
    doc: "A model object is used as a condition. A finder gives `false` when it finds nothing, \
          but an object is no boolean, so the test throws whenever there is a record.",
    example: Example {
        within: "action",
        wrong: "post = model(\"Post\").findByKey(1);\nif (!post) {\n\tredirectTo(route=\"posts\");\n}",
        right: "post = model(\"Post\").findByKey(1);\nif (!IsObject(post)) {\n\tredirectTo(route=\"posts\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let values = check.source.root().descendants().filter(|node| is_tested(*node) && !check.is_expected_to_fail(*node));
    for value in values.filter(|value| check.model_of(*value).is_some_and(|on| on.certain && on.is_object())) {
        let around = value.enclosing_function().map_or(check.source.root(), |function| function.node());
        let asks = |call: Call| {
            is_one_of(call.name(), &["isObject", "isBoolean", "isSimpleValue", "isStruct"])
                && call.positional(0).is_some_and(|tested| tested.is_named(value.name()))
        };
        if around.calls().any(asks) {
            continue;
        }
        let span = value.span();
        if value.is_named("create") || value.is_named("new") {
            found.add(value.name_span(), "This gives an object even when it is not saved. Ask it `hasErrors()`.");
        } else {
            found
                .add(span, "A record is no boolean, so this throws when one is found. Test it with `IsObject`.")
                .fix(Fix::likely("Wrap in `IsObject`").insert(span.start, "IsObject(").insert(span.end, ")"));
        }
    }
}

fn is_tested(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.kind() {
        Kind::If | Kind::Ternary => node.role() == Role::Condition,
        Kind::Unary => is_one_of(parent.name(), &["!", "not"]),
        Kind::Binary if is_one_of(parent.name(), &["==", "!=", "eq", "neq", "is"]) => {
            parent.children().any(|it| it.kind() == Kind::Boolean)
        }
        Kind::Binary => is_one_of(parent.name(), &["&&", "||", "and", "or"]),
        _ => false,
    }
}
