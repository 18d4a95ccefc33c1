use super::sql::{self, Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "invalid-condition",
    doc: "Wheels reads each condition of `where` as a property, a sign, and a number, `NULL` or text in single \
          quotes. Anything else on the right throws: bare or double-quoted text, another column, a placeholder. \
          `= NULL` and `&&` find no rows.",
    example: Example {
        within: "action",
        wrong: r#"total = model("Post").count(where="status = open");"#,
        right: r#"total = model("Post").count(where="status = 'open'");"#,
    },
    check,
    ..Rule::DEFAULT
};

const SIGNS: [&str; 12] = ["<>", "<=", ">=", "!=", "==", "=", "<", ">", "NOT LIKE ", "LIKE ", "IS NOT ", "IS "];

fn check(check: &Check, found: &mut Findings) {
    let is_lenient = check.config.settings.get("throwOnColumnNotFound").is_some();
    for clause in sql::clauses(check, "where").into_iter().map(Sql::of).filter(|_| !is_lenient) {
        if clause.words().any(|(_, word)| is_one_of(word, &["select", "case"])) {
            continue;
        }
        let code = &clause.code;
        for (at, _) in code.match_indices("&&") {
            let span = clause.span(at..at + 2);
            let fix = Fix::likely("Write `AND`").replace(span, "AND");
            let is_spaced = code[..at].ends_with(' ') && code[at + 2..].starts_with(' ');
            found
                .add(span, "Wheels does not read `&&` as joining two conditions. Write `AND`.")
                .fix(is_spaced.then_some(fix));
        }
        for (at, name) in
            clause.words().filter(|&(at, name)| clause.starts_condition(at) && !name.eq_ignore_ascii_case("not"))
        {
            let rest = code[at + name.len()..].trim_start();
            let Some((sign, right)) = SIGNS.iter().find_map(|sign| Some((sign.trim(), rest.strip_prefix(sign)?)))
            else {
                continue;
            };
            let (start, sign_at) = (code.len() - right.trim_start().len(), code.len() - rest.len());
            let end = [" AND", " OR", ")"].iter().filter_map(|end| code[start..].find(end)).min();
            let value = code[start..end.map_or(code.len(), |length| start + length)].trim_end();
            let range = start..start + value.len();
            let finding = if value == "NULL" && matches!(sign, "=" | "!=" | "<>") {
                let (span, meant) =
                    (clause.span(sign_at..range.end), if sign == "=" { "IS NULL" } else { "IS NOT NULL" });
                let fix =
                    Fix::likely(format!("Write `{meant}`")).replace(span, format!("{}{meant}", gap(code, sign_at)));
                found.add(span, format!("`{sign} NULL` is true of no row. Write `{meant}`.")).fix(fix)
            } else if let Some(way_out) = way_out(value).filter(|_| name.starts_with(char::is_alphabetic)) {
                found.add(clause.span(range), format!("Wheels cannot read `{value}` as a value, and throws. {way_out}"))
            } else {
                continue;
            };
            finding.lower_unless(!check.is_past_4_0(), Severity::Hint);
        }
    }
}

fn gap(code: &str, at: usize) -> &'static str {
    if code[..at].ends_with(char::is_whitespace) { "" } else { " " }
}

/// What to do about a value that Wheels cannot bind. One in parentheses goes to the database as written.
fn way_out(value: &str) -> Option<&'static str> {
    let is_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    Some(match value.chars().next()? {
        _ if value == "NULL" || value.contains(['(', '\'']) => return None,
        '"' => "Use single quotes.",
        '?' | ':' if is_word(&value[1..]) => "It has no placeholders: write the value itself.",
        _ if value.eq_ignore_ascii_case("null") => "Write `NULL`.",
        _ if is_one_of(value, &["true", "false"]) => "Write 1 or 0.",
        first if first.is_alphabetic() && is_word(value) => {
            "Put text in single quotes. To compare columns, use a calculated property."
        }
        _ => return None,
    })
}
