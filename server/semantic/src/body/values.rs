//! The values that a variable takes, and the places where code ends.

use syntax::NodeId;

use super::{
    conditions::Test,
    frames::{FrameId, Variable},
    paths::Keys,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(pub(super) u32);

impl ValueId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub enum Value {
    /// Whatever the variable holds when its function or template starts.
    Entry(Variable),
    /// After the write at this position of [`Body::writes`](super::Body::writes).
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
