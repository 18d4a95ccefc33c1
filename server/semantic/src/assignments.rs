//! Where a file sets variables, read from its syntax alone.

use std::{collections::BTreeSet, sync::Arc};

use syntax::{Kind, Node, NodeId, Role, Span};
use wheels::{Snapshot, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// No scope is written, so the name is local only if its function declares it.
    Unwritten,
    /// `var`, `local.`, `arguments.` or a parameter.
    Local,
    /// `variables.`
    Shared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Of(NodeId),
    ElementOf(NodeId),
    Unknown,
    /// A `param`, which leaves an existing value alone.
    Default,
}

#[derive(Debug, Clone)]
pub struct Assignment {
    pub name: String,
    pub span: Span,
    pub scope: Scope,
    pub value: Value,
    pub statement: NodeId,
    /// The nearest function or closure around it.
    pub function: Option<NodeId>,
    /// From here on the variable has the value.
    pub from: u32,
    /// Whether the variable outlives its function, and so reaches the views.
    pub is_shared: bool,
}

/// Sorted by name, ignoring letter case, then by place.
#[derive(Debug, Default)]
pub struct Assignments(Vec<Assignment>);

impl Assignments {
    pub fn of(snapshot: &Snapshot, source: &Source) -> Arc<Self> {
        snapshot.derive(&source.path, |snapshot| {
            snapshot.source(&source.path).map_or_else(Self::default, |source| Self::read(&source))
        })
    }

    fn read(source: &Source) -> Self {
        let mut all: Vec<_> = source.root().descendants().flat_map(made_by).collect();
        all.sort_by_cached_key(|assignment| (assignment.name.to_ascii_lowercase(), assignment.from));
        for alike in all.chunk_by_mut(|one, other| one.name.eq_ignore_ascii_case(&other.name)) {
            let locals = alike.iter().filter(|own| own.scope == Scope::Local);
            let declaring: BTreeSet<_> = locals.filter_map(|own| own.function).collect();
            for own in alike {
                let mut around = source.node(own.statement).into_iter().flat_map(Node::ancestors);
                own.is_shared = match own.scope {
                    Scope::Unwritten => declaring.is_empty() || !around.any(|outer| declaring.contains(&outer.id())),
                    scope => scope == Scope::Shared,
                };
            }
        }
        Self(all)
    }

    pub fn all(&self) -> &[Assignment] {
        &self.0
    }

    pub fn named(&self, name: &str) -> &[Assignment] {
        let precedes = |own: &Assignment| {
            own.name
                .bytes()
                .map(|byte| byte.to_ascii_lowercase())
                .lt(name.bytes().map(|byte| byte.to_ascii_lowercase()))
        };
        let from = &self.0[self.0.partition_point(precedes)..];
        &from[..from.partition_point(|own| own.name.eq_ignore_ascii_case(name))]
    }

    /// Those of one name, or else all.
    pub fn wanted(&self, name: Option<&str>) -> &[Assignment] {
        name.map_or(self.all(), |name| self.named(name))
    }
}

/// The part of the assignments to one name that is made within the span, without parameters.
pub fn made_within(named: &[Assignment], span: Span) -> &[Assignment] {
    let from = &named[named.partition_point(|own| own.from < span.start)..];
    &from[..from.partition_point(|own| own.from <= span.end)]
}

pub fn scope_named(name: &str) -> Option<Scope> {
    match name.to_ascii_lowercase().as_str() {
        "local" | "arguments" => Some(Scope::Local),
        "variables" => Some(Scope::Shared),
        _ => None,
    }
}

/// The scope, name and span of `x`, `local.x` or `variables.x`, also inside a string such as `objectName="x"`.
pub fn variable(node: Node<'_>) -> Option<(Scope, &str, Span)> {
    match node.kind() {
        Kind::Identifier => Some((Scope::Unwritten, node.name(), node.name_span())),
        Kind::Member => {
            let scope = node.child(Role::Receiver).filter(|receiver| receiver.kind() == Kind::Identifier)?;
            Some((scope_named(scope.name())?, node.name(), node.name_span()))
        }
        Kind::String => {
            let string = node.as_str().filter(|string| string.is_literal())?;
            let (text, end) = (string.raw_content(), string.content_span().end as usize);
            let (scope, name) = match text.split_once('.') {
                Some((scope, name)) => (scope_named(scope)?, name),
                None => (Scope::Unwritten, text),
            };
            project::is_identifier(name).then(|| (scope, name, Span::new(end - name.len(), end)))
        }
        _ => None,
    }
}

fn made_by(node: Node) -> Vec<Assignment> {
    let assign = |(scope, name, span): (Scope, &str, Span), value, from| Assignment {
        name: name.into(),
        span,
        scope: if node.has_var() { Scope::Local } else { scope },
        value,
        statement: node.id(),
        function: node.ancestors().find(|outer| outer.as_function().is_some()).map(Node::id),
        from,
        is_shared: false,
    };
    let target = || node.child(Role::Target).and_then(variable);
    let named = |names: &[&str], value: Value| -> Vec<Assignment> {
        let targets = names.iter().filter_map(|name| node.attribute(name)).filter_map(variable);
        targets.map(|target| assign(target, value, target.2.end)).collect()
    };
    let value = node.child(Role::Value);
    match node.kind() {
        Kind::Assign => {
            let value = value.filter(|_| node.is_named("=")).map_or(Value::Unknown, |value| Value::Of(value.id()));
            Vec::from_iter(target().map(|target| assign(target, value, node.span().end)))
        }
        Kind::Parameter => vec![assign((Scope::Local, node.name(), node.name_span()), Value::Unknown, 0)],
        Kind::Loop | Kind::Catch if target().is_some() => {
            let element = value.map_or(Value::Unknown, |value| Value::ElementOf(value.id()));
            Vec::from_iter(target().map(|target| assign(target, element, value.map_or(target.2, Node::span).end)))
        }
        Kind::Loop => {
            let element = node.attribute("array").map_or(Value::Unknown, |array| Value::ElementOf(array.id()));
            let mut made = named(&["item"], element);
            made.extend(named(&["index"], if made.is_empty() { element } else { Value::Unknown }));
            made.extend(named(&["key", "value"], Value::Unknown));
            made
        }
        Kind::Tag if node.is_named("param") => named(&["name"], Value::Default),
        Kind::Tag if node.is_named("query") || node.is_named("directory") => named(&["name", "result"], Value::Unknown),
        Kind::Tag => named(&["variable", "returnVariable", "result"], Value::Unknown),
        _ => Vec::new(),
    }
}
