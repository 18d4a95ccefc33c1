//! Ways in which a file can call functions that neither it nor its parents declare.

use syntax::{Kind, Name, Node, Role, is_one_of};
use wheels::{Class, Snapshot, Source};

use crate::usage::{self, Use};

/// What one file does that gives functions to others.
#[derive(Default, PartialEq)]
struct Lending {
    /// The last part of its `extends`.
    parent: Option<Name>,
    /// The names that it could know components by, if it copies members from one scope to another.
    copied: Vec<Name>,
    /// Variables that other files see, each with the function that it is set to or made by. A closure has no name.
    variables: Vec<(Name, Option<Name>)>,
}

impl Lending {
    fn of(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path) else { return Self::default() };
        let parent = source.component().and_then(|component| Some(last_part(&component.extends()?.word()?)));
        let mut copied = Vec::new();
        if copies_members(&source) {
            copied.extend(source.nodes_of(Kind::New).map(|new| last_part(new.name())));
            copied.extend(source.nodes_of(Kind::String).filter_map(component_name));
        }
        let assignments = source.nodes_of(Kind::Assign).filter(|assignment| !assignment.has_var());
        let assigned = assignments.filter_map(|it| held(it.child(Role::Target)?, it.child(Role::Value)?));
        let passed = source.nodes_of(Kind::Pair).filter_map(|pair| held(pair, pair.child(Role::Value)?));
        Self { parent, copied, variables: assigned.chain(passed).collect() }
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
#[derive(Default, PartialEq)]
pub struct Borrowers {
    pub is_extended: bool,
    /// Its functions may be copied into another component, and then call the functions of that one.
    pub is_copied: bool,
}

pub fn borrowers(snapshot: &Snapshot, path: &str) -> std::sync::Arc<Borrowers> {
    snapshot.derive_stable(path, |snapshot, path| {
        let mut parts = path.rsplit_once('.').map_or(path, |(stem, _)| stem).rsplit('/').map(Name::new);
        let (name, folder) = (parts.next(), parts.next());
        let mut borrowers = Borrowers::default();
        for other in snapshot.files().iter().filter(|other| *other != path) {
            let lending = snapshot.derive_stable(other, Lending::of);
            borrowers.is_extended |= lending.parent == name;
            borrowers.is_copied |= lending.copied.iter().any(|copied| [name, folder].contains(&Some(*copied)));
        }
        borrowers
    })
}

/// Whether some file sets a variable of this name to a function, which can then be called like one.
pub fn is_set_to_a_function(snapshot: &Snapshot, name: &str) -> bool {
    #[derive(PartialEq)]
    struct IsSet(bool);
    let find = |snapshot: &Snapshot, name: &str| {
        let name = Name::new(name);
        let is_function = |value: Name| usage::anywhere(snapshot, value.as_str(), &[Use::Defined], |_| true);
        let sets_it = |&(target, value): &(Name, Option<Name>)| target == name && value.is_none_or(is_function);
        let files = snapshot.files();
        IsSet(files.iter().any(|path| snapshot.derive_stable(path, Lending::of).variables.iter().any(sets_it)))
    };
    usage::anywhere(snapshot, name, &[Use::Assigned, Use::Key], |_| true) && snapshot.derive_stable(name, find).0
}
