//! The variables that the app's files set, and the placeholders of server files that they fill.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde_json::Value;

use super::{
    compose::Compose,
    reading::{plain_text, shown},
    server_files::{JsonFile, ServerFiles},
};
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

#[derive(Default)]
pub struct Variables {
    root: String,
    /// A later one wins.
    assignments: Vec<Assignment>,
    /// The names that placeholders have asked for.
    asked: RefCell<BTreeSet<String>>,
    pub(super) compose: Compose,
}

struct Assignment {
    name: String,
    value: String,
    origin: Origin,
}

#[derive(Clone, PartialEq)]
enum Origin {
    Shell,
    Compose,
    File(String),
}

pub fn process_variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
}

/// The environment that `WHEELS_ENV` names. Apps differ on whether `.env` or the process wins, so `production` in
/// any place counts.
pub fn chosen_environment(root: &Path) -> Option<String> {
    let variables = Variables::of(root);
    let name = if variables.names_production() { "production" } else { variables.get("WHEELS_ENV")? };
    Some(name.trim().to_lowercase())
}

impl Variables {
    pub fn of(root: &Path) -> Self {
        Self::read(root, process_variables())
    }

    /// As in Wheels, CommandBox and the official CLI, the app's files win over the process's environment.
    pub fn read(root: &Path, process: impl Iterator<Item = (String, String)>) -> Self {
        let files = ServerFiles::of(root);
        let mut variables = Self { root: root.to_string_lossy().replace('\\', "/"), ..Self::default() };
        process.for_each(|(name, value)| variables.assign(name, value, Origin::Shell));
        for path in files.variable_files() {
            variables.load(&path, Origin::File(shown(&path, root)));
        }
        if let Some(name) = variables.get("WHEELS_ENV").map(|environment| format!(".env.{environment}")) {
            variables.load(&root.join(&name), Origin::File(name));
        }
        variables.add_compose(root, &files);
        variables.add_section(&files.command_box, "env", root);
        variables.add_section(&files.lucee, "envVars", root);
        variables.asked.take();
        variables
    }

    /// What the app's container gets holds only where nothing else says: it names hosts as containers know them.
    fn add_compose(&mut self, root: &Path, files: &ServerFiles) {
        let compose = Compose::read(root, &|name| {
            let mut own = self.assignments.iter().rev().filter(|it| it.name == name);
            own.clone().find(|it| it.origin == Origin::Shell).or(own.next()).map(|it| it.value.clone())
        });
        let mut given = Self::default();
        if let Some(service) = compose.app() {
            service.env_files.iter().for_each(|file| given.load(&files.path(file), Origin::Compose));
            service.environment.iter().for_each(|(name, value)| given.assign(name, value, Origin::Compose));
        }
        // A file that deploys the app would lead to live data.
        if !given.names_production() && given.get("ENVIRONMENT").is_none_or(|name| !is_production(name)) {
            self.assignments.splice(..0, given.assignments);
        }
        self.compose = compose;
    }

    fn add_section(&mut self, file: &JsonFile, key: &str, root: &Path) {
        let (Some(path), Some(Value::Object(entries))) = (&file.path, file.get(&[key])) else { return };
        for (name, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
            if let Ok(value) = self.expand(&plain_text(value)) {
                self.assign(name, value, Origin::File(shown(path, root)));
            }
        }
    }

    fn assign(&mut self, name: impl Into<String>, value: impl Into<String>, origin: Origin) {
        self.assignments.push(Assignment { name: name.into(), value: value.into(), origin });
    }

    /// Those of one file of `NAME=value` lines.
    pub fn in_file(path: &Path) -> Self {
        let mut variables = Self::default();
        variables.load(path, Origin::File(String::new()));
        variables
    }

    fn load(&mut self, path: &Path, origin: Origin) {
        let text = read_text(path).unwrap_or_default();
        // Wheels also takes a JSON object.
        if let Ok(Value::Object(entries)) = serde_json::from_str(&text) {
            return entries.iter().for_each(|(name, value)| self.assign(name, plain_text(value), origin.clone()));
        }
        for line in text.split(['\r', '\n']).map(str::trim).filter(|line| !line.starts_with('#')) {
            let Some((name, value)) = line.strip_prefix("export ").unwrap_or(line).split_once('=') else { continue };
            let value = value.trim();
            let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
            let value = unquoted.unwrap_or(value);
            self.assign(name.trim(), self.expand(value).unwrap_or_else(|_| value.to_owned()), origin.clone());
        }
    }

    /// Each name with the value that wins.
    pub fn all(&self) -> BTreeMap<&str, &str> {
        self.assignments.iter().map(|it| (&*it.name, &*it.value)).collect()
    }

    /// In any letter case, and with the one that wins first.
    pub fn values_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.assignments.iter().rev().filter(move |it| it.name.eq_ignore_ascii_case(name)).map(|it| &*it.value)
    }

    fn names_production(&self) -> bool {
        self.values_of("WHEELS_ENV").any(is_production)
    }

    fn in_shell(&self, name: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|it| it.origin == Origin::Shell && it.name == name)
    }

    /// Those that the shell lacks, for the app's environment. Lucee's own would change the engine for later jobs.
    pub(super) fn passed_on(&self) -> Vec<(String, String)> {
        let is_valid =
            |name: &str, value: &str| !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0');
        let is_for_lucee = |name: &str| name.to_uppercase().replace('.', "_").starts_with("LUCEE_");
        // The app would fill such a placeholder in from its environment, with the value that holds it.
        let names_itself = |name: &str, value: &str| value.contains(&format!("${{{name}}}"));
        let all = self.all().into_iter().filter(|(name, value)| is_valid(name, value) && !names_itself(name, value));
        all.filter(|(name, _)| !is_for_lucee(name) && self.in_shell(name).is_none())
            .map(|(name, value)| (name.into(), value.into()))
            .collect()
    }

    pub(super) fn placeholders(&self) -> BTreeSet<String> {
        self.asked.borrow().clone()
    }

    /// A sentence for each variable that the shell and a file set differently. It shows neither value.
    pub(super) fn disagreements(&self) -> Vec<String> {
        let winners: BTreeMap<_, _> = self.assignments.iter().map(|it| (&it.name, it)).collect();
        let sentence = |Assignment { name, value, origin }: &Assignment| {
            let Origin::File(file) = origin else { return None };
            self.in_shell(name).filter(|in_shell| in_shell.value != *value)?;
            let outcome = if self.asked.borrow().iter().any(|asked| asked.eq_ignore_ascii_case(name)) {
                format!("The value of {file} won in the server's settings. To use the shell's, take it out of {file}.")
            } else if file.starts_with(".env") {
                format!(
                    "The value of {file} won in `this.env` and `env()`, and the shell's in `server.system.environment`."
                )
            } else {
                "The shell's value won.".into()
            };
            Some(format!("The shell and {file} disagree on {name}. {outcome}"))
        };
        winners.into_values().filter_map(sentence).collect()
    }

    /// `None` for an empty value too.
    pub fn get<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.value(name).filter(|value| !value.is_empty())
    }

    /// A name in the same letter case comes first.
    fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        let exact = self.assignments.iter().rfind(|it| it.name == name);
        exact.map(|it| &*it.value).or_else(|| self.values_of(name).next())
    }

    pub fn secrets(&self) -> Vec<String> {
        // A switch such as USE_TOKEN=true is no secret, and hiding it would garble every assertion message.
        let is_switch = |value: &str| value.len() < 4 || ["true", "false"].contains(&value);
        let secrets = self.assignments.iter().filter(|it| is_secret(&it.name) && !is_switch(&it.value));
        secrets.map(|it| it.value.clone()).collect()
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
        self.asked.borrow_mut().insert(name.into());
        let value = self.value(name);
        value.or(default).ok_or_else(|| format!("the variable {name} is set neither in .env nor in the environment."))
    }
}

fn is_production(environment: &str) -> bool {
    environment.trim().eq_ignore_ascii_case("production")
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
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn with(value: &str) -> Variables {
        let mut variables = Variables { root: "/app".into(), ..Variables::default() };
        variables.assign("A", value, Origin::Shell);
        variables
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
