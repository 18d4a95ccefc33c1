use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "ignored-null-argument",
    doc: "Wheels 3 renamed the column argument `null` to `allowNull`, and each version ignores the other name. \
          It is a hint where the value is the default anyway.",
    example: Example {
        within: "migration",
        wrong: r#"addColumn(table="posts", columnType="string", columnName="slug", null=false);"#,
        right: r#"addColumn(table="posts", columnType="string", columnName="slug", allowNull=false);"#,
    },
    runs: Runs::AlsoOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let (ignored, read) = if check.major >= 3 { ("null", "allowNull") } else { ("allowNull", "null") };
    for call in check.source.calls().filter(|_| check.kind == FileKind::Migration) {
        let function = check.api.function(&[ApiScope::TableBuilder, ApiScope::Migration], call.name());
        let takes_it = function.is_some_and(|it| it.parameter("null").or(it.parameter("allowNull")).is_some());
        let Some(argument) = call.arguments().find(|argument| argument.is(ignored)) else { continue };
        let Some(span) = argument.name_span().filter(|_| takes_it && call.named(read).is_none()) else { continue };
        // Some builds of Wheels 3 came before the new name.
        if check.api.complete && !check.is_upgrade && function.is_some_and(|it| it.parameter(ignored).is_some()) {
            continue;
        }
        let is_default =
            argument.value().boolean() == Some(!call.is_named("references")) && !call.is_named("changeColumn");
        found
            .add(span, format!("Wheels {} ignores `{ignored}`. The argument is `{read}`.", check.major))
            .lower_unless(!is_default, Severity::Hint)
            .lower_unless(check.knows_major(), Severity::Warning)
            .fix(Fix::safe_if(check.is_upgrade, format!("Change to `{read}`")).replace(span, read));
    }
}
