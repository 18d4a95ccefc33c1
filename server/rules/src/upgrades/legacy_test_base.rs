use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "legacy-test-base",
    severity: Severity::Warning,
    doc: "Specs of Wheels 4 extend `wheels.WheelsTest`. `wheels.Testbox` is its old name, and `wheels.Test` is the \
          older style, whose tests must be rewritten with `describe` and `it`.",
    example: Example {
        within: "tests/specs/PostSpec.cfc",
        wrong: "component extends=\"wheels.Testbox\" {\n}",
        right: "component extends=\"wheels.WheelsTest\" {\n}",
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3, V4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(extends) = check.source.component().and_then(|component| component.extends()) else { return };
    let (span, name) = (content_span(extends), extends.word().unwrap_or_default());
    if is_one_of(&name, &["wheels.Test"]) {
        let base = if check.major == 3 { "wheels.Testbox" } else { "wheels.WheelsTest" };
        found.add(span, format!("`wheels.Test` is deprecated. Rewrite these tests as specs that extend `{base}`."));
    } else if check.major >= 4 && is_one_of(&name, &["wheels.Testbox", "testbox.system.BaseSpec"]) {
        found
            .add(span, format!("Wheels 4 replaces `{name}` with `wheels.WheelsTest`."))
            .fix(Fix::safe("Extend `wheels.WheelsTest`").replace(span, "wheels.WheelsTest"));
    }
}
