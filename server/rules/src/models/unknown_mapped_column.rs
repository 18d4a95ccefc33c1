use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-mapped-column",
    severity: Severity::Warning,
    doc: "`property()` maps a name to a column that the model's table does not have. Wheels ignores the mapping.",
    example: Example {
        within: "model",
        wrong: r#"property(name="authorId", column="userid_");"#,
        right: r#"property(name="authorId", column="user_id");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(model) = own(check) else { return };
    let schema = check.snapshot.schema();
    let is_its_own = !model.gaps.iter().any(|gap| matches!(gap.cause, wheels::Cause::ComputedTable));
    let Some(table) = model.table.as_deref().and_then(|name| schema.table(name)).filter(|_| is_its_own) else { return };
    for call in check.framework_calls(&["property"]) {
        let Some(value) = call.argument("column", 1) else { continue };
        let Some(name) = value.constant().filter(|name| !name.is_empty() && table.column(name).is_none()) else {
            continue;
        };
        let columns = || table.columns.iter().map(|column| column.name.as_str());
        let slip = one_slip_from(&name, columns());
        if table.complete || slip.is_some() {
            let message = format!("The table `{}` has no column `{name}`, so Wheels ignores this mapping.", table.name);
            found
                .add(content_span(value), message)
                .related(&table.place, "The table")
                .suggest(&name, slip.or(nearest(&name, columns())));
        }
    }
}
