use semantic::Hazard;

use super::parts::tainted_parts;
use crate::{prelude::*, queries::clause_arguments};

pub const RULE: Rule = Rule {
    name: "interpolated-sql",
    severity: Severity::Warning,
    doc: "A value from the request is written into raw SQL, or into the `order`, `select` or `group` of a finder. \
          The visitor can then change the statement. Inside `cfquery` the engine doubles quotes, which protects \
          neither an unquoted value nor MySQL, where a backslash undoes it.",
    example: Example {
        within: "action",
        wrong: r##"posts = QueryExecute("SELECT id FROM posts WHERE title = '#params.q#'");"##,
        right: r#"posts = QueryExecute("SELECT id FROM posts WHERE title = ?", [params.q]);"#,
    },
    check,
    weakness: Some(Weakness { cwe: 89, score: 8.8 }),
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for sink in check.sinks(Hazard::Sql) {
        let way_out = if sink.taker.kind() == Kind::Tag { "with `cfqueryparam`" } else { "as a parameter" };
        for (part, taint) in tainted_parts(check, sink.value, Hazard::Sql) {
            let message = format!("`{}` can change this SQL statement. Pass it {way_out}.", taint.source);
            found.add(part.span(), message).trace(taint);
        }
    }
    for name in ["order", "select", "group"] {
        for clause in clause_arguments(check, name) {
            for (part, taint) in tainted_parts(check, clause, Hazard::Sql) {
                let source = &taint.source;
                let message = format!("`{source}` chooses this `{name}`. Check first that it is one of a fixed list.");
                found.add(part.span(), message).trace(taint);
            }
        }
    }
}
