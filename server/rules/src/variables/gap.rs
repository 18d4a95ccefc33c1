//! Where a variable misses its assignment, and whether that surely reaches a use.

use semantic::{Ending, stops_request};
use syntax::NodeId;

use crate::prelude::*;

/// A path that leaves a variable unset.
pub(super) struct Gap<'a> {
    /// The `catch`, or the `if`.
    pub(super) place: Node<'a>,
    /// The whole `try` or `if`.
    pub(super) statement: Node<'a>,
}

impl<'a> Gap<'a> {
    /// `None` for an `if` with an `else if` and no `else`, as its cases are usually all that there are.
    pub(super) fn at(check: &Check<'a>, gap: NodeId) -> Option<Self> {
        let gap = check.source.node(gap)?;
        let place = gap.self_and_ancestors().take(2).find(|it| matches!(it.kind(), Kind::If | Kind::Catch))?;
        let is_link = |node: &Node| node.kind() == Kind::If && node.role() == Role::Else;
        let is_list_of_cases = place == gap && place.children().any(|child| is_link(&child));
        let mut around = place.self_and_ancestors();
        let statement = around.find(|it| matches!(it.kind(), Kind::If | Kind::Try) && !is_link(it))?;
        // `if (found) x = 1` inside another condition is often sure to hold, for reasons that only its author knows.
        (!is_list_of_cases).then_some(Self { place, statement })
    }

    /// Whether the path is sure to go on to a later place: no condition or way out stands between them.
    pub(super) fn leads_to(&self, check: &Check, end: Span) -> bool {
        let after = Span { start: self.statement.span().end, end: end.start };
        let holds_end = |outer: &Node| outer.span().contains(end);
        let Some(common) = self.statement.ancestors().find(holds_end).filter(|_| after.start <= after.end) else {
            return false;
        };
        let leaves = |node: Node| {
            matches!(node.kind(), Kind::Return | Kind::Break | Kind::Continue)
                || stops_request(node)
                || check.ending_of(node) != Ending::Returns
        };
        let depends = |node: Node| node.is_branch() && node.span().contains(end);
        !common.descendants().any(|node| depends(node) || (after.contains(node.span()) && leaves(node)))
    }

    pub(super) fn span(&self) -> Span {
        let start = self.place.span().start as usize;
        let text = self.place.text();
        Span::new(start, start + text.find(|it: char| !it.is_alphabetic() && it != '<').unwrap_or(text.len()))
    }

    pub(super) fn in_words(&self) -> &'static str {
        if self.place.kind() == Kind::Catch { "this `catch`" } else { "one way through this `if`" }
    }
}
