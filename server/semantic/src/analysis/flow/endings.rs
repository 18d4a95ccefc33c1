//! Whether a call of the app's own function comes back, and whether it has answered the request by then.

use syntax::{Kind, Node, NodeId, Role};

use crate::{
    Analysis, Callee,
    body::{Exit, FrameId},
};

/// In the order of strength. A function has the weakest ending of any of its paths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Returns,
    /// It renders something, so the action's own view is not shown.
    Responds,
    /// It redirects, aborts or throws.
    Stops,
}

/// A function that stops the request through more others than this is taken to return.
const MOST_HOPS: usize = 3;

impl Analysis<'_> {
    /// How the last statement of a branch ends, beyond what syntax shows.
    pub(super) fn ending_of_branch(&self, branch: Option<NodeId>) -> Ending {
        let last = branch.and_then(|branch| self.source.node(branch)).map(Node::last_statement);
        last.map_or(Ending::Returns, |last| self.ending_of(last))
    }

    pub fn ending_of(&self, statement: Node) -> Ending {
        if statement.kind() != Kind::Call {
            return Ending::Returns;
        }
        let known = self.flow.endings.borrow().get(&statement.id()).copied();
        known.unwrap_or_else(|| {
            let ending = self.ending_within(statement, MOST_HOPS);
            self.flow.endings.borrow_mut().insert(statement.id(), ending);
            ending
        })
    }

    fn ending_within(&self, statement: Node, hops: usize) -> Ending {
        let call = statement.as_call().filter(|call| call.is_on_self() && hops > 0);
        let Some(Callee::App(definition)) = call.map(|call| self.callee(call)) else { return Ending::Returns };
        let (file, frame) = self.code_of(&definition);
        self.in_file(file, |file| {
            let mut weakest = Ending::Stops;
            for exit in file.body().exits(frame) {
                let last = file.statement_before(exit).map_or(Ending::Returns, |it| file.ending_within(it, hops - 1));
                weakest = weakest.min(if exit.has_responded { last.max(Ending::Responds) } else { last });
                if weakest == Ending::Returns {
                    break;
                }
            }
            weakest
        })
    }

    pub(super) fn ending_of_exit(&self, exit: &Exit) -> Ending {
        let last = self.statement_before(exit).map_or(Ending::Returns, |last| self.ending_of(last));
        if exit.has_responded { last.max(Ending::Responds) } else { last }
    }

    /// What is returned, or else what runs last.
    fn statement_before(&self, exit: &Exit) -> Option<Node<'_>> {
        let node = |id| self.source.node(id);
        match (exit.value, exit.statement) {
            (Some(value), _) => node(value),
            (None, Some(leaving)) => node(leaving)?.parent()?.children().take_while(|it| it.id() < leaving).last(),
            (None, None) if exit.frame == FrameId::TOP => None,
            (None, None) => Some(node(self.body().function(exit.frame)?)?.child(Role::Body)?.last_statement()),
        }
    }
}
