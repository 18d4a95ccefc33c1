//! How the app's files use a name, whatever it is a name of.
//!
//! CFML can add variables, properties and functions in ways that cannot be followed. A rule that finds an unknown name
//! looks here for any sign that it is meant.

use std::{collections::HashSet, sync::Arc};

use project::index::{FileKind, Snapshot};
use syntax::{Kind, Node, Role};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    /// A declared function.
    Defined,
    /// The target of an assignment, a parameter or a declared property.
    Assigned,
    /// The name of an argument or of a struct's entry.
    Key,
    /// After a dot.
    Read,
    /// An item of a list in a string.
    Quoted,
}

pub struct Usage(HashSet<(Use, String)>);

impl Usage {
    pub fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive(path, |snapshot| {
            let source = snapshot.last_good(path);
            let nodes = source.iter().flat_map(|source| source.root().descendants());
            Self(nodes.flat_map(uses).map(|(how, name)| (how, name.to_lowercase())).collect())
        })
    }

    pub fn has(&self, name: &str, ways: &[Use]) -> bool {
        ways.iter().any(|&how| self.0.contains(&(how, name.to_lowercase())))
    }
}

/// Whether any file that `counts` uses the name in one of these ways.
pub fn anywhere(snapshot: &Snapshot, name: &str, ways: &[Use], counts: impl Fn(&FileKind) -> bool) -> bool {
    struct Files(Vec<(String, FileKind)>);
    let files = snapshot.derive("", |snapshot| {
        Files(snapshot.files().into_iter().map(|path| (path.clone(), snapshot.kind_of(&path))).collect())
    });
    files.0.iter().any(|(path, kind)| counts(kind) && Usage::of(snapshot, path).has(name, ways))
}

fn uses(node: Node) -> Vec<(Use, String)> {
    let one = |how| vec![(how, node.name().to_owned())];
    match node.kind() {
        Kind::Function => one(Use::Defined),
        Kind::Parameter | Kind::Property => one(Use::Assigned),
        Kind::Identifier | Kind::Member if node.role() == Role::Target => {
            node.path().unwrap_or(vec![node.name()]).into_iter().map(|name| (Use::Assigned, name.into())).collect()
        }
        Kind::Member => one(Use::Read),
        Kind::Pair => one(Use::Key),
        Kind::String if node.text().len() < 500 => {
            let text = node.as_str().map(|string| string.value()).unwrap_or_default();
            let names = text.split(',').filter_map(|item| item.trim().rsplit(['.', ' ']).next());
            let is_target = node.role() == Role::Key && node.parent().is_some_and(|it| it.role() == Role::Target);
            let how = if is_target { Use::Assigned } else { Use::Quoted };
            names.filter(|name| project::is_identifier(name)).map(|name| (how, name.into())).collect()
        }
        _ => Vec::new(),
    }
}
