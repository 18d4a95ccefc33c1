use wheels::Database;

use super::replay::is_chosen_by_adapter;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "now-in-sql",
    doc: "The SQL of a migration calls `NOW()`, which SQLite and SQL Server do not have. `CURRENT_TIMESTAMP` works \
          everywhere. When the configuration names no database, it is a warning from Wheels 4, whose default is SQLite.",
    example: Example {
        within: "migration",
        wrong: r#"execute("UPDATE posts SET updatedAt = NOW()");"#,
        right: r#"execute("UPDATE posts SET updatedAt = CURRENT_TIMESTAMP");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let calls = check.source.calls().filter(|call| is_one_of(call.name(), &["execute", "queryExecute"]));
    for call in calls.filter(|call| check.kind == FileKind::Migration && !is_chosen_by_adapter(call.node())) {
        let Some(sql) = call.argument("sql", 0).map(crate::queries::Sql::of) else { continue };
        for (at, _) in sql.code.to_ascii_lowercase().match_indices("now()") {
            let is_whole_word = !sql.code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let (database, span) = (check.snapshot.database(), sql.span(at..at + "now()".len()));
            if is_whole_word && database != Database::Other && (database != Database::Unknown || check.major >= 4) {
                found
                    .add(span, "SQLite and SQL Server have no `NOW()`. Write `CURRENT_TIMESTAMP`.")
                    .lower_unless(database != Database::Unknown, Severity::Warning)
                    .fix(Fix::likely("Write `CURRENT_TIMESTAMP`").replace(span, "CURRENT_TIMESTAMP"));
            }
        }
    }
}
