//! What an analysis remembers of its searches for a visitor's text.

use std::cell::RefCell;

use crate::{
    analysis::flow::{CallSite, Link, Point, Site},
    hash::{FastMap, FastSet},
    hazard::Hazard,
};

/// A site, with the calls through which the search has come into its function, innermost first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) site: Site,
    pub(crate) callers: [Option<CallSite>; 3],
    pub(crate) hazard: Hazard,
}

/// The way from a state to a source.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Way {
    Next(State, Link),
    Request,
    Stored,
}

/// What the searches so far have found, so that all of a file's together visit each state about once.
#[derive(Default)]
pub(crate) struct Memo {
    pub(crate) clean: RefCell<FastSet<State>>,
    pub(crate) ways: RefCell<FastMap<State, Way>>,
}

impl State {
    pub(crate) fn after(self, site: Site, link: Link) -> Self {
        let [first, second, third] = self.callers;
        let callers = match link {
            Link::Returned(call) => [Some(call), first, second],
            Link::Passed(_) => [second, third, None],
            _ if matches!(site.point, Point::Anytime(..)) || site.file != self.site.file => [None; 3],
            _ => self.callers,
        };
        Self { site, callers, ..self }
    }
}
