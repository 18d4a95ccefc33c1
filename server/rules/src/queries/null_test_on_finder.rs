use semantic::{Shape, Test};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "null-test-on-finder",
    severity: Severity::Warning,
    doc: "`IsNull` asks whether a finder found something. A finder never gives null: without a record it \
          gives `false`, or an empty query. So the test always comes out the same way.",
    example: Example {
        within: "action",
        wrong: "post = model(\"Post\").findOne();\nif (!IsNull(post)) {\n\trenderText(post.id);\n}",
        right: "post = model(\"Post\").findOne();\nif (IsObject(post)) {\n\trenderText(post.id);\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for test in check.source.calls().filter(|call| call.is_named("isNull") && call.receiver().is_none()) {
        let Some(value) = test.positional(0) else { continue };
        match found_shape(check, value) {
            Some(Shape::ObjectOrFalse) if !is_tested_otherwise(check, value) => {
                let negation =
                    test.parent().filter(|it| it.kind() == Kind::Unary && is_one_of(it.name(), &["!", "not"]));
                let (start, name) =
                    negation.map_or((test.span().start, "!IsObject"), |it| (it.span().start, "IsObject"));
                let is_adjacent = !check.source.text()[start as usize..test.span().start as usize].contains('(');
                let fix = Fix::likely("Test with `IsObject`").replace(Span { start, end: test.name_span().end }, name);
                let message = "A finder gives `false` when it finds nothing, never null. Test it with `IsObject`.";
                found.add(test.name_span(), message).fix(is_adjacent.then_some(fix));
            }
            Some(Shape::Query) if is_whole_condition(test.node()) => {
                let message =
                    "A finder gives an empty query when it finds nothing, never null. Test its `recordCount`.";
                found.add(test.name_span(), message);
            }
            _ => {}
        }
    }
}

/// A variable that may also be unset is rightly asked about.
fn found_shape(check: &Check, value: Node) -> Option<Shape> {
    let is_set = |path: semantic::VariablePath| {
        path.keys.is_empty() && check.definedness(path.variable, path.span.start) == semantic::Definedness::Set
    };
    let is_found_here = |origin: &Node| origin.kind() == Kind::Call;
    let is_sure = check.variable_path(value).is_none_or(is_set) && check.origins(value).iter().all(is_found_here);
    Some(check.model_of(value).filter(|on| on.certain && is_sure)?.shape)
}

fn is_tested_otherwise(check: &Check, value: Node) -> bool {
    let tests = [Test::Object, Test::NoObject];
    check.variable_path(value).is_some_and(|path| tests.iter().any(|test| check.is_tested(path.variable, *test)))
}

fn is_whole_condition(test: Node) -> bool {
    test.parent().filter(|parent| parent.kind() == Kind::Unary).unwrap_or(test).role() == Role::Condition
}
