//! Clients' files hold other servers' secrets, in variables, headers, arguments, URLs and comments. Diffs hide those.

use std::sync::LazyLock;

use project::{
    plan::{Action, Change, Plan},
    text::decode,
};
use regex_lite::Regex;

use super::secret::{self, HIDDEN};
use crate::Changes;

/// The strings, comments and bare words of JSON and of TOML, and the marks that end a value.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""""(?s:\\.|.)*?"""|'''(?s:.)*?'''|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*'"#;
    Regex::new(&format!(r"{strings}|(?://|#)[^\r\n]*|/\*(?s:.)*?\*/|[\w.+-]+|[\[\]{{}}]")).expect("a valid pattern")
});

/// Whole files are masked and then compared, because the name that marks a secret may lie outside the diff.
pub fn in_diffs(changes: Changes, plan: &Plan) -> Changes {
    changes.with_diffs(plan, |change| masked_change(change).diff())
}

fn masked_change(change: &Change) -> Change {
    let mask = |bytes: &[u8]| masked(&decode(bytes)).into_bytes();
    let action = match &change.action {
        Action::Edit { before, after } | Action::Replace { before, after } => {
            Action::Edit { before: mask(before), after: mask(after) }
        }
        Action::Delete(before) => Action::Delete(mask(before)),
        // A new file holds only what we wrote.
        other => other.clone(),
    };
    Change { path: change.path.clone(), action }
}

fn masked(text: &str) -> String {
    let (mut output, mut copied) = (String::new(), 0);
    // The key that the next value belongs to, and in a list the item before it.
    let (mut key, mut item_before, mut is_in_list) = ("", "", false);
    for token in TOKEN.find_iter(text) {
        let word = token.as_str();
        let quotes =
            ["\"\"\"", "'''", "\"", "'"].iter().find(|quote| word.starts_with(**quote)).map_or(0, |it| it.len());
        let quotes = if word.len() < 2 * quotes { 1 } else { quotes };
        let value = &word[quotes..word.len() - quotes];
        let shown = match word {
            "[" | "]" | "{" | "}" => {
                (is_in_list, item_before) = (word == "[", "");
                key = if is_in_list { key } else { "" };
                continue;
            }
            _ if word.starts_with(['/', '#']) => secret::hidden_in(word),
            _ if text[token.end()..].trim_start().starts_with([':', '=']) => {
                key = value;
                continue;
            }
            _ => {
                let is_secret = if is_in_list {
                    is_secret_item(key, std::mem::replace(&mut item_before, value), value)
                } else {
                    is_secret_setting(std::mem::take(&mut key), value)
                };
                // Line ends stay, so that the diff's line numbers are the file's.
                let hidden =
                    || HIDDEN.chars().chain(value.chars().filter(|letter| matches!(letter, '\r' | '\n'))).collect();
                if is_secret { hidden() } else { secret::hidden_in(value) }
            }
        };
        output.extend([&text[copied..token.start() + quotes], &shown]);
        copied = token.end() - quotes;
    }
    output + &text[copied..]
}

fn is_secret_setting(key: &str, value: &str) -> bool {
    let name = key.rsplit('.').next().unwrap_or(key);
    let is_variable_or_header = !name.contains(char::is_lowercase) || name.to_lowercase().starts_with("x-");
    secret::is_named_as_one(name, value) || is_variable_or_header && secret::may_be_a_password(name, value)
}

fn is_secret_item(key: &str, item_before: &str, value: &str) -> bool {
    let flag = Some(item_before).filter(|flag| flag.starts_with('-') && !flag.contains('=') && !value.starts_with('-'));
    let is_argument = key == "args" || key == "command" && !item_before.is_empty();
    secret::is_named_as_one(flag.unwrap_or(key), value)
        || is_argument && secret::may_be_a_password(flag.unwrap_or_default(), value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What stands between `<` and `>` must be hidden, and nothing else.
    #[track_caller]
    fn check(marked: &str) {
        let expected = Regex::new("<[^>]*>").unwrap().replace_all(marked, HIDDEN);
        assert_eq!(masked(&marked.replace(['<', '>'], "")), expected);
    }

    #[test]
    fn hides_what_is_named_as_a_secret() {
        check(
            r#"{"env": {"GITHUB_TOKEN": "<plain>", "PGPASSWORD": "<a \"b\" c>", "apiKey": "<k>", "DB_PASS": <1234>}}"#,
        );
        check(r#"{"headers": {"Authorization": "<Basic YTpi>", "X-Api-Key": "<k>", "Cookie": "<a=b>"}}"#);
        check("{\"client_secret\":\n// Why.\n\"<far away>\", \"tokens\": [\"<a>\", \"<b>\"], \"next\": \"shown\"}");
        check("[mcp_servers.db.env]\nTOKEN = '<x\\>'\nenv.STRIPE_KEY = \"<y>\"\n[mcp_servers.\"next\"]\nempty = ''\n");
        assert_eq!(masked("key = '''\none\ntwo'''\nlast = 1"), "key = '''…\n\n'''\nlast = 1");
    }

    #[test]
    fn hides_secrets_in_arguments_addresses_and_comments() {
        check(r#"{"args": ["--token", "<plain>", "--api-key=<plain>", "-e", "DB_PASSWORD=<two words>", "<hunter2>"]}"#);
        check(r#"{"args": ["--header", "Authorization: <Bearer plain>", "-c", "run --password <plain> --fast"]}"#);
        check(r#"{"args": ["-p", "<plain>", "-p", "8080:80", "me:<plain>@tcp(db)/shop"]}"#);
        check(r#"{"url": "postgres://me:<p@ss/word>@db:5432/shop?ssl=on&access_token=<plain>&page=2"}"#);
        check(r#"{"a": "Server=db;Password=<two words>;Database=shop", "b": "{\"token\": \"<plain>\"}"}"#);
        check("// It's mine. \"TOKEN\": \"<plain>\"\n/* password: <plain> */ {\"a\": \"shown\"} # api_key = '<plain>'");
    }

    #[test]
    fn hides_what_looks_like_a_token_wherever_it_stands() {
        let token = "a1B2".repeat(6);
        check(&format!(r#"{{"url": "https://example.com/s/<{token}>/mcp", "x": "<ghp_{token}>"}} // <{token}>"#));
        check(
            r#"{"env": {"MINE": "<s3cr3t!x>"}, "x": "<sk-live-abcdefgh>", "y": "<01234567-89ab-cdef-0123-456789abcdef>"}"#,
        );
    }

    #[test]
    fn shows_everything_else() {
        check(
            r#"{"command": "npx", "args": ["-y", "@example/server-github@1.2.3", "--port", "8080", "/srv/app2024"]}"#,
        );
        check(r#"{"command": ["python3", "-m", "server", "--no-auth", "--verbose", "--token-file", "token.txt"]}"#);
        check(
            r#"{"env": {"NODE_ENV": "production", "AWS_REGION": "us-east-1", "DB_NAME": "shop2024", "MAX_TOKENS": "4096"}}"#,
        );
        check(
            r#"{"env": {"TOKEN": "${TOKEN}", "KEY": "{env:KEY}", "USE_AUTH": "false", "PASSWORD": "", "PWD": "/srv"}}"#,
        );
        check(
            r#"{"headers": {"Authorization": "Bearer ${input:token}"}, "url": "https://me:${PASS}@example.com:8443/mcp"}"#,
        );
        check(r#"{"theme": "One Dark", "base_keymap": "VSCode", "author": "Ann", "url": "http://localhost:3000/@me"}"#);
        check(
            "model = 'gpt-5'\nbearer_token_env_var = \"MY_TOKEN\"\nenv_vars = ['API_KEY'] # The token comes from there.",
        );
    }
}
