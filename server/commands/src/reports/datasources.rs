//! The datasources that the app's own files name.

use project::Folder;
use syntax::{Kind, Node, Role};
use wheels::{Setting, Snapshot};

/// The one that the app uses, which by default is named after its folder. `None` when it is computed.
pub fn in_use(snapshot: &Snapshot) -> Option<String> {
    match snapshot.config().settings.get("dataSourceName") {
        Some(Setting::Text(name)) => Some(name.clone()),
        Some(_) => None,
        None => Some(snapshot.app().root().file_name()?.to_string_lossy().to_lowercase()),
    }
}

/// The keys of `this.datasources` in `config/app.cfm`. `None` stands for one that is computed.
pub fn in_code(snapshot: &Snapshot) -> Vec<Option<String>> {
    let source = snapshot.source(&snapshot.app().path_in(Folder::Config, "app.cfm"));
    let assignments = source.iter().flat_map(|it| it.root().descendants()).filter(|node| node.kind() == Kind::Assign);
    let is_list = |node: Node| node.is_named("datasources");
    let names = |assignment: Node| match (assignment.child(Role::Target), assignment.child(Role::Value)) {
        (Some(target), _) if target.child(Role::Receiver).is_some_and(is_list) => {
            vec![target.child(Role::Key).map_or(Some(target.name().into()), |key| key.constant().map(String::from))]
        }
        (Some(target), Some(value)) if is_list(target) && value.kind() == Kind::Struct => {
            value.entries().map(|entry| entry.name().map(String::from)).collect()
        }
        (Some(target), _) if is_list(target) => vec![None],
        _ => Vec::new(),
    };
    assignments.flat_map(names).collect()
}
