//! Ways in which a file can call functions that neither it nor its parents declare.

use std::collections::HashSet;

use syntax::{Kind, Name, Node, Role, is_one_of};
use wheels::{Class, Snapshot, Source};

use semantic::Use;

/// The components that files take functions from, each by the last part of its name.
#[derive(Default, PartialEq)]
struct Lenders {
    extended: HashSet<Name>,
    /// All that could name a component, in a file that copies members from one scope to another.
    copied: HashSet<Name>,
}

impl Lenders {
    fn of_file(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path) else { return Self::default() };
        let parent = source.component().and_then(|component| Some(last_part(&component.extends()?.word()?)));
        let mut copied = HashSet::new();
        if copies_members(&source) {
            copied.extend(source.nodes_of(Kind::New).map(|new| last_part(new.name())));
            copied.extend(source.nodes_of(Kind::String).filter_map(component_name));
        }
        Self { extended: HashSet::from_iter(parent), copied }
    }

    fn of_app(snapshot: &Snapshot, _: &str) -> Self {
        let mut all = Self::default();
        for path in snapshot.files() {
            let own = snapshot.derive_stable(&path, Self::of_file);
            all.extended.extend(&own.extended);
            all.copied.extend(&own.copied);
        }
        all
    }
}

/// A file's variables that other files see, each with the function that it is set to or made by. A closure has no name.
#[derive(PartialEq)]
struct Holders(Vec<(Name, Option<Name>)>);

impl Holders {
    fn of(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path) else { return Self(Vec::new()) };
        let assignments = source.nodes_of(Kind::Assign).filter(|assignment| !assignment.has_var());
        let assigned = assignments.filter_map(|it| held(it.child(Role::Target)?, it.child(Role::Value)?));
        let passed = source.nodes_of(Kind::Pair).filter_map(|pair| held(pair, pair.child(Role::Value)?));
        Self(assigned.chain(passed).collect())
    }
}

fn last_part(dotted: &str) -> Name {
    Name::new(dotted.rsplit(['.', '/']).next().unwrap_or(dotted))
}

fn component_name(string: Node) -> Option<Name> {
    string.constant().filter(|text| text.len() < 200 && !text.contains(' ')).map(|text| last_part(&text))
}

fn held(target: Node, value: Node) -> Option<(Name, Option<Name>)> {
    match value.kind() {
        Kind::Closure => Some((target.key(), None)),
        Kind::Identifier | Kind::Member | Kind::Call => Some((target.key(), Some(value.key()))),
        _ => None,
    }
}

/// `variables[name] = ...`, or `StructAppend(variables, ...)`.
fn copies_members(source: &Source) -> bool {
    let is_own_scope = |node: Node| node.is_identifier("variables") || node.is_identifier("this");
    let mut targets = source.nodes_of(Kind::Index).filter(|index| index.role() == Role::Target);
    let mut appends = source.calls().filter(|call| is_one_of(call.name(), &["structAppend", "structInsert", "append"]));
    targets.any(|index| index.child(Role::Receiver).is_some_and(is_own_scope))
        || appends.any(|call| call.receiver().or(call.positional(0)).is_some_and(is_own_scope))
}

/// Whether the component adds members to itself while it runs.
pub fn takes_in_functions(snapshot: &Snapshot, class: &Class) -> bool {
    let includes_in_function = |source: &Source| source.includes().any(|it| it.enclosing_function().is_some());
    let mut sources = class.lineage.iter().filter_map(|path| snapshot.source(path));
    sources.any(|source| copies_members(&source) || includes_in_function(&source))
}

/// How other files use a component.
pub struct Borrowers {
    pub is_extended: bool,
    /// Its functions may be copied into another component, and then call the functions of that one.
    pub is_copied: bool,
}

pub fn borrowers(snapshot: &Snapshot, path: &str) -> Borrowers {
    let lenders = snapshot.derive_stable("", Lenders::of_app);
    let mut parts = path.rsplit_once('.').map_or(path, |(stem, _)| stem).rsplit('/').map(Name::new);
    let (name, folder) = (parts.next(), parts.next());
    Borrowers {
        is_extended: name.is_some_and(|name| lenders.extended.contains(&name)),
        is_copied: [name, folder].iter().flatten().any(|part| lenders.copied.contains(part)),
    }
}

/// Whether some file sets a variable of this name to a function, which can then be called like one.
pub fn is_set_to_a_function(snapshot: &Snapshot, name: &str) -> bool {
    #[derive(PartialEq)]
    struct IsSet(bool);
    let find = |snapshot: &Snapshot, name: &str| {
        let name = Name::new(name);
        let is_function = |value: Name| semantic::anywhere(snapshot, value.as_str(), &[Use::Defined], |_| true);
        let sets_it = |&(target, value): &(Name, Option<Name>)| target == name && value.is_none_or(is_function);
        let files = snapshot.files();
        IsSet(files.iter().any(|path| snapshot.derive_stable(path, Holders::of).0.iter().any(sets_it)))
    };
    semantic::anywhere(snapshot, name, &[Use::Assigned, Use::Key], |_| true) && snapshot.derive_stable(name, find).0
}
