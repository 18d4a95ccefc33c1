//! The variables of one file, and which assignments reach each of their uses. It is read from syntax alone.
//!
//! The form is static single assignment: each assignment, each test and each meeting of branches gives the variable a
//! new [`Value`]. [`Body::value_at`] says which one it has at a place in the text.

mod builder;
mod conditions;
mod control;
mod frames;
mod paths;
mod scope;
#[cfg(test)]
mod tests;
mod writes;

use std::sync::Arc;

pub use conditions::Test;
pub use control::{RENDERERS, stops_request};
use frames::Frames;
pub use frames::{FrameId, Variable};
pub use paths::{Key, Keys, Reference, VariablePath, key_of};
pub use scope::Scope;
use syntax::{File, Node, NodeId, Span};
use wheels::Snapshot;
pub use writes::{Assigned, Write};

use crate::{FastMap, FastSet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(u32);

impl ValueId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub enum Value {
    /// Whatever the variable holds when its function or template starts.
    Entry(Variable),
    /// After the write at this position of [`Body::writes`].
    Written { write: usize, previous: ValueId },
    /// Where the paths through an `if`, a `switch`, a `try`, a loop or a closure meet.
    Merged { arms: Vec<Arm>, statement: NodeId },
    /// After a test of the variable, or of a key in it, has come out one way.
    Tested { previous: ValueId, keys: Keys, test: Test },
}

/// One path into a [`Value::Merged`].
#[derive(Debug, Clone, Copy)]
pub struct Arm {
    pub value: ValueId,
    /// The code that the path runs through, unless it passes all of it by.
    pub branch: Option<NodeId>,
    /// Whether the path has rendered something, so that the action's own view is not shown.
    pub has_responded: bool,
}

/// A place where a function or a template ends without stopping the request.
#[derive(Debug, Clone, Copy)]
pub struct Exit {
    pub frame: FrameId,
    pub offset: u32,
    /// The `return`, unless it runs to its end.
    pub statement: Option<NodeId>,
    /// What it returns.
    pub value: Option<NodeId>,
    pub has_responded: bool,
}

#[derive(Debug, Default)]
pub struct Body {
    frames: Frames,
    /// In the order of the nodes that make them.
    pub writes: Vec<Write>,
    /// Where a scope gets names that the source does not show, as in `variables[name] = 1`.
    pub open_scopes: Vec<(FrameId, Scope)>,
    values: Vec<Value>,
    /// Each value of a variable with the offset from which it holds, in order.
    histories: FastMap<Variable, Vec<(u32, ValueId)>>,
    /// The value that each write makes.
    written: FastMap<Variable, Vec<ValueId>>,
    /// Sorted by frame.
    exits: Vec<Exit>,
}

impl Body {
    pub fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive(path, |snapshot| snapshot.source(path).map_or_else(Self::default, |source| Self::read(&source)))
    }

    pub fn read(file: &File) -> Self {
        let mut frames = Frames::of(file);
        let (writes, open_scopes) = writes::all_in(file, &mut frames);
        let mut body = builder::build(file, Self { frames, writes, open_scopes, ..Self::default() });
        // One is kept for each file of the app.
        body.writes.shrink_to_fit();
        body.values.shrink_to_fit();
        body.exits.shrink_to_fit();
        body
    }

    /// What a name such as `x`, `local.x` or `session.user.id` refers to.
    pub fn reference(&self, node: Node) -> Option<Reference> {
        paths::reference(node, &self.frames)
    }

    /// The same, also for a string that names a variable, as in `objectName="post"`.
    pub fn named_reference(&self, node: Node) -> Option<Reference> {
        paths::named_reference(node, &self.frames)
    }

    /// The variable that code at this offset means by a name in a scope, or by a bare name.
    pub fn variable_at(&self, scope: Option<Scope>, name: syntax::Name, offset: u32) -> Variable {
        self.frames.variable(scope, name, offset)
    }

    /// The innermost function or closure at an offset.
    pub fn frame_at(&self, offset: u32) -> FrameId {
        self.frames.at(offset)
    }

    /// The declared function that a closure is in, or else the frame itself.
    pub fn outer_frame(&self, frame: FrameId) -> FrameId {
        self.frames.outer(frame)
    }

    pub fn frame_of(&self, function: Node) -> FrameId {
        self.frames.at(function.span().start)
    }

    /// The function or closure. The top of the file has none.
    pub fn function(&self, frame: FrameId) -> Option<NodeId> {
        self.frames.node(frame)
    }

    pub fn frame_span(&self, frame: FrameId) -> Span {
        self.frames.span(frame)
    }

    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id.index()]
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// `None` where the variable still holds what it held on entry, and nothing has tested it.
    pub fn value_at(&self, variable: Variable, offset: u32) -> Option<ValueId> {
        let history = self.histories.get(&variable)?;
        let (_, value) = *history[..history.partition_point(|(from, _)| *from <= offset)].last()?;
        Some(value).filter(|value| !matches!(self.value(*value), Value::Entry(_)))
    }

    /// The values that the writes to a variable make, in the order in which they run.
    pub fn written(&self, variable: Variable) -> &[ValueId] {
        self.written.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// The write that makes a value.
    pub fn write_of(&self, value: ValueId) -> Option<&Write> {
        match self.value(value) {
            Value::Written { write, .. } => Some(&self.writes[*write]),
            _ => None,
        }
    }

    /// The tests that are made of a variable as a whole, however they come out.
    pub fn tests_of(&self, variable: Variable) -> impl Iterator<Item = Test> {
        let history = self.histories.get(&variable).into_iter().flatten();
        history.filter_map(|(_, value)| match self.value(*value) {
            Value::Tested { keys, test, .. } if keys.is_empty() => Some(*test),
            _ => None,
        })
    }

    /// Whether its function or template writes or tests the variable, or writes names that are not known.
    pub fn touches(&self, variable: Variable) -> bool {
        self.histories.contains_key(&variable) || self.open_scopes.contains(&(variable.frame, variable.scope))
    }

    pub fn is_value_of(&self, value: ValueId, variable: Variable) -> bool {
        self.histories.get(&variable).is_some_and(|history| history.iter().any(|(_, own)| *own == value))
    }

    /// Whether every path to a value passes one that `counts`.
    pub fn always(&self, value: ValueId, counts: impl Fn(&Value) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![value], FastSet::default());
        while let Some(id) = pending.pop() {
            match self.value(id) {
                value if counts(value) || !seen.insert(id) => {}
                Value::Entry(_) => return false,
                Value::Written { previous, .. } | Value::Tested { previous, .. } => pending.push(*previous),
                Value::Merged { arms, .. } => pending.extend(arms.iter().map(|arm| arm.value)),
            }
        }
        true
    }

    /// The variable or key that a call such as `StructKeyExists` asks for.
    pub fn asked_by(&self, call: Node) -> Option<VariablePath> {
        let mut facts = conditions::facts(call, true, &self.frames).into_iter();
        facts.find(|(_, test)| *test == Test::Exists).map(|(path, _)| path)
    }

    /// What is known of a variable as a whole once a condition holds.
    pub fn tests_in(&self, condition: Node, variable: Variable) -> impl Iterator<Item = Test> {
        let facts = conditions::inspected(condition, &self.frames).into_iter();
        let facts = facts.chain(conditions::facts(condition, true, &self.frames));
        facts.filter(move |(path, _)| path.variable == variable && path.keys.is_empty()).map(|(_, test)| test)
    }

    pub fn frames(&self) -> impl Iterator<Item = FrameId> + use<> {
        self.frames.all()
    }

    pub fn exits(&self, frame: FrameId) -> &[Exit] {
        let from = &self.exits[self.exits.partition_point(|exit| exit.frame < frame)..];
        &from[..from.partition_point(|exit| exit.frame == frame)]
    }

    /// The writes that a node makes, or that the nodes below it make.
    fn writes_within(&self, node: Node) -> std::ops::Range<usize> {
        let last = node.descendants().next_back().unwrap_or(node);
        self.writes.partition_point(|write| write.statement < node.id())
            ..self.writes.partition_point(|write| write.statement <= last.id())
    }
}
