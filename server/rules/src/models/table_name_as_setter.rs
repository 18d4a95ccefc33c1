use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "table-name-as-setter",
    doc: "`tableName()` only reads the name. Given one, it throws or does nothing, by version. `table()` sets it.",
    example: Example { within: "model", wrong: r#"tableName("posts");"#, right: r#"table("posts");"# },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["tableName"]).filter(|_| matches!(check.kind, FileKind::Model(_))) {
        if let Some(argument) = call.arguments().next() {
            let fix = Fix::likely("Change to `table`").replace(call.name_span(), "table");
            found
                .add(call.name_span(), "`tableName` does not set the table. Use `table`.")
                .fix((argument.is_positional() || argument.is("name")).then_some(fix));
        }
    }
}
