//! What is known of one file's variables, and the questions that it answers.

use syntax::{Node, NodeId, Span};

use super::{
    conditions::{self, Test},
    frames::{FrameId, Frames, Variable},
    paths::{self, Reference, VariablePath},
    scope::Scope,
    values::{Exit, Value, ValueId},
    writes::Write,
};
use crate::hash::{FastMap, FastSet};

#[derive(Debug, Default)]
pub struct Body {
    pub(super) frames: Frames,
    /// In the order of the nodes that make them.
    pub writes: Vec<Write>,
    /// Where a scope gets names that the source does not show, as in `variables[name] = 1`.
    pub open_scopes: Vec<(FrameId, Scope)>,
    pub(super) values: Vec<Value>,
    /// Each value of a variable with the offset from which it holds, in order.
    pub(super) histories: FastMap<Variable, Vec<(u32, ValueId)>>,
    /// The value that each write makes.
    pub(super) written: FastMap<Variable, Vec<ValueId>>,
    /// Sorted by frame.
    pub(super) exits: Vec<Exit>,
}

impl Body {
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
    pub(super) fn writes_within(&self, node: Node) -> std::ops::Range<usize> {
        let last = node.descendants().next_back().unwrap_or(node);
        self.writes.partition_point(|write| write.statement < node.id())
            ..self.writes.partition_point(|write| write.statement <= last.id())
    }
}
