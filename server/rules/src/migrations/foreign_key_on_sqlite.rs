use wheels::Database;

use super::replay::is_chosen_by_adapter;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "foreign-key-on-sqlite",
    doc: "Up to 4.0, the SQL that Wheels writes for a foreign key constraint is a syntax error on SQLite. \
          When the configuration names no database, it is a warning from Wheels 4, whose default is SQLite.",
    example: Example {
        within: "migration",
        wrong: r#"createTable("likes").references(referenceNames="post").create();"#,
        right: r#"createTable("likes").references(referenceNames="post", foreignKey=false).create();"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|_| check.kind == FileKind::Migration && !check.is_past_4_0()) {
        let may_be = |name, value: bool| call.named(name).is_some_and(|given| given.boolean() != Some(!value));
        let is_reference = call.is_named("references") && call.receiver().is_some();
        let has_constraint = match call.name() {
            _ if is_reference => {
                !may_be("foreignKey", false) && !may_be("polymorphic", true) && call.positional(3).is_none()
            }
            name if name.eq_ignore_ascii_case("primaryKey") => call.named("references").is_some(),
            name => call.is_on_self() && is_one_of(name, &["addReference", "addForeignKey", "dropReference"]),
        };
        if !has_constraint || call.has_hidden_arguments() || is_chosen_by_adapter(call.node()) {
            continue;
        }
        if !check.snapshot.may_run_on_sqlite() {
            continue;
        }
        let way_out = if is_reference { "Pass `foreignKey=false`." } else { "Use a plain column and an index." };
        let fix = Fix::likely("Leave out the constraint");
        let fix = match (call.named("foreignKey"), &call.arguments().collect::<Vec<_>>()[..]) {
            (Some(value), _) => Some(fix.replace(value.span(), "false")),
            (_, [only]) if only.is_positional() => {
                Some(fix.insert(only.span().start, "referenceNames=").insert(only.span().end, ", foreignKey=false"))
            }
            (_, [.., last]) if !last.is_positional() => Some(fix.insert(last.span().end, ", foreignKey=false")),
            _ => None,
        };
        found
            .add(call.name_span(), format!("Wheels cannot write a foreign key constraint on SQLite. {way_out}"))
            .lower_unless(check.snapshot.database() == Database::Sqlite, Severity::Warning)
            .fix(fix.filter(|_| is_reference));
    }
}
