//! Whether text that a visitor chooses can reach a place where it does harm.
//!
//! The search goes back from that place. `sources` says where such text enters, `functions` what passes it on and what
//! cleans it, `guards` what checks it, and `sinks` where it does harm.

mod functions;
mod guards;
mod sinks;
mod sources;
mod trace;

use std::collections::VecDeque;

pub use sinks::Sink;
use syntax::{Kind, Node, Part};
pub use trace::Taint;

use crate::{
    Analysis,
    analysis::{
        flow::{Link, Point, Site, Step},
        taint_memo::{State, Way},
    },
    body::Keys,
    hash::FastMap,
    hazard::Hazard,
};

/// One search visits no more states than this.
const MOST_STATES: usize = 50_000;

impl Analysis<'_> {
    /// The shortest way on which a visitor's text reaches this expression, if there is one.
    pub fn taint(&self, value: Node, hazard: Hazard) -> Option<Taint> {
        let first = State { site: self.site_of(value, Keys::default()), callers: [None; 3], hazard };
        self.search_from(first).then(|| self.trace_from(first))
    }

    fn search_from(&self, first: State) -> bool {
        let memo = &self.search.taint;
        let mut came_from = FastMap::from_iter([(first, None)]);
        let mut queue = VecDeque::from([first]);
        while let Some(state) = queue.pop_front().filter(|_| came_from.len() < MOST_STATES) {
            let known = memo.ways.borrow().get(&state).copied();
            for way in known.map_or_else(|| self.ways_from(state), |way| vec![way]) {
                match way {
                    Way::Next(next, link) if known.is_none() => {
                        if !memo.clean.borrow().contains(&next) && !came_from.contains_key(&next) {
                            came_from.insert(next, Some((state, link)));
                            queue.push_back(next);
                        }
                    }
                    _ => {
                        self.keep_way(state, way, &came_from);
                        return true;
                    }
                }
            }
        }
        memo.clean.borrow_mut().extend(came_from.into_keys());
        false
    }

    fn keep_way(&self, mut state: State, last: Way, came_from: &FastMap<State, Option<(State, Link)>>) {
        let mut ways = self.search.taint.ways.borrow_mut();
        ways.insert(state, last);
        while let Some((earlier, link)) = came_from[&state] {
            ways.insert(earlier, Way::Next(state, link));
            state = earlier;
        }
    }

    fn ways_from(&self, state: State) -> Vec<Way> {
        let State { site, hazard, .. } = state;
        self.in_file(site.file, |file| {
            let node = if let Point::Expression(node) = site.point { file.source.node(node) } else { None };
            if hazard != Hazard::Choice && file.is_guarded(site) {
                return Vec::new();
            } else if file.is_open_parameter(site, hazard) {
                return vec![Way::Request];
            }
            if let Some(column) =
                node.filter(|_| site.keys.is_empty() && hazard != Hazard::Choice).and_then(|node| file.column_at(node))
            {
                let is_stored = hazard == Hazard::Markup && column == sources::Column::FreeText;
                return Vec::from_iter(is_stored.then_some(Way::Stored));
            }
            let mut ways = Vec::new();
            for step in file.steps(site, state.callers[0]) {
                match step {
                    Step::To(_, Link::Tested(test)) if file.is_cleared_by(test, site, hazard) => {}
                    // Only its start says where a URL leads.
                    Step::To(_, Link::Part) if hazard == Hazard::Redirect && !ways.is_empty() => {}
                    Step::To(next, link) => ways.push(Way::Next(state.after(next, link), link)),
                    Step::Input(scope, name) if sources::is_chosen_by_visitor(scope, name, hazard) => {
                        return vec![Way::Request];
                    }
                    Step::Made => {
                        let parts = node.map(|node| file.made_of(node, site.keys, hazard)).unwrap_or_default();
                        ways.extend(parts.into_iter().map(|next| Way::Next(state.after(next, Link::Part), Link::Part)));
                    }
                    _ => {}
                }
            }
            ways
        })
    }

    /// The sites whose text is still there in what an expression makes.
    fn made_of(&self, node: Node, keys: Keys, hazard: Hazard) -> Vec<Site> {
        match node.as_call() {
            Some(call) => self.passed_through(call, keys, hazard),
            None if keys.is_empty() && matches!(node.kind(), Kind::String | Kind::Concat) => {
                computed_parts(node, hazard).into_iter().map(|part| self.site_of(part, keys)).collect()
            }
            None => Vec::new(),
        }
    }
}

/// The parts of a text that are not written out. Of a URL, only one that can choose the host.
pub fn computed_parts(text: Node<'_>, hazard: Hazard) -> Vec<Node<'_>> {
    let (mut parts, mut start) = (Vec::new(), String::new());
    add_parts(text, &mut parts, &mut start);
    if hazard == Hazard::Redirect {
        let can_choose_host = syntax::is_one_of(&start, &["", "/", "//", "http://", "https://"]);
        parts.truncate(usize::from(can_choose_host));
    }
    parts
}

fn add_parts<'a>(node: Node<'a>, parts: &mut Vec<Node<'a>>, start: &mut String) {
    match node.as_str() {
        Some(string) => {
            for part in string.parts() {
                match part {
                    Part::Text(text, _) if parts.is_empty() => start.push_str(&text),
                    Part::Text(..) => {}
                    Part::Expression(inner) => add_parts(inner, parts, start),
                }
            }
        }
        None if matches!(node.kind(), Kind::Concat | Kind::Output) => {
            for inner in node.children() {
                add_parts(inner, parts, start);
            }
        }
        None if matches!(node.kind(), Kind::Number | Kind::Boolean) => {}
        None => parts.push(node),
    }
}
