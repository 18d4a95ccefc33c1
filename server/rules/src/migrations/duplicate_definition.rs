use wheels::SchemaProblemKind;

use super::replay::{is_tolerated, problems};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "duplicate-definition",
    doc: "A migration adds a column or a table that is already there, and fails. \
          `createTable` adds `id`, and `timestamps()` adds `createdAt`, `updatedAt` and `deletedAt`.",
    example: Example {
        within: "migration",
        wrong: "t = createTable(\"tags\");\nt.timestamps();\nt.datetime(\"createdAt\");\nt.create();",
        right: "t = createTable(\"tags\");\nt.timestamps();\nt.create();",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for problem in problems(check, SchemaProblemKind::DuplicateColumn) {
        let cause = match &problem.name {
            name if is_one_of(name, &["createdAt", "updatedAt", "deletedAt"]) => " `timestamps()` adds it.",
            name if name.eq_ignore_ascii_case("id") => " `createTable` adds it unless it gets `id=false`.",
            _ => "",
        };
        let message = format!("The table already has a column `{}`, so the migration fails.{cause}", problem.name);
        // Such a migration expects to fail on some databases.
        let is_guarded = is_tolerated(check, problem.place.span);
        found
            .add(removable(check, &problem).unwrap_or(problem.place.span), message)
            .lower_unless(!is_guarded, Severity::Hint);
    }
    for problem in problems(check, SchemaProblemKind::DuplicateTable) {
        let message = format!("An earlier step creates the table `{}`, so the migration fails.", problem.name);
        found.add(problem.place.span, message).lower_unless(!is_tolerated(check, problem.place.span), Severity::Hint);
    }
}

/// Where `timestamps()` comes second, the column that was added before it is the one to remove.
fn removable(check: &Check, problem: &wheels::SchemaProblem) -> Option<Span> {
    check.call_at(problem.place.span).filter(|call| call.is_named("timestamps"))?;
    let schema = check.snapshot.schema();
    let places = schema.tables.iter().filter_map(|table| table.column(&problem.name)).map(|column| &column.place);
    places.filter(|it| check.owns(it) && it.span < problem.place.span).map(|place| place.span).max()
}
