//! The datasources that the app's usual server would give it, from `lucee.json` and CFConfig files.
//!
//! Those of `config/app.cfm` need no reading: the app declares them itself when it runs.

mod definition;
mod variables;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Error;
use crate::text::read_text;
pub use variables::{Variables, chosen_environment, process_variables};

#[derive(Default)]
pub struct ServerConfig {
    /// In the form that `this.datasources` takes.
    pub datasources: BTreeMap<String, Value>,
    /// Why each of the others cannot be used. That matters only if the app needs it.
    pub unusable: BTreeMap<String, String>,
    /// Values that must not appear in any message.
    pub secrets: Vec<String>,
    /// In the form that `this.mailServers` takes.
    pub(crate) mail_servers: Vec<Value>,
    /// The release of H2 that the app's server installs, or nothing.
    pub(crate) h2_version: String,
}

impl ServerConfig {
    pub fn read(root: &Path) -> Result<Self, Error> {
        Self::read_with(root, &Variables::of(root))
    }

    fn read_with(root: &Path, variables: &Variables) -> Result<Self, Error> {
        let mut config = Self { secrets: variables.secrets(), ..Self::default() };
        config.h2_version = h2_version(root, variables).unwrap_or_default();
        for path in config_files(root) {
            let json = read_json(&path)?;
            let section = member(&json, "configuration").unwrap_or(&json);
            if let Some(servers) = member(section, "mailServers").and_then(Value::as_array) {
                config.mail_servers = servers.iter().map(|server| mail_server(server, variables)).collect();
                let passwords = config.mail_servers.iter().filter_map(|server| server["password"].as_str());
                config.secrets.extend(passwords.filter(|password| !password.is_empty()).map(String::from));
            }
            for (name, declared) in member(section, "datasources").and_then(Value::as_object).into_iter().flatten() {
                let Ok(name) = variables.expand(name) else { continue };
                config.datasources.remove(&name);
                match definition::for_lucee(declared, variables) {
                    Ok(definition) => _ = config.datasources.insert(name, definition),
                    Err(cause) => {
                        let file = path.file_name().unwrap_or_default().display();
                        config.unusable.insert(name, format!("in {file}, {cause}"));
                    }
                }
            }
        }
        Ok(config)
    }
}

fn mail_server(declared: &Value, variables: &Variables) -> Value {
    let keys = [("smtp", "host"), ("host", "host")].into_iter();
    let keys = keys.chain(["port", "username", "password", "tls", "ssl"].map(|key| (key, key)));
    let expanded = |value: &Value| match value {
        Value::String(text) => variables.expand(text).ok().map(Value::from),
        other => Some(other.clone()),
    };
    keys.filter_map(|(written, key)| Some((key, expanded(member(declared, written)?)?))).collect()
}

/// From Lucee's list of extensions, whose entries are like `ID;name=H2;version=1.3.172`.
fn h2_version(root: &Path, variables: &Variables) -> Option<String> {
    const VARIABLE: &str = "LUCEE_EXTENSIONS";
    const H2_EXTENSION: &str = "465E1E35-2425-4F4E-8B3FAB638BD7280A";
    let server = file_named(root, "server.json").and_then(|path| read_json(&path).ok()).unwrap_or_default();
    let in_server = member(&server, "env").and_then(|env| member(env, VARIABLE)?.as_str());
    let mut extensions = in_server.into_iter().chain(variables.get(VARIABLE)).flat_map(|list| list.split(','));
    let h2 = extensions.find(|extension| extension.to_uppercase().contains(H2_EXTENSION))?;
    h2.split(';').find_map(|part| part.trim().strip_prefix("version=")).map(String::from)
}

/// The files that exist. A later one wins.
fn config_files(root: &Path) -> Vec<PathBuf> {
    let named = |name| file_named(root, name);
    let chosen = named("server.json").and_then(|path| {
        let server = read_json(&path).ok()?;
        let file = member(&server, "cfconfig").and_then(|it| member(it, "file")).or(member(&server, "cfconfigFile"))?;
        Some(root.join(file.as_str()?))
    });
    [named("CFConfig.json"), named(".CFConfig.json"), chosen, named("lucee.json")].into_iter().flatten().collect()
}

/// In any letter case.
pub fn file_named(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(fs::read_dir(folder).ok()?.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
}

pub fn read_json(path: &Path) -> Result<Value, Error> {
    let text = read_text(path).unwrap_or_default();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).map_err(|error| Error::ServerConfig {
        path: path.to_owned(),
        line: u32::try_from(error.line_display()).unwrap_or(1),
        cause: error.kind().to_string(),
    })
}

/// CFML tools ignore the case of keys.
pub fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(files: &[(&str, &[u8])]) -> Result<ServerConfig, Error> {
        let root = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(root.path().join(name), bytes).unwrap());
        ServerConfig::read_with(root.path(), &Variables::read(root.path(), std::iter::empty()))
    }

    fn utf16(text: &str) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }

    #[test]
    fn files_read_the_same_however_they_were_saved() {
        let config = "{\n// local\n\"DataSources\": {\"${NAME}\": {\"dbdriver\": \"PostgreSql\", \"host\": \"${HOST:db}\",\n\
                      \"database\": \"shop\", \"password\": \"${DB_PASSWORD}\",}}}";
        let env = "# local\nNAME=shop\n\nexport DB_PASSWORD=\"p#ss wörd\"\n";
        let encodings: [fn(&str) -> Vec<u8>; 3] =
            [|text| text.into(), |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), utf16];
        for encode in encodings {
            let found = read(&[(".cfconfig.json", &encode(config)), (".env", &encode(env))]).unwrap();
            let expected = json!({
                "class": "org.postgresql.Driver",
                "connectionString": "jdbc:postgresql://db:5432/shop",
                "password": "p#ss wörd",
            });
            assert_eq!(found.datasources["shop"], expected);
            assert_eq!(found.secrets, ["p#ss wörd"]);
        }
    }

    #[test]
    fn lucee_json_wins_and_a_missing_variable_spoils_only_its_datasource() {
        let cfconfig = br#"{"datasources": {"a": {"dsn": "jdbc:sqlite:old"}, "b": {"dsn": "jdbc:sqlite:${NOPE}"}}}"#;
        let lucee = br#"{"configuration": {"datasources": {"a": {"dsn": "jdbc:sqlite:new"}}}}"#;
        let server = br#"{"cfconfig": {"file": "db.json"}}"#;
        let found = read(&[("db.json", cfconfig), ("server.json", server), ("lucee.json", lucee)]).unwrap();
        assert_eq!(found.datasources["a"]["connectionString"], "jdbc:sqlite:new");
        assert_eq!(found.unusable["b"], "in db.json, the variable NOPE is set neither in .env nor in the environment.");
    }

    #[test]
    fn broken_json_is_named_with_its_line() {
        let error = read(&[("lucee.json", b"{\n\"a\": }")]).err().unwrap();
        assert!(matches!(error, Error::ServerConfig { line: 2, .. }), "{error:?}");
    }
}
