use super::sql::{self, Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "lower-case-operator",
    doc: "Wheels splits `where` into conditions only at `AND` and `OR` in upper case. \
          With `and` or `or` it finds the wrong rows, or throws. From Wheels 4 the same goes for `AS` in `select`.",
    example: Example {
        within: "action",
        wrong: r#"total = model("Post").count(where="views > 9 and title = 'Hi'");"#,
        right: r#"total = model("Post").count(where="views > 9 AND title = 'Hi'");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for select in sql::clauses(check, "select").into_iter().map(Sql::of).filter(|_| check.major >= 4) {
        for item in select.items() {
            let text = &select.code[item.clone()];
            if let Some(at) = text.rfind(" as ").filter(|_| !text.contains('.') && !text.contains(" AS ")) {
                let span = select.span(item.start + at..item.start + at + " as ".len());
                // With this setting Wheels may leave the column out, and the query runs.
                let throws = check.config.settings.get("throwOnColumnNotFound").is_none();
                found
                    .add(span, "Wheels 4 does not read `as` as naming a column, and throws. Write `AS`.")
                    .lower_unless(!check.is_past_4_0(), Severity::Hint)
                    .fix(Fix::safe_if(throws, "Write `AS`").replace(span, "AS"));
            }
        }
    }
    for clause in sql::clauses(check, "where").into_iter().map(Sql::of) {
        // Without an operator that Wheels knows, the text goes to the database as written.
        let is_parsed =
            clause.code.contains(['=', '<', '>']) || clause.words().any(|(_, it)| matches!(it, "LIKE" | "IN" | "IS"));
        if !is_parsed || clause.words().any(|(_, word)| is_one_of(word, &["select", "case"])) {
            continue;
        }
        let mut is_in_between = false;
        for (at, word) in clause.words() {
            let upper = word.to_uppercase();
            let closes_between = upper == "AND" && std::mem::take(&mut is_in_between);
            is_in_between |= upper == "BETWEEN";
            if matches!(upper.as_str(), "AND" | "OR")
                && word != upper
                && !closes_between
                && !ends_in_call(&clause.code[at..])
            {
                let span = clause.span(at..at + word.len());
                found
                    .add(span, format!("Wheels does not read `{word}` as joining two conditions. Write `{upper}`."))
                    .lower_unless(!check.is_past_4_0(), Severity::Hint)
                    .fix(Fix::likely(format!("Write `{upper}`")).replace(span, upper));
            }
        }
    }
}

/// Whether the rest of the clause ends as in `> date()`, with nothing that Wheels could bind or split at.
/// It then hands the whole text to the database.
fn ends_in_call(rest: &str) -> bool {
    let Some((before, arguments)) = rest.trim_end().strip_suffix(')').and_then(|it| it.rsplit_once('(')) else {
        return false;
    };
    let compared = before.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
    compared.len() < before.len()
        && compared.trim_end().ends_with(['=', '<', '>'])
        && !arguments.contains(['\'', '=', '<', '>'])
        && !compared.contains(')')
        && !rest.split_whitespace().any(|word| matches!(word, "AND" | "OR"))
}
