//! The placeholders of server files, and the `.env` file that fills them.

use std::{collections::BTreeMap, path::Path};

use serde_json::Value;

use crate::text::read_text;

/// Opening and closing marks: CommandBox's, the Wheels CLI's and Lucee's.
const PLACEHOLDERS: [(&str, char); 3] = [("${", '}'), ("#env:", '#'), ("{env:", '}')];
const PROJECT_PLACEHOLDERS: [&str; 2] = ["{project}", "#project:path#"];
/// Each may end a word that is run together, as in `DBPASSWORD`.
const SECRET_ENDINGS: [&str; 7] = ["PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "SECRETS", "TOKEN", "APIKEY"];
/// These are secret only after another word: `PWD` alone is the working folder.
const SECRET_WORDS: [&str; 4] = ["KEY", "KEYS", "PASS", "PWD"];
/// A name that ends so says something about a secret, as in `TOKEN_TTL`.
const ABOUT_A_SECRET: [&str; 12] =
    ["ALGORITHM", "EXPIRY", "FILE", "HEADER", "LENGTH", "MINUTES", "NAME", "PATH", "SECONDS", "TIMEOUT", "TTL", "TYPE"];

pub struct Variables {
    root: String,
    values: BTreeMap<String, String>,
}

pub fn process_variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

/// The environment that `WHEELS_ENV` names. Apps differ on whether `.env` or the process wins, so `production` in
/// either counts.
pub fn chosen_environment(root: &Path) -> Option<String> {
    let in_process =
        process_variables().find(|(name, _)| name.eq_ignore_ascii_case("WHEELS_ENV")).map(|(_, value)| value);
    let in_process = in_process.filter(|name| name.trim().eq_ignore_ascii_case("production"));
    let name = in_process.or_else(|| Variables::of(root).get("WHEELS_ENV").map(String::from))?;
    Some(name.trim().to_lowercase())
}

impl Variables {
    pub fn of(root: &Path) -> Self {
        Self::read(root, process_variables())
    }

    /// As in Wheels, `.env.<WHEELS_ENV>` wins over `.env`, and that over the process's environment.
    pub fn read(root: &Path, process: impl Iterator<Item = (String, String)>) -> Self {
        let mut variables = Self { root: root.to_string_lossy().replace('\\', "/"), values: process.collect() };
        variables.load(&root.join(".env"));
        if let Some(environment) = variables.values.get("WHEELS_ENV") {
            variables.load(&root.join(format!(".env.{environment}")));
        }
        variables
    }

    pub fn values_in(path: &Path) -> impl Iterator<Item = String> + use<> {
        let mut variables = Self { root: String::new(), values: BTreeMap::new() };
        variables.load(path);
        variables.values.into_values()
    }

    fn load(&mut self, path: &Path) {
        let text = read_text(path).unwrap_or_default();
        // Wheels also takes a JSON object.
        if let Ok(Value::Object(entries)) = serde_json::from_str(&text) {
            let plain = |value: Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            return self.values.extend(entries.into_iter().map(|(name, value)| (name, plain(value))));
        }
        for line in text.split(['\r', '\n']).map(str::trim).filter(|line| !line.starts_with('#')) {
            let Some((name, value)) = line.strip_prefix("export ").unwrap_or(line).split_once('=') else { continue };
            let value = value.trim();
            let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
            let value = unquoted.unwrap_or(value);
            self.values.insert(name.trim().to_owned(), self.expand(value).unwrap_or_else(|_| value.to_owned()));
        }
    }

    /// `None` for an empty value too.
    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.look_up(name).ok().filter(|value| !value.is_empty())
    }

    pub fn secrets(&self) -> Vec<String> {
        // A switch such as USE_TOKEN=true is no secret, and hiding it would garble every assertion message.
        let is_switch = |value: &str| value.len() < 4 || ["true", "false"].contains(&value);
        self.values
            .iter()
            .filter(|(name, value)| is_secret(name) && !is_switch(value))
            .map(|(_, value)| value.clone())
            .collect()
    }

    /// Fills in the placeholders. What is filled in is never read as a placeholder itself.
    pub fn expand(&self, text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let placeholder = PLACEHOLDERS.iter().find_map(|(open, close)| rest.strip_prefix(open)?.split_once(*close));
            if let Some((inside, after)) = placeholder {
                expanded += self.look_up(inside)?;
                rest = after;
            } else if let Some(after) = PROJECT_PLACEHOLDERS.iter().find_map(|mark| rest.strip_prefix(mark)) {
                expanded += &self.root;
                rest = after;
            } else {
                expanded.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
        Ok(expanded)
    }

    /// `NAME`, `NAME:default` or `NAME:-default`.
    fn look_up<'a>(&'a self, inside: &'a str) -> Result<&'a str, String> {
        let (name, default) = match inside.split_once(':') {
            Some((name, default)) => (name, Some(default.strip_prefix('-').unwrap_or(default))),
            None => (inside, None),
        };
        let in_any_case = || self.values.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let value = self.values.get(name).or_else(in_any_case).map(String::as_str);
        value.or(default).ok_or_else(|| format!("the variable {name} is set neither in .env nor in the environment."))
    }
}

fn is_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| !word.is_empty()).collect();
    let names_secret = words.iter().any(|word| SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)))
        || words.iter().skip(1).any(|word| SECRET_WORDS.contains(word));
    names_secret && !words.last().is_some_and(|last| ABOUT_A_SECRET.contains(last))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn with(value: &str) -> Variables {
        Variables { root: "/app".into(), values: [("A".to_owned(), value.to_owned())].into() }
    }

    #[test]
    fn knows_each_tools_spelling() {
        let text = "${A} ${a} #env:A# {env:A} ${B:x} ${B:-y} #env:B:-z# ${B:} {project} #project:path# {host}";
        assert_eq!(with("1").expand(text).unwrap(), "1 1 1 1 x y z  /app /app {host}");
    }

    #[test]
    fn a_name_is_secret_by_its_words() {
        for name in ["DB_PASSWORD2", "dbPassword", "STRIPE_KEY", "SECRET_KEY_BASE", "MYSQL_PWD", "DB_PASS", "GH_TOKEN"]
        {
            assert!(is_secret(name), "{name}");
        }
        for name in ["PWD", "MAX_TOKENS", "TOKEN_TTL", "SSH_KEY_PATH", "LOG_PASSTHROUGH", "DEFAULT_KEYBOARD"] {
            assert!(!is_secret(name), "{name}");
        }
    }

    #[test]
    fn the_file_may_be_json() {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(".env"), r#"{"DB_PASSWORD": "a=b#c", "PORT": 81}"#).unwrap();
        let variables = Variables::read(root.path(), std::iter::empty());
        assert_eq!((variables.secrets(), variables.get("PORT")), (vec!["a=b#c".into()], Some("81")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_value_stays_text(value in r"(\$\{A\}|\{project\}|#env:|\PC){0,8}", before in "[a-zé:/ ]{0,6}") {
            prop_assert_eq!(with(&value).expand(&format!("{before}${{A}}")).unwrap(), format!("{before}{value}"));
        }

        #[test]
        fn text_without_a_whole_placeholder_is_unchanged(text in r"(\$\{|\{env:|[a-zé:$]){0,12}") {
            prop_assert_eq!(with("1").expand(&text).unwrap(), text);
        }
    }
}
