use std::sync::LazyLock;

use regex_lite::Regex;

use super::sql::{self, Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "value-in-subquery",
    doc: "A subquery in `where` compares with a value. Wheels takes every value for a parameter, finds no property \
          for this one, and throws. A subquery without values runs.",
    example: Example {
        within: "action",
        wrong: r#"total = model("Post").count(where="userId IN (SELECT id FROM users WHERE name = 'Ada')");"#,
        right: r#"total = model("Post").count(include="user", where="name = 'Ada'");"#,
    },
    check,
    ..Rule::DEFAULT
};

/// A sign, what Wheels binds after it, and what must follow. `\x01` is a computed part.
static BOUND_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let value = r"\('[^)]*'\)|\([-+0-9.,\x01]+\)|'[^']*'|[-+]?[0-9.]+|\x01+|NULL";
    Regex::new(&format!(r"(?:[=<>]|\s(?:LIKE|IN|IS(?:\s+NOT)?))\s*({value})\s*(?:$|\))")).expect("the pattern is valid")
});

fn check(check: &Check, found: &mut Findings) {
    for clause in sql::clauses(check, "where").into_iter().map(Sql::of) {
        for (start, _) in clause.words().filter(|(_, word)| word.eq_ignore_ascii_case("select")) {
            // Wheels starts anew at each of these, and takes what follows for a property of the outer query.
            let next = clause.words().find(|&(at, word)| at > start && matches!(word, "AND" | "OR"));
            let part = &clause.code[start..next.map_or(clause.code.len(), |(at, _)| at)];
            let Some(value) = BOUND_VALUE.captures(part).and_then(|it| it.get(1)) else { continue };
            let before = &part[..value.start()];
            // It also finds a property after an open parenthesis.
            if before.matches('(').count() != before.matches(')').count() {
                continue;
            }
            let message = "Wheels cannot bind a value inside a subquery, and throws. Join the table with `include`, \
                           or run the inner query first.";
            found
                .add(clause.span(start + value.start()..start + value.end()), message)
                .lower_unless(!value.as_str().contains('\u{1}'), Severity::Warning)
                .lower_unless(!check.is_past_4_0(), Severity::Hint);
        }
    }
}
