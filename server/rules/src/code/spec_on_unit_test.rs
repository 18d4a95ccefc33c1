use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "spec-on-unit-test",
    doc: "A spec calls `describe` but extends `wheels.Test`, the older base class that has no such function.",
    example: Example {
        within: "tests/specs/PostSpec.cfc",
        wrong: "component extends=\"wheels.Test\" {\n\tfunction run() {\n\t\tdescribe(\"Post\", () => {});\n\t}\n}",
        right: "component extends=\"wheels.WheelsTest\" {\n\tfunction run() {\n\t\tdescribe(\"Post\", () => {});\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(extends) = check.source.component().and_then(|component| component.extends()) else { return };
    if !extends.word().is_some_and(|name| name.eq_ignore_ascii_case("wheels.Test")) {
        return;
    }
    let Some(call) = check.framework_calls(&["describe", "feature", "story", "scenario"]).next() else { return };
    let span = content_span(extends);
    let finding = found.add(span, format!("`wheels.Test` has no `{}`.", call.name()));
    finding.related(&check.source.place(call.name_span()), "The call");
    if check.major >= 3 {
        let base = if check.major == 3 { "wheels.Testbox" } else { "wheels.WheelsTest" };
        finding.message += &format!(" Extend `{base}`.");
        finding.fix(Fix::likely(format!("Extend `{base}`")).replace(span, base));
    }
}
