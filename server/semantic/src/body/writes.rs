//! Every way in which CFML sets a variable.

use syntax::{Call, File, Kind, Node, NodeId, Role, Span, is_one_of};

use super::{
    FrameId, Key, Keys, Reference, Scope, Variable,
    frames::Frames,
    paths::{Segments, key_of},
};

/// What a write stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assigned {
    Expression(NodeId),
    /// What was there, with this text after it: `x &= y`.
    Appended(NodeId),
    /// What was there, with the keys or items of this: `StructAppend(x, y)`.
    Extended(NodeId),
    /// One of the things that a loop goes over.
    ElementOf(NodeId),
    /// What the caller passes for this parameter.
    Argument(NodeId),
    /// A `param`, which leaves an existing value alone. Without a default it only demands one.
    Default(Option<NodeId>),
    /// The text that this tag's body prints.
    Printed(NodeId),
    Number,
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Write {
    pub variable: Variable,
    pub keys: Keys,
    pub assigned: Assigned,
    /// That of the variable's name.
    pub span: Span,
    /// The assignment, call, tag, loop, catch or parameter.
    pub statement: NodeId,
    /// Whether the variable outlives the function or template that sets it.
    pub is_shared: bool,
    /// Whether a scope is written before the name.
    pub has_prefix: bool,
}

/// A write whose names have no meaning yet, since a `var` further down can make them local.
struct Found<'a> {
    statement: Node<'a>,
    target: Segments,
    assigned: Assigned,
    has_var: bool,
}

/// The attributes with which any tag names a variable to fill.
const RESULTS: &[&str] = &["variable", "returnVariable", "result", "output", "structName", "addressVar", "status"];
/// The tags whose `name` is the variable that they fill.
const NAMING_TAGS: &[&str] = &[
    "query",
    "directory",
    "document",
    "dbinfo",
    "ldap",
    "pop",
    "imap",
    "ftp",
    "http",
    "object",
    "procresult",
    "search",
    "collection",
    "spreadsheet",
    "image",
    "pdf",
    "zip",
    "feed",
    "chart",
    "report",
    "registry",
    "cache",
    "thread",
];

pub(super) fn all_in(file: &File, frames: &mut Frames) -> (Vec<Write>, Vec<(FrameId, Scope)>) {
    let mut found = Vec::new();
    for kind in [Kind::Assign, Kind::Parameter, Kind::Loop, Kind::Catch, Kind::Tag, Kind::Unary, Kind::Call] {
        for statement in file.nodes_of(kind) {
            find_in(statement, &mut found);
        }
    }
    found.sort_by_key(|found| found.statement.id());
    for found in &found {
        if let Some(name) = found.target.declared(found.has_var) {
            frames.declare(frames.at(found.statement.span().start), name);
        }
    }
    let (mut writes, mut open_scopes) = (Vec::new(), Vec::new());
    for Found { statement, target, assigned, has_var } in found {
        let frame = frames.outer(frames.at(statement.span().start));
        match target.resolve(frames) {
            Some(Reference::Variable(path)) => {
                let is_local = has_var || path.prefix == Some(Scope::Local) || path.variable.scope == Scope::Local;
                let (variable, keys, span) = (path.variable, path.keys, path.span);
                let (statement, is_shared, has_prefix) = (statement.id(), !is_local, path.prefix.is_some());
                writes.push(Write { variable, keys, assigned, span, statement, is_shared, has_prefix });
            }
            Some(Reference::Scope(scope, _)) if !is_emptied(file, assigned) => open_scopes.push((frame, scope)),
            _ => {}
        }
    }
    open_scopes.sort();
    open_scopes.dedup();
    (writes, open_scopes)
}

/// `var local = {}` is how older code made its local scope.
fn is_emptied(file: &File, assigned: Assigned) -> bool {
    let Assigned::Expression(value) = assigned else { return false };
    file.node(value).is_some_and(|value| {
        value.children().next().is_none() && (value.kind() == Kind::Struct || value.is_named("structNew"))
    })
}

fn find_in<'a>(statement: Node<'a>, found: &mut Vec<Found<'a>>) {
    let mut add = |target: Option<Segments>, assigned, has_var| {
        found.extend(target.map(|target| Found { statement, target, assigned, has_var }));
    };
    let child = |role| statement.child(role).and_then(Segments::named_by);
    let attribute = |name| statement.attribute(name).and_then(Segments::named_by);
    let value = || statement.child(Role::Value).map(Node::id);
    match statement.kind() {
        Kind::Assign => {
            let assigned = match (statement.name(), value()) {
                ("=", Some(value)) => Assigned::Expression(value),
                ("&=", Some(value)) => Assigned::Appended(value),
                (_, Some(_)) => Assigned::Number,
                (_, None) => Assigned::Unknown,
            };
            add(child(Role::Target), assigned, statement.has_var() || is_in_local_mode(statement));
        }
        Kind::Parameter => {
            let name = Segments::local(statement.key(), statement.name_span());
            add(name, Assigned::Argument(statement.id()), true);
        }
        Kind::Catch => add(child(Role::Target).or_else(|| attribute("name")), Assigned::Unknown, true),
        Kind::Unary if matches!(statement.name(), "++" | "--") => add(child(Role::Value), Assigned::Number, false),
        Kind::Loop if statement.name().is_empty() => {
            add(child(Role::Target), value().map_or(Assigned::Unknown, Assigned::ElementOf), statement.has_var());
        }
        Kind::Loop => {
            let over = statement.attribute("array").or(statement.attribute("list"));
            let element = over.map_or(Assigned::Unknown, |over| Assigned::ElementOf(over.id()));
            let counts = statement.attribute("from").is_some() || (over.is_some() && attribute("item").is_some());
            add(attribute("item"), element, false);
            add(attribute("index"), if counts { Assigned::Number } else { element }, false);
            add(attribute("key"), Assigned::Unknown, false);
            add(attribute("value"), Assigned::Unknown, false);
        }
        Kind::Tag if statement.is_named("param") => {
            add(attribute("name"), Assigned::Default(statement.attribute("default").map(Node::id)), false);
        }
        Kind::Tag if statement.is_named("savecontent") => {
            add(attribute("variable"), Assigned::Printed(statement.id()), false);
        }
        Kind::Tag => {
            for pair in statement.attributes().filter(|pair| names_result(statement, pair.name().unwrap_or_default())) {
                let name = Some(pair.value()).filter(|name| name.as_str().is_some() && name.unquoted() == *name);
                add(name.and_then(Segments::named_by), Assigned::Unknown, false);
            }
        }
        Kind::Call => {
            if let Some((target, assigned)) = statement.as_call().and_then(changed_by) {
                add(Some(target), assigned, false);
            }
        }
        _ => {}
    }
}

/// With `localmode="modern"`, a function's unscoped assignments are local.
fn is_in_local_mode(assignment: Node) -> bool {
    let mode = || assignment.enclosing_function()?.attribute("localmode")?.word();
    let is_bare = assignment.child(Role::Target).is_some_and(|target| target.kind() == Kind::Identifier);
    is_bare && mode().is_some_and(|mode| is_one_of(&mode, &["modern", "true", "always"]))
}

fn names_result(tag: Node, attribute: &str) -> bool {
    // A custom tag may fill whichever variable one of its attributes names.
    let is_custom = tag.name().starts_with('_') || tag.name().contains(':') || tag.is_named("module");
    (is_custom && !is_one_of(attribute, &["template", "attributeCollection"]))
        || is_one_of(attribute, RESULTS)
        || (is_one_of(attribute, &["name", "query", "properties"]) && is_one_of(tag.name(), NAMING_TAGS))
}

/// What a built-in function changes in place. `list.append(x)` is read like `ArrayAppend(list, x)`.
fn changed_by(call: Call) -> Option<(Segments, Assigned)> {
    const FUNCTIONS: &[&str] = &[
        "arrayAppend",
        "arrayPrepend",
        "arrayPush",
        "arrayUnshift",
        "arrayInsertAt",
        "structInsert",
        "structUpdate",
        "structAppend",
        "setVariable",
    ];
    const METHODS: &[&str] = &["append", "prepend", "push", "unshift", "insertAt", "insert", "put"];
    if !is_one_of(call.name(), if call.receiver().is_some() { METHODS } else { FUNCTIONS }) {
        return None;
    }
    let operands: Vec<_> = call.receiver().into_iter().chain(call.arguments().map(|own| own.value())).collect();
    let stored = |value: &Node| Assigned::Expression(value.id());
    match &operands[..] {
        [name, value] if call.is_named("setVariable") => {
            let computed = || Segments::new().with(Key::Any, name.span());
            Some((name.as_str().and_then(|_| Segments::named_by(*name)).or_else(computed)?, stored(value)))
        }
        [target, more, ..] if call.is_named("structAppend") || extends_with_struct(call, *target, *more) => {
            Some((Segments::of(*target)?, Assigned::Extended(more.id())))
        }
        [target, key, value, ..] if is_one_of(call.name(), &["structInsert", "structUpdate", "insert", "put"]) => {
            let (key, span) = key_of(*key);
            Some((Segments::of(*target)?.with(key, span)?, stored(value)))
        }
        [target, _, value] if is_one_of(call.name(), &["arrayInsertAt", "insertAt"]) => {
            Some((Segments::of(*target)?.with(Key::Any, value.span())?, stored(value)))
        }
        [target, value, ..] => Some((Segments::of(*target)?.with(Key::Any, value.span())?, stored(value))),
        _ => None,
    }
}

/// `append` is a method of structs as well as of arrays, and a scope is a struct.
fn extends_with_struct(call: Call, target: Node, more: Node) -> bool {
    let is_scope = |node: Node| node.kind() == Kind::Identifier && Scope::named(node.key()).is_some();
    call.is_named("append") && (is_scope(target) || is_scope(more))
}
