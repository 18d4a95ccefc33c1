//! Which database the app's configuration names.

use project::Folder;
use serde_json::Value;
use syntax::{Kind, Node};

use super::Snapshot;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Database {
    Sqlite,
    SqlServer,
    /// Another one, or several.
    Other,
    Unknown,
}

/// The words by which drivers, JDBC addresses, packages and images name each database.
const NAMES: &[(Database, &[&str])] = &[
    (Database::Sqlite, &["sqlite", "sqlite3"]),
    (Database::SqlServer, &["sqlserver", "mssql", "mssqlserver", "jtds"]),
    (
        Database::Other,
        &["mysql", "mysql5", "mariadb", "postgres", "postgresql", "cockroach", "cockroachdb", "oracle", "h2"],
    ),
];

const ENGINE_SETTINGS: &[&str] = &["lucee.json", "CFConfig.json", ".CFConfig.json"];

/// A datasource that the app does not define itself often shows in these.
const SERVER_SETTINGS: &[&str] = &["server.json", "box.json", ".env.example", "docker-compose.yml", "compose.yaml"];

impl Snapshot {
    pub fn database(&self) -> Database {
        *self.derive_stable("", |snapshot, _| {
            let mut named = named_in(&snapshot.datasource_texts());
            if !named.contains(&Database::Sqlite) {
                let files = SERVER_SETTINGS.iter().filter_map(|path| snapshot.source(path));
                named.extend(files.flat_map(|file| named_in(&[file.text().into()])));
            }
            match named[..] {
                [] => Database::Unknown,
                [first, ..] if named.iter().all(|other| *other == first) => first,
                _ => Database::Other,
            }
        })
    }

    /// SQLite is the default from Wheels 4.
    pub fn may_run_on_sqlite(&self) -> bool {
        match self.database() {
            Database::Sqlite => true,
            Database::Unknown => self.config().at_least(4, 0, 0),
            Database::SqlServer | Database::Other => false,
        }
    }

    /// The strings of `config/app.cfm`, and the datasources in the engine's settings.
    fn datasource_texts(&self) -> Vec<String> {
        let open = |path: &str| self.source(&self.find(path)?);
        let mut texts = Vec::new();
        if let Some(code) = open(&self.app().path_in(Folder::Config, "app.cfm")) {
            texts.extend(code.nodes_of(Kind::String).filter_map(Node::as_str).map(|string| string.value().into()));
        }
        for file in ENGINE_SETTINGS.iter().filter_map(|path| open(path)) {
            let json: Value = serde_json::from_str(file.text()).unwrap_or_default();
            texts.extend([&json["datasources"], &json["configuration"]["datasources"]].map(Value::to_string));
        }
        texts
    }
}

fn named_in(texts: &[String]) -> Vec<Database> {
    let words = texts.iter().flat_map(|text| text.split(|letter: char| !letter.is_ascii_alphanumeric()));
    let database = |word| NAMES.iter().find(|(_, names)| syntax::is_one_of(word, names));
    words.filter_map(database).map(|(database, _)| *database).collect()
}
