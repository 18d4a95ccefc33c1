//! Which database the app's configuration names.

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Database {
    Sqlite,
    SqlServer,
    /// Another one, or several.
    Other,
    Unknown,
}

pub fn of(check: &Check) -> Database {
    let app = check.snapshot.app();
    let code = check.snapshot.source(&app.path_in(project::Folder::Config, "app.cfm"));
    let strings = code.iter().flat_map(|source| source.root().descendants()).filter_map(Node::as_str);
    let mut text: String = strings.map(|string| string.value()).collect();
    for path in ["lucee.json", "CFConfig.json", ".CFConfig.json"].iter().filter_map(|name| check.snapshot.find(name)) {
        let json =
            check.snapshot.source(&path).and_then(|it| serde_json::from_str::<serde_json::Value>(it.text()).ok());
        let json = json.unwrap_or_default();
        text.extend([&json["datasources"], &json["configuration"]["datasources"]].map(ToString::to_string));
    }
    // A server that the app does not configure itself often shows in these.
    let hints = ["server.json", "box.json", ".env.example", "docker-compose.yml", "compose.yaml"];
    if !text.to_lowercase().contains("sqlite") {
        text.extend(hints.iter().filter_map(|name| check.snapshot.source(name)).map(|it| it.text().to_owned()));
    }
    let names = |words: &str| words.split(' ').any(|word| text.to_lowercase().contains(word));
    match (names("sqlite"), names("sqlserver mssql"), names("mysql mariadb postgres oracle jdbc:h2 org.h2")) {
        (true, false, false) => Database::Sqlite,
        (false, true, false) => Database::SqlServer,
        (false, false, false) => Database::Unknown,
        _ => Database::Other,
    }
}

/// Whether the code runs only for some databases.
pub fn is_chosen_by_adapter(node: Node) -> bool {
    node.is_conditional() && node.ancestors().any(|it| matches!(it.kind(), Kind::If | Kind::Switch | Kind::Ternary))
}
