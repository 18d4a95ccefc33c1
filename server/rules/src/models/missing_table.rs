use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-table",
    severity: Severity::Warning,
    doc: "The schema lacks a model's table, but has a table of nearly that name, such as `blog_posts` \
          for `blogposts`. Any other table may be older than the migrations.",
    example: Example { within: "model", wrong: r#"table("draft");"#, right: r#"table("drafts");"# },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let (Some(model), schema) = (own(check), check.snapshot.schema()) else { return };
    let is_known = schema.complete
        && model.declarations_complete
        && model.class.base.is_some()
        && check.config.knows(&["tableNamePrefix"])
        && !check.source.calls().any(|call| is_one_of(call.name(), &["dataSource", "tableName"]));
    let Some(table) = model.table.as_deref().filter(|table| is_known && schema.table(table).is_none()) else { return };
    let mut alike =
        schema.tables.iter().map(|it| it.name.as_str()).filter(|name| one_slip_from(table, [*name]).is_some());
    let meant = alike.find(|name| !is_taken(check, name));
    let written = model.table_place.as_ref().filter(|place| check.owns(place));
    let span = written.map_or(check.heading(), |place| place.span);
    let message = format!("`{}` reads the table `{table}`, which the schema lacks.", model.name);
    match meant.and_then(|name| schema.table(name)) {
        Some(meant) if written.is_some() => {
            found.add(span, message).suggest(table, Some(&meant.name)).related(&meant.place, "The nearest table");
        }
        Some(meant) => {
            let message = format!("{message} Call `table(\"{}\")` in `{}()`.", meant.name, check.config.constructor());
            found.add(span, message).related(&meant.place, "The nearest table");
        }
        None => {}
    }
}

/// Whether another model reads this table.
fn is_taken(check: &Check, table: &str) -> bool {
    let reads_it =
        |model: &String| check.snapshot.model(model).table.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(table));
    check.snapshot.model_names().iter().any(reads_it)
}
