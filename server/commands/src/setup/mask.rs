//! Clients' files hold other servers' tokens, in arguments, URLs and variables alike. A diff must not show them.

use super::client::{ARGUMENTS, OPENCODE_SCHEMA, WORKSPACE_FOLDER};

/// `diff` with every quoted value hidden, but for those that `setup` itself writes.
pub fn values_of_others(diff: &str, program: &str) -> String {
    let in_json = program.replace('\\', r"\\");
    let own = [program, &in_json, "stdio", "local", "--root", WORKSPACE_FOLDER, OPENCODE_SCHEMA];
    let is_own = |value: &str| own.contains(&value) || ARGUMENTS.contains(&value);
    diff.lines().map(|line| mask_line(line, is_own) + "\n").collect()
}

fn mask_line(mut rest: &str, is_own: impl Fn(&str) -> bool) -> String {
    let mut masked = String::new();
    while let Some(start) = rest.find(['"', '\'']) {
        let (quote, inside) = (char::from(rest.as_bytes()[start]), &rest[start + 1..]);
        let mut is_escaped = false;
        let end = inside.find(|letter| {
            let closes = letter == quote && !is_escaped;
            is_escaped = letter == '\\' && quote == '"' && !is_escaped;
            closes
        });
        let (value, after) = end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]));
        let is_key = after.trim_start().starts_with([':', '=']);
        masked.extend([&rest[..=start], if is_key || is_own(value) { value } else { "…" }]);
        masked.extend(end.map(|_| quote));
        rest = after;
    }
    masked + rest
}

#[test]
fn hides_values_and_shows_keys() {
    let diff = r#"+{"db": {"args": ["p\"w", 'x\', "mcp"], "command": "/bin/wheels-lsp", "open": "unclosed"#;
    let masked = r#"+{"db": {"args": ["…", '…', "mcp"], "command": "/bin/wheels-lsp", "open": "…"#;
    assert_eq!(values_of_others(diff, "/bin/wheels-lsp").trim_end(), masked);
}
