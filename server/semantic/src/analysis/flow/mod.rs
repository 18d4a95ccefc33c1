//! One step back from a value, to where it comes from. Types, taint and bindings all follow these steps.
//!
//! A [`Site`] is an expression or a variable's value in some file, with the keys of the part that is asked about. A
//! step never recurses, so each walk has its own queue, and an answer cannot depend on how deep the question was.

mod bindings;
mod callers;
mod calls;
mod definedness;
mod endings;
mod entries;
mod expressions;
mod makers;
mod origins;
mod templates;
mod unchecked;
mod values;

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
};

pub use bindings::Binding;
pub use definedness::{Definedness, Read};
pub use endings::Ending;
pub use makers::Maker;
use syntax::{Kind, Name, Node, NodeId};
pub use unchecked::ValueKey;

use crate::{
    Analysis,
    analysis::FileId,
    body::{FrameId, Keys, Scope, Test, Value, ValueId, Variable},
    hash::{FastMap, FastSet},
};

/// Where more files than this call a function, set a variable or render a template, only these are followed, and the
/// answer is no longer certain. That keeps an edit's cost apart from the size of the app.
const MOST_FILES: usize = 12;

/// Code that walks a tree adds a key in each round, and the ways to combine them soon are too many.
const MOST_KEYS_IN_CIRCLES: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Point {
    Expression(NodeId),
    Value(ValueId),
    /// A variable that its function or template has not written. What that calls may have.
    Entry(Variable),
    /// The same variable just as its function or template starts.
    Start(Variable),
    /// A variable, for code of this file that may run at any time.
    Anytime(Scope, Name),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    pub file: FileId,
    pub point: Point,
    pub keys: Keys,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CallSite {
    pub file: FileId,
    /// A call, a `new` or an include.
    pub node: NodeId,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Step {
    To(Site, Link),
    /// The site's own expression makes the value.
    Made,
    Number,
    /// The visitor sends it, under this name or under any.
    Input(Scope, Option<Name>),
    /// On this path the variable or the key does not exist.
    Unset,
    /// It can also come from somewhere that the source does not show.
    Unknown,
    /// Code that cannot be read runs on the way. It could set the variable, but that casts no doubt on its type.
    Unread,
}

/// How a value gets from one site to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    Copy,
    /// It stands in where there is no other value, so it says little about the usual one.
    Fallback,
    /// As one part of a text.
    Part,
    Tested(Test),
    /// Out of the function or template that this call runs.
    Returned(CallSite),
    /// Into the function or template that this call runs.
    Passed(CallSite),
}

/// What the steps through one file have worked out.
#[derive(Default)]
pub(crate) struct Memo {
    entries: RefCell<FastMap<Point, Rc<[Step]>>>,
    callees: RefCell<FastMap<FrameId, Rc<[calls::Called]>>>,
    reach: RefCell<FastMap<FrameId, Rc<calls::Reach>>>,
    callers: RefCell<FastMap<NodeId, Rc<callers::Candidates>>>,
    calls_by_name: OnceCell<FastMap<Name, Vec<NodeId>>>,
    endings: RefCell<FastMap<NodeId, Ending>>,
    reads: OnceCell<Vec<Read>>,
    definedness: OnceCell<Vec<Definedness>>,
}

impl Site {
    pub fn with(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }
}

impl Analysis<'_> {
    pub(crate) fn site(&self, point: Point, keys: Keys) -> Site {
        Site { file: self.id, point, keys }
    }

    pub(crate) fn site_of(&self, node: Node, keys: Keys) -> Site {
        self.site(Point::Expression(node.unquoted().id()), keys)
    }

    /// The value that a variable has at an offset.
    pub(crate) fn site_at(&self, variable: Variable, offset: u32, keys: Keys) -> Site {
        self.site(self.body().value_at(variable, offset).map_or(Point::Entry(variable), Point::Value), keys)
    }

    /// `caller` is the call through which a walk came into the site's function. Without it, all callers count.
    pub(crate) fn steps(&self, site: Site, caller: Option<CallSite>) -> Vec<Step> {
        self.in_file(site.file, |file| match site.point {
            _ if site.keys.len() > MOST_KEYS_IN_CIRCLES && file.may_go_round(site) => vec![Step::Unknown],
            Point::Expression(node) => match file.source.node(node) {
                Some(node) => file.expression_steps(node, site.keys),
                None => vec![Step::Unknown],
            },
            Point::Value(value) => file.value_steps(value, site.keys, caller),
            point => file.entry_steps(point, site.keys, caller),
        })
    }

    /// Every circle of steps passes a parameter, a loop, a call, or a variable that other functions set.
    fn may_go_round(&self, site: Site) -> bool {
        let is = |node: NodeId, kind| self.source.node(node).is_some_and(|node| node.kind() == kind);
        match site.point {
            Point::Expression(node) => is(node, Kind::Call),
            Point::Value(value) => match self.body().value(value) {
                Value::Merged { statement, .. } => !is(*statement, Kind::If),
                _ => self.write_at(site).is_some_and(|write| is(write.statement, Kind::Parameter)),
            },
            Point::Entry(_) | Point::Start(_) | Point::Anytime(..) => true,
        }
    }

    /// Visits each site that leads to the first, nearest first. `visit` leaves in the list the steps to go on with.
    pub(crate) fn walk_back(&self, first: Site, mut visit: impl FnMut(Site, &mut Vec<Step>)) {
        let (mut pending, mut seen) = (vec![first], FastSet::default());
        while let Some(site) = pending.pop() {
            if !seen.insert(site) {
                continue;
            }
            let mut steps = self.steps(site, None);
            visit(site, &mut steps);
            for step in steps.into_iter().rev() {
                if let Step::To(next, _) = step {
                    pending.push(next);
                }
            }
        }
    }
}
