use super::sql::{self, Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "sql-function",
    doc: "An SQL function stands where Wheels expects a property: on the left of a condition with a value or, \
          from Wheels 4, in `order`, in `group`, or in `select` without `AS`. A calculated property can hold it.",
    example: Example {
        within: "action",
        wrong: r#"total = model("Post").count(where="LOWER(title) = 'hi'");"#,
        right: r#"total = model("Post").count(where="lowerTitle = 'hi'");"#,
    },
    runs: Runs::AlsoOnUpgradeTo(&[V4]),
    check,
    ..Rule::DEFAULT
};

const WAY_OUT: &str = "Declare it with `property(name=..., sql=...)`, and use that name.";

fn check(check: &Check, found: &mut Findings) {
    for clause in sql::clauses(check, "where").into_iter().map(Sql::of).filter(|_| !check.is_upgrade) {
        if clause.words().any(|(_, word)| word.eq_ignore_ascii_case("select")) {
            continue;
        }
        for (at, name) in clause
            .words()
            .filter(|&(at, name)| clause.starts_condition(at) && is_compared_with_value(&clause.code, at, name))
        {
            found
                .add(
                    clause.span(at..at + name.len()),
                    format!("Wheels cannot read `{name}()` on the left of a condition. {WAY_OUT}"),
                )
                .lower_unless(!check.is_past_4_0(), Severity::Warning);
        }
    }
    for clause in sql::clauses(check, "select").into_iter().map(Sql::of).filter(|_| check.major >= 4) {
        let is_bare = |item: &str| item.trim_end().ends_with(')') && !item.contains('.');
        for item in clause.items().into_iter().filter(|item| is_bare(&clause.code[item.clone()])) {
            if !clause.code[item.clone()].contains(" AS ") {
                let message = "Wheels 4 takes this for a property, and throws. Give it a name with `AS`.";
                found.add(clause.span(item), message).lower_unless(!check.is_past_4_0(), Severity::Hint);
            }
        }
    }
    for parameter in ["order", "group"].into_iter().filter(|_| check.major >= 4) {
        for clause in sql::clauses(check, parameter).into_iter().map(Sql::of) {
            for item in clause.items().into_iter().filter(|item| clause.code[item.clone()].contains('(')) {
                found.add(clause.span(item), format!("Wheels 4 refuses parentheses in `{parameter}`. {WAY_OUT}"));
            }
        }
    }
}

/// Whether the word is a function, and Wheels takes the other side for a parameter.
fn is_compared_with_value(code: &str, at: usize, name: &str) -> bool {
    let rest = code[at + name.len()..].trim_start();
    let mut depth = 0;
    let close = rest.find(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    let after = close.filter(|_| rest.starts_with('(')).map_or("", |close| rest[close + 1..].trim_start());
    let signs = ["<>", "<=", ">=", "!=", "=", "<", ">", "LIKE", "NOT LIKE", "IN (", "NOT IN (", "IS NOT", "IS"];
    let value = signs.iter().find_map(|sign| after.strip_prefix(sign)).map(str::trim_start);
    let is_value =
        value.is_some_and(|it| it.starts_with(|c: char| c == '\'' || c.is_ascii_digit()) || it.starts_with("NULL"));
    is_value && !is_one_of(name, &["and", "or", "not", "exists"])
}
