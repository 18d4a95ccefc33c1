//! How the app's files use a name, whatever it is a name of.
//!
//! CFML can add variables, properties and functions in ways that cannot be followed. A rule that finds an unknown name
//! looks here for any sign that it is meant.

use std::{hash::BuildHasher, sync::Arc};

use syntax::{Kind, Node, Role};
use wheels::{FileKind, Snapshot};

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
    /// Called on something, which a private function cannot be.
    CalledOn,
    /// The value of an argument or an entry named `action`.
    Linked,
}

/// The hashes of each use with its name, sorted.
#[derive(PartialEq)]
pub struct Usage(Vec<u64>);

impl Usage {
    pub fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive_stable(path, |snapshot, path| {
            let source = snapshot.source(path);
            let nodes = source.iter().flat_map(|source| source.root().descendants());
            let mut hashes: Vec<_> = nodes.flat_map(uses).map(|(how, name)| hash(how, &name)).collect();
            hashes.sort_unstable();
            hashes.dedup();
            Self(hashes)
        })
    }

    pub fn has(&self, name: &str, ways: &[Use]) -> bool {
        ways.iter().any(|&how| self.0.binary_search(&hash(how, name)).is_ok())
    }
}

fn hash(how: Use, name: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one((how, name.to_lowercase()))
}

/// Files are merged in groups of this size, so that an edit merges one group again and a search visits few.
const GROUP: usize = 128;

struct Groups(Vec<Vec<String>>);

/// Each use with the position of its file in `kinds`, sorted.
struct Merged {
    uses: Vec<(u64, usize)>,
    kinds: Vec<FileKind>,
}

fn merged(snapshot: &Snapshot, number: usize) -> Arc<Merged> {
    snapshot.derive(&number.to_string(), |snapshot| {
        let paths = groups(snapshot).0.get(number).cloned().unwrap_or_default();
        snapshot.preload(&paths);
        let mut uses = Vec::new();
        for (position, path) in paths.iter().enumerate() {
            uses.extend(Usage::of(snapshot, path).0.iter().map(|&hash| (hash, position)));
        }
        uses.sort_unstable();
        Merged { uses, kinds: paths.iter().map(|path| snapshot.kind_of(path)).collect() }
    })
}

fn groups(snapshot: &Snapshot) -> Arc<Groups> {
    snapshot.derive("", |snapshot| Groups(snapshot.files().chunks(GROUP).map(<[_]>::to_vec).collect()))
}

/// Whether any file that `counts` uses the name in one of these ways.
pub fn anywhere(snapshot: &Snapshot, name: &str, ways: &[Use], counts: impl Fn(&FileKind) -> bool) -> bool {
    let wanted: Vec<u64> = ways.iter().map(|&how| hash(how, name)).collect();
    (0..groups(snapshot).0.len()).map(|number| merged(snapshot, number)).any(|group| {
        wanted.iter().any(|wanted| {
            let from = &group.uses[group.uses.partition_point(|(hash, _)| hash < wanted)..];
            from.iter().take_while(|(hash, _)| hash == wanted).any(|&(_, position)| counts(&group.kinds[position]))
        })
    })
}

fn is_own_scope(node: Node) -> bool {
    node.is_identifier("variables") || node.is_identifier("super")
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
        Kind::Call if node.child(Role::Receiver).is_some_and(|on| !is_own_scope(on)) => one(Use::CalledOn),
        Kind::Pair => {
            let action = node.child(Role::Value).filter(|_| node.is_named("action")).and_then(Node::constant);
            // Wheels runs `signOut` for `sign-out`.
            one(Use::Key).into_iter().chain(action.map(|name| (Use::Linked, name.replace('-', "")))).collect()
        }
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
