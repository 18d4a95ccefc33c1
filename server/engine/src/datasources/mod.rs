//! The datasources and variables that the app's usual server would give it.
//!
//! Those of `config/app.cfm` need no reading: the app declares them itself when it runs.

mod compose;
mod config_files;
mod definition;
mod reading;
mod server_files;
mod variables;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use compose::Compose;
use reading::shown;
pub use reading::{file_named, member, read_json};
use serde_json::Value;
use server_files::ServerFiles;
pub use variables::{Variables, chosen_environment, process_variables};

use crate::{Container, DatabaseName, Error};

#[derive(Default)]
pub struct ServerConfig {
    /// With their placeholders filled in.
    pub datasources: BTreeMap<String, Value>,
    /// Why each of the others cannot be used. That matters only if the app needs it.
    pub unusable: BTreeMap<String, String>,
    /// Values that must not appear in any message.
    pub secrets: Vec<String>,
    /// What may make the app reach another database than the user expects.
    pub warnings: Vec<String>,
    /// The variables that the files' placeholders name.
    pub placeholders: BTreeSet<String>,
    /// The variables that a server would add to the app's environment.
    pub(crate) passed_on: Vec<(String, String)>,
    /// In the form that `this.mailServers` takes.
    pub(crate) mail_servers: Vec<Value>,
    /// The release of H2 that the app's server installs, or nothing.
    pub(crate) h2_version: String,
    compose: Compose,
}

/// A datasource as it is written, with its placeholders.
struct Declared {
    name: String,
    /// Where, in words.
    origin: String,
    keys: Value,
}

impl ServerConfig {
    pub fn read(root: &Path) -> Result<Self, Error> {
        Self::read_with(root, Variables::of(root))
    }

    fn read_with(root: &Path, variables: Variables) -> Result<Self, Error> {
        let files = ServerFiles::of(root);
        let mut config = Self { secrets: variables.secrets(), passed_on: variables.passed_on(), ..Self::default() };
        config.h2_version = h2_version(&variables).unwrap_or_default();
        let mut declared = Vec::new();
        for path in config_files::of(&files, &variables) {
            let origin = shown(&path, root);
            if !path.is_file() {
                config.warnings.push(format!("The server's settings name {origin}, which does not exist."));
            }
            let json = read_json(&path)?;
            let section = member(&json, "configuration").unwrap_or(&json);
            if let Some(servers) = member(section, "mailServers").and_then(Value::as_array) {
                config.mail_servers = servers.iter().map(|server| mail_server(server, &variables)).collect();
                let passwords = config.mail_servers.iter().filter_map(|server| server["password"].as_str());
                config.secrets.extend(passwords.filter(|password| !password.is_empty()).map(String::from));
            }
            for (name, keys) in member(section, "datasources").and_then(Value::as_object).into_iter().flatten() {
                let Ok(name) = variables.expand(name) else { continue };
                declared.retain(|earlier: &Declared| !earlier.name.eq_ignore_ascii_case(&name));
                declared.push(Declared { name, origin: origin.clone(), keys: keys.clone() });
            }
        }
        add_from_variables(&mut declared, &variables);
        for Declared { name, origin, keys } in declared {
            match definition::for_lucee(&keys, &variables) {
                Ok(definition) => _ = config.datasources.insert(name, definition),
                Err(cause) => _ = config.unusable.insert(name, format!("in {origin}, {cause}")),
            }
        }
        config.warnings.extend(variables.disagreements());
        config.placeholders = variables.placeholders();
        Ok(Self { compose: variables.compose, ..config })
    }

    pub(crate) fn container_of(&self, database: &DatabaseName) -> Option<Container> {
        let (host, port) = database.host_and_port()?;
        let file = self.compose.file;
        if ["localhost", "127.0.0.1", "[::1]"].contains(&host) {
            let service = self.compose.service_publishing(port)?.name.clone();
            return Some(Container { file, service, is_inside: false, published: Some(port) });
        }
        let service = self.compose.service_at(host)?;
        let published = service.published.get(&port).copied();
        Some(Container { file, service: service.name.clone(), is_inside: true, published })
    }
}

/// CFConfig takes each setting from a variable too, such as `cfconfig_datasources_shop_host`.
fn add_from_variables(declared: &mut Vec<Declared>, variables: &Variables) {
    const PREFIX: &str = "cfconfig_datasources_";
    for (variable, value) in variables.all() {
        let Some((prefix, rest)) = variable.split_at_checked(PREFIX.len()) else { continue };
        let is_setting = prefix.replace('.', "_").eq_ignore_ascii_case(PREFIX);
        let Some((name, key)) = rest.rsplit_once(['_', '.']).filter(|_| is_setting) else { continue };
        if !declared.iter().any(|it| it.name.eq_ignore_ascii_case(name)) {
            declared.push(Declared { name: name.into(), origin: variable.into(), keys: serde_json::json!({}) });
        }
        let datasource = declared.iter_mut().find(|it| it.name.eq_ignore_ascii_case(name));
        if let Some(keys) = datasource.and_then(|it| it.keys.as_object_mut()) {
            keys.retain(|own, _| !own.eq_ignore_ascii_case(key));
            keys.insert(key.into(), value.into());
        }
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
fn h2_version(variables: &Variables) -> Option<String> {
    const H2_EXTENSION: &str = "465E1E35-2425-4F4E-8B3FAB638BD7280A";
    let mut extensions = variables.values_of("LUCEE_EXTENSIONS").flat_map(|list| list.split(','));
    let h2 = extensions.find(|extension| extension.to_uppercase().contains(H2_EXTENSION))?;
    h2.split(';').find_map(|part| part.trim().strip_prefix("version=")).map(String::from)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    fn read(files: &[(&str, &[u8])]) -> Result<ServerConfig, Error> {
        read_in_shell(files, &[])
    }

    fn read_in_shell(files: &[(&str, &[u8])], shell: &[(&str, &str)]) -> Result<ServerConfig, Error> {
        let root = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
        }
        let shell = shell.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        ServerConfig::read_with(root.path(), Variables::read(root.path(), shell))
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
            let expected = json!({"dbdriver": "PostgreSql", "host": "db", "database": "shop", "password": "p#ss wörd"});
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
        assert_eq!(found.datasources["a"]["dsn"], "jdbc:sqlite:new");
        assert_eq!(found.unusable["b"], "in db.json, the variable NOPE is set neither in .env nor in the environment.");
    }

    const SHOP: &[u8] = br#"{"datasources": {"shop": {"dsn": "jdbc:sqlite:${DB_NAME:found}"}}}"#;

    #[test]
    fn finds_a_file_wherever_its_tool_looks() {
        for (path, naming_file, text) in [
            (".cfconfig-server.json", "", ""),
            ("public/.cfconfig.json", "", ""),
            ("public/.CFConfig-Web.json", "server.json", "{}"),
            ("www/.cfconfig-server.json", "server.json", r#"{"web": {"webroot": "./www/"}}"#),
            ("etc/a.json", "server.json", r#"{"CFConfig": {"server": "etc\\a.json"}}"#),
            ("etc/a.json", "server.json", r#"{"cfconfig": {"web": "${FOLDER:etc}/a.json"}}"#),
            ("etc/a.json", "server-shop.json", r#"{"CFConfigFile": "etc/a.json"}"#),
            ("etc/a.json", "lucee.json", r#"{"configurationFile": "etc/a.json"}"#),
            ("public/a.json", ".env", "cfconfigfile=a.json"),
            ("etc/a.json", ".env", "BOX_SERVER_CFCONFIGFILE=etc/a.json"),
        ] {
            let naming_file = if naming_file.is_empty() { "README" } else { naming_file };
            let found = read(&[(path, SHOP), (naming_file, text.as_bytes())]).unwrap();
            assert_eq!(found.datasources["shop"]["dsn"], "jdbc:sqlite:found", "{path} {text}");
            assert_eq!(found.warnings, [""; 0]);
        }
        let found = read(&[("lucee.json", br#"{"configurationFile": "./gone.json"}"#)]).unwrap();
        assert_eq!(found.warnings, ["The server's settings name gone.json, which does not exist."]);
    }

    #[test]
    fn takes_variables_from_wherever_their_tool_does() {
        let compose = |service: &str| format!("services:\n  web:\n    volumes: ['./:/app']\n    {service}");
        for (naming_file, text) in [
            ("public/.env", "DB_NAME=mine".into()),
            ("lucee.json", r#"{"envFile": "etc/vars"}"#.into()),
            ("lucee.json", r#"{"envVars": {"DB_NAME": "mine"}}"#.into()),
            ("server.json", r#"{"dotenvFile": "gone, etc/vars"}"#.into()),
            ("server.json", r#"{"env": {"DB_NAME": "${OTHER:mine}"}}"#.into()),
            ("compose.yaml", compose("env_file: etc/vars")),
            ("compose.yaml", compose("environment: ['DB_NAME=${OTHER:-mine}']")),
        ] {
            let files = [("CFConfig.json", SHOP), ("etc/vars", b"DB_NAME=mine"), (naming_file, text.as_bytes())];
            let found = read(&files).unwrap();
            assert_eq!(found.datasources["shop"]["dsn"], "jdbc:sqlite:mine", "{text}");
            assert_eq!(found.passed_on, [("DB_NAME".into(), "mine".into())]);
        }
        let for_production = compose("environment: {DB_NAME: live, WHEELS_ENV: Production}");
        assert_eq!(read(&[("compose.yaml", for_production.as_bytes())]).unwrap().passed_on, []);
    }

    #[test]
    fn cfconfig_variables_change_and_declare_datasources() {
        let shell = [("CFCONFIG_DATASOURCES_SHOP_DSN", "one"), ("cfconfig.datasources.shop_test.dsn", "two")];
        let found = read_in_shell(&[("CFConfig.json", SHOP)], &shell).unwrap();
        assert_eq!(json!(found.datasources), json!({"shop": {"dsn": "one"}, "shop_test": {"dsn": "two"}}));
    }

    #[test]
    fn says_who_won_where_the_shell_and_a_file_disagree() {
        let files = [("CFConfig.json", SHOP), (".env", b"DB_NAME=file\nSAME=1\nTOKEN=from-file")];
        let found = read_in_shell(&files, &[("DB_NAME", "shell"), ("SAME", "1"), ("TOKEN", "from-shell")]).unwrap();
        assert_eq!(found.datasources["shop"]["dsn"], "jdbc:sqlite:file");
        let [name, token] = &found.warnings[..] else { panic!("{:?}", found.warnings) };
        assert!(name.starts_with("The shell and .env disagree on DB_NAME. The value of .env won"), "{name}");
        assert!(token.contains("TOKEN") && !token.contains("from-"), "{token}");
        assert_eq!(found.secrets, ["from-shell", "from-file"]);
    }

    #[test]
    fn broken_json_is_named_with_its_line() {
        let error = read(&[("lucee.json", b"{\n\"a\": }")]).err().unwrap();
        assert!(matches!(error, Error::ServerConfig { line: 2, .. }), "{error:?}");
    }
}
