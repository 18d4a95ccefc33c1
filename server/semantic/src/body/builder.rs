//! Walks a file in the order of its text, and keeps the value that each variable has at that point.

use syntax::{File, Kind, Node, NodeId};

use super::{
    Assigned, FrameId, Test, Variable, conditions,
    tables::Body,
    values::{Arm, Value, ValueId},
};
use crate::hash::FastMap;

pub(super) struct Builder {
    pub body: Body,
    pub frame: FrameId,
    pub is_reachable: bool,
    pub has_responded: bool,
    /// The loops, switches and closures around the point, innermost last.
    pub jumps: Vec<Jumps>,
    current: FastMap<Variable, ValueId>,
    /// Each change with the value before it, so that a branch can be taken back.
    trail: Vec<(Variable, ValueId)>,
    /// How far the text has been read. It never goes back, even in broken code.
    offset: u32,
}

/// A point to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    trail: usize,
    is_reachable: bool,
    has_responded: bool,
}

/// Where one path from a [`Mark`] has led.
pub(super) struct Path {
    changes: FastMap<Variable, ValueId>,
    branch: Option<NodeId>,
    has_responded: bool,
    /// It ends in a call, and that function may stop the request.
    may_stop: bool,
}

/// With more paths than this, those that leave a variable alone count as one.
const MOST_PLAIN_ARMS: usize = 8;

/// The paths that leave a loop, a switch or a closure early.
pub(super) struct Jumps {
    pub kind: Kind,
    pub mark: Mark,
    pub breaks: Vec<Path>,
    pub continues: Vec<Path>,
}

pub(super) fn build(file: &File, body: Body) -> Body {
    let mut builder = Builder {
        body,
        frame: FrameId::TOP,
        is_reachable: true,
        has_responded: false,
        jumps: Vec::new(),
        current: FastMap::default(),
        trail: Vec::new(),
        offset: 0,
    };
    builder.walk(file.root());
    builder.exit(u32::MAX, None, None);
    builder.body.exits.sort_by_key(|exit| exit.frame);
    builder.body
}

impl Builder {
    pub fn add(&mut self, value: Value) -> ValueId {
        self.body.values.push(value);
        ValueId(self.body.values.len() as u32 - 1)
    }

    pub fn current(&mut self, variable: Variable) -> ValueId {
        self.current.get(&variable).copied().unwrap_or_else(|| {
            let entry = self.add(Value::Entry(variable));
            self.current.insert(variable, entry);
            entry
        })
    }

    pub fn set(&mut self, variable: Variable, value: ValueId, offset: u32) {
        let previous = self.current(variable);
        self.trail.push((variable, previous));
        self.record(variable, value, offset);
    }

    fn record(&mut self, variable: Variable, value: ValueId, offset: u32) {
        self.offset = self.offset.max(offset);
        self.current.insert(variable, value);
        self.body.histories.entry(variable).or_default().push((self.offset, value));
    }

    /// Makes the writes of this very node, which hold from the offset.
    pub fn write(&mut self, statement: Node, offset: u32) {
        let first = self.body.writes.partition_point(|write| write.statement < statement.id());
        for write in first..self.body.writes.len() {
            let super::Write { variable, keys, assigned, statement: own, .. } = self.body.writes[write];
            if own != statement.id() {
                break;
            }
            let previous = self.current(variable);
            let mut value = self.add(Value::Written { write, previous });
            self.body.written.entry(variable).or_default().push(value);
            let is_typed = || statement.attribute("type").and_then(Node::word).is_some_and(|it| Test::restricts(&it));
            if matches!(assigned, Assigned::Default(_)) && is_typed() {
                value = self.add(Value::Tested { previous: value, keys, test: Test::Restricted });
            }
            self.set(variable, value, offset);
        }
    }

    /// Goes on as the code does once the condition has come out as `holds`.
    pub fn assume(&mut self, condition: Node, holds: bool, offset: u32) {
        self.learn(conditions::inspected(condition, &self.body.frames), offset);
        self.learn(conditions::facts(condition, holds, &self.body.frames), offset);
    }

    pub fn learn(&mut self, facts: conditions::Facts, offset: u32) {
        for (path, test) in facts {
            let previous = self.current(path.variable);
            let value = self.add(Value::Tested { previous, keys: path.keys, test });
            self.set(path.variable, value, offset);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), is_reachable: self.is_reachable, has_responded: self.has_responded }
    }

    pub fn changes_since(&self, mark: Mark) -> usize {
        self.trail.len() - mark.trail
    }

    /// The path from the mark to here, unless it cannot get here. In code that never runs, all paths count.
    pub fn path_since(&self, mark: Mark, branch: Option<Node>) -> Option<Path> {
        (self.is_reachable || !mark.is_reachable).then(|| Path {
            changes: self.trail[mark.trail..].iter().map(|(variable, _)| (*variable, self.current[variable])).collect(),
            branch: branch.map(Node::id),
            has_responded: self.has_responded,
            may_stop: branch.is_some_and(|branch| branch.last_statement().as_call().is_some()),
        })
    }

    pub fn rewind(&mut self, mark: Mark, offset: u32) {
        while self.trail.len() > mark.trail {
            let Some((variable, previous)) = self.trail.pop() else { break };
            self.record(variable, previous, offset);
        }
        (self.is_reachable, self.has_responded) = (mark.is_reachable, mark.has_responded);
    }

    /// Goes on from where any of these paths from the mark has led.
    pub fn merge(&mut self, mark: Mark, paths: &[Path], statement: Node, offset: u32) {
        self.rewind(mark, offset);
        self.is_reachable &= !paths.is_empty();
        self.has_responded = paths.iter().all(|path| path.has_responded) && self.is_reachable;
        let mut changed = FastMap::<Variable, Vec<Arm>>::default();
        for path in paths {
            for (variable, value) in &path.changes {
                changed.entry(*variable).or_default().push(path.arm(*value));
            }
        }
        let mut changed: Vec<_> = changed.into_iter().collect();
        changed.sort_by_key(|(_, arms)| arms[0].value);
        let are_alike = paths.iter().all(|path| !path.may_stop && path.has_responded == self.has_responded);
        for (variable, mut arms) in changed {
            let before = self.current(variable);
            if arms.len() < paths.len() && paths.len() > MOST_PLAIN_ARMS {
                arms.push(Arm { value: before, branch: None, has_responded: false });
            } else if arms.len() < paths.len() {
                arms.extend(paths.iter().filter(|path| !path.changes.contains_key(&variable)).map(|it| it.arm(before)));
            }
            if let [only] = arms[..] {
                self.set(variable, only.value, offset);
            } else if !(are_alike && self.learnt_nothing(&arms, before)) {
                let value = self.add(Value::Merged { arms, statement: statement.id() });
                self.set(variable, value, offset);
            }
        }
    }

    /// Whether the paths only tested the variable, and one of them lets any value through.
    fn learnt_nothing(&self, arms: &[Arm], before: ValueId) -> bool {
        let untested = |mut value: ValueId| {
            while let (Value::Tested { previous, .. }, true) = (self.body.value(value), value != before) {
                value = *previous;
            }
            value
        };
        arms.iter().any(|arm| arm.value == before) && arms.iter().all(|arm| untested(arm.value) == before)
    }
}

impl Path {
    fn arm(&self, value: ValueId) -> Arm {
        Arm { value, branch: self.branch, has_responded: self.has_responded }
    }

    /// How the path leaves a variable, if it changes it.
    pub fn arm_of(&self, variable: Variable) -> Option<Arm> {
        Some(self.arm(*self.changes.get(&variable)?))
    }
}
