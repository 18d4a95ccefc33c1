//! Hides the values that a statement gives to, or compares with, a column such as `passwordHash`.

use std::sync::LazyLock;

use regex_lite::Regex;
use registry::secrets::is_secret;
use serde_json::Value;

const NO_COLUMNS: &[&str] = &["in", "like", "not", "is", "between", "and"];

pub fn mask_secret_columns(sql: &str, params: &mut [Value]) {
    for (value, column) in params.iter_mut().zip(columns_of_parameters(sql)) {
        // A column in lower case shows no break between its words.
        let lower = column.to_lowercase();
        let hashed = ["hash", "digest"].iter().find_map(|ending| lower.strip_suffix(ending));
        if value.is_string() && (is_secret(column) || hashed.is_some_and(is_secret)) {
            *value = "***".into();
        }
    }
}

/// For each `?`, the column at its position in an `INSERT`, or else the last name before it.
fn columns_of_parameters(sql: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"'[^']*'|\w+|[?(),]").expect("a valid pattern"));
    let tokens: Vec<_> = TOKEN.find_iter(sql).map(|token| token.as_str()).collect();
    let is_insert = tokens.first().is_some_and(|first| first.eq_ignore_ascii_case("insert"));
    let listed = tokens.iter().skip_while(|token| **token != "(").skip(1).take_while(|token| **token != ")");
    let listed: Vec<_> = listed.filter(|token| **token != ",").collect();
    let (mut columns, mut last_name) = (Vec::new(), "");
    let (mut is_in_values, mut depth, mut position) = (false, 0, 0);
    for token in &tokens {
        match *token {
            "?" if is_in_values && depth > 0 => columns.push(listed.get(position).map_or("", |name| **name)),
            "?" => columns.push(last_name),
            "(" => (depth, position) = (depth + 1, if depth == 0 { 0 } else { position }),
            ")" => depth -= 1,
            "," => position += usize::from(depth == 1),
            name if syntax::is_one_of(name, NO_COLUMNS) => {}
            name => {
                is_in_values = (is_in_values && depth > 0) || (is_insert && name.eq_ignore_ascii_case("values"));
                last_name = name;
            }
        }
    }
    columns
}

#[test]
fn each_parameter_has_its_column() {
    for (sql, columns) in [
        (
            r#"INSERT INTO "users" ("email", "age", "passwordhash") VALUES (?, NULL, ?), (?, 1, ?)"#,
            "email passwordhash email passwordhash",
        ),
        ("UPDATE users SET `token` = ?, note = 'why?' WHERE users.id IN (?, ?) AND name LIKE ?", "token id id name"),
        ("INSERT INTO a (x) VALUES (?) ON CONFLICT (x) DO UPDATE SET secret = ?", "x secret"),
    ] {
        assert_eq!(columns_of_parameters(sql).join(" "), columns, "{sql}");
    }
}

#[test]
fn a_secret_and_its_hash_are_masked() {
    let mut params = ["a", "b", "c"].map(Value::from);
    mask_secret_columns("UPDATE users SET email = ?, passwordhash = ?, reset_token = ?", &mut params);
    assert_eq!(params, ["a", "***", "***"]);
}
