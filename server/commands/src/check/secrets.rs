//! Keeps passwords that stand in the source out of excerpts and diffs.

use syntax::{File, Kind, Node, Role};

/// The literal values of the arguments, entries and variables whose names suggest a secret.
pub fn all_in(file: &File) -> Vec<String> {
    let is_secret = |name: &str| {
        let name = name.to_lowercase();
        ["password", "passwd", "secret", "token", "apikey", "api_key", "connectionstring"]
            .iter()
            .any(|it| name.contains(it))
    };
    let is_holder = |node: &Node| match node.kind() {
        Kind::Pair => is_secret(node.name()),
        Kind::Assign => node.child(Role::Target).is_some_and(|target| is_secret(target.text())),
        _ => false,
    };
    let values = file.root().descendants().filter(is_holder).filter_map(|node| node.child(Role::Value)?.as_str());
    values.filter(|value| !value.raw_content().is_empty()).map(|value| value.text().to_owned()).collect()
}

/// The text with stars between the quotes of each secret, so that offsets stay as they are.
pub fn masked(text: &str, secrets: &[String]) -> String {
    let stars = |secret: &str| format!("\"{}\"", "*".repeat(secret.len().saturating_sub(2)));
    let quoted = secrets.iter().filter(|secret| secret.starts_with(['"', '\'']));
    quoted.fold(text.to_owned(), |text, secret| text.replace(secret, &stars(secret)))
}
