//! The summary of one file.

use std::sync::Arc;

use syntax::{File, Kind, Name, Node, Role};
use wheels::Snapshot;

use crate::{Scope, body::Body};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// Called bare, or on `variables` or `super`.
    Called,
    /// Called on something, which a private function cannot be.
    CalledOn,
    /// The value of an argument or an entry named `action`.
    Linked,
    /// The last part of the path in `new`.
    Instantiated,
    /// The last part of the path in `extends`.
    Extended,
    /// The name of the tag `query`.
    Tag,
    /// After `params.`.
    Requested,
    /// A variable of this scope that outlives its function.
    Sets(Scope),
    /// The file gives this scope names that its source does not show. The name is empty.
    Opens(Scope),
}

/// Each name with its uses, sorted.
#[derive(PartialEq)]
pub struct Summary(pub(super) Box<[(Name, Use)]>);

/// A longer string is prose or markup, and no list of names.
const LONGEST_LIST: usize = 500;

impl Summary {
    pub fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive_stable(path, |snapshot, path| match snapshot.source(path) {
            Some(source) => Self::read(&source, &Body::of(snapshot, path)),
            None => Self(Box::default()),
        })
    }

    fn read(file: &File, body: &Body) -> Self {
        let mut uses = Vec::new();
        for node in file.root().descendants() {
            add_uses(node, &mut uses);
        }
        let shared = body.writes.iter().filter(|write| write.is_shared);
        uses.extend(shared.map(|write| (write.variable.name, Use::Sets(write.variable.scope))));
        uses.extend(body.open_scopes.iter().map(|(_, scope)| (Name::new(""), Use::Opens(*scope))));
        uses.sort_unstable();
        uses.dedup();
        Self(uses.into())
    }

    pub fn has(&self, name: &str, ways: &[Use]) -> bool {
        let name = Name::new(name);
        ways.iter().any(|&how| self.0.binary_search(&(name, how)).is_ok())
    }
}

fn add_uses(node: Node, uses: &mut Vec<(Name, Use)>) {
    let is_on = |name| node.child(Role::Receiver).is_some_and(|receiver| receiver.is_identifier(name));
    match node.kind() {
        Kind::Function => uses.push((node.key(), Use::Defined)),
        Kind::Parameter | Kind::Property => uses.push((node.key(), Use::Assigned)),
        Kind::Identifier | Kind::Member if node.role() == Role::Target => {
            let parts = std::iter::successors(Some(node), |part| part.child(Role::Receiver));
            uses.extend(parts.map(|part| (part.key(), Use::Assigned)));
        }
        Kind::Member => {
            uses.push((node.key(), Use::Read));
            uses.extend(is_on("params").then(|| (node.key(), Use::Requested)));
        }
        Kind::Call => {
            let is_own = node.child(Role::Receiver).is_none() || is_on("variables") || is_on("super");
            uses.push((node.key(), if is_own { Use::Called } else { Use::CalledOn }));
        }
        Kind::Tag if node.is_named("query") => uses.push((node.key(), Use::Tag)),
        Kind::New => uses.push((last_part(node.name()), Use::Instantiated)),
        Kind::Component => {
            let parent = node.attribute("extends").and_then(Node::word);
            uses.extend(parent.map(|path| (last_part(&path), Use::Extended)));
        }
        Kind::Pair => {
            uses.push((node.key(), Use::Key));
            let action = node.child(Role::Value).filter(|_| node.is_named("action")).and_then(Node::constant);
            // Wheels runs `signOut` for `sign-out`.
            uses.extend(action.map(|name| (Name::new(&name.replace('-', "")), Use::Linked)));
        }
        Kind::String if node.text().len() < LONGEST_LIST => {
            let text = node.as_str().map(|string| string.raw_content()).unwrap_or_default();
            let names = text.split(',').filter_map(|item| item.trim_ascii().rsplit(['.', ' ']).next());
            let is_target = node.role() == Role::Key && node.parent().is_some_and(|it| it.role() == Role::Target);
            let how = if is_target { Use::Assigned } else { Use::Quoted };
            uses.extend(names.filter(|name| project::is_identifier(name)).map(|name| (Name::new(name), how)));
        }
        _ => {}
    }
}

fn last_part(path: &str) -> Name {
    Name::new(path.trim().rsplit(['.', '/']).next().unwrap_or_default())
}

/// The name by which `new` and `extends` know the component in this file.
pub(crate) fn component_name(path: &str) -> Name {
    last_part(path.rsplit_once('.').map_or(path, |(stem, _)| stem))
}
