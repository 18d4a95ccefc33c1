//! Completion of names in code and in strings.

mod arguments;
mod choices;
mod code;
mod item;
mod keywords;
mod manners;
mod shortlist;
mod sql;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub use item::{Completion, CompletionKind};
pub use manners::is_welcome;
use semantic::{Analysis, Clause, Mention, Target};
pub(crate) use shortlist::fits;
use syntax::{Kind, Name, Node, Span};
use wheels::Snapshot;

use crate::cursor::{Cursor, Spot};

#[derive(Debug, Default)]
pub struct Completions {
    /// What an item replaces: the start of the name, up to the cursor.
    pub span: Span,
    /// The most likely first.
    pub items: Vec<Completion>,
    /// Whether any function could be called here, CFML's own too.
    pub takes_any_function: bool,
    was_narrowed: bool,
}

impl Completions {
    /// Leaves out of a long list what does not fit `begun`. Returns whether other text could bring other items.
    pub fn narrow(&mut self, begun: &str) -> bool {
        let is_partial = self.was_narrowed || (self.items.len() > shortlist::SHORT && !begun.is_empty());
        // Before the cut, so that a word which is complete survives it. An argument's name would gain its `=`.
        self.items.sort_by_key(|item| match item.label.eq_ignore_ascii_case(begun) {
            true => (false, item.kind == CompletionKind::Argument, item.label != begun),
            false => (true, false, false),
        });
        self.items = shortlist::shortlist(std::mem::take(&mut self.items), begun, |item| &item.label);
        is_partial
    }

    /// Returns whether the offset is in raw SQL.
    fn add_for_sql(&mut self, analysis: &Analysis, offset: usize) -> bool {
        sql::names(analysis, offset).map(|items| self.items = items).is_some()
    }

    fn add_for_string(&mut self, analysis: &Analysis, string: Node, offset: usize) {
        let is_whole = |own: &Mention| !matches!(own.target, Target::Column { clause: Clause::Finder, .. });
        let mentions = analysis.mentions_around(string, offset);
        match mentions.iter().find(|own| string.span().contains(own.span) && is_whole(own)) {
            Some(mention) => {
                self.span.start = mention.span.start;
                self.items = strings::candidates(analysis, mention, offset, &mut self.was_narrowed);
            }
            None => {
                self.span.start = string.as_str().map_or(self.span.start, |string| string.content_span().start);
                self.items = choices::words(analysis, string).unwrap_or_default();
            }
        }
    }
}

pub fn completions(snapshot: &Snapshot, cursor: Cursor) -> Completions {
    let analysis = Analysis::at_cursor(snapshot, cursor.source, cursor.offset);
    let begun = cursor.begun().of(cursor.source.text());
    let mut found = Completions { span: cursor.begun(), ..Completions::default() };
    let spot = cursor.spot();
    let may_be_sql = matches!(spot, None | Some(Spot::String(_)));
    match spot {
        _ if may_be_sql && found.add_for_sql(&analysis, cursor.offset) => {}
        Some(Spot::String(string)) => found.add_for_string(&analysis, string, cursor.offset),
        Some(Spot::Member { receiver }) => {
            found.items = code::longer_finders(&analysis, receiver, begun).unwrap_or_default();
            found.items.extend(code::members(&analysis, receiver, begun));
            found.was_narrowed = !begun.is_empty();
        }
        Some(Spot::Key { holder, .. }) if holder.kind() == Kind::Struct => {
            let properties = holder.argument_of().and_then(|(call, ..)| arguments::written_properties(&analysis, call));
            found.items = properties.unwrap_or_default();
        }
        Some(Spot::Key { holder, .. }) => {
            found.items = holder.as_call().map(|call| arguments::names(&analysis, call)).unwrap_or_default();
            // The `=` is already there.
            found.items.iter_mut().for_each(|item| item.kind = CompletionKind::Property);
        }
        Some(Spot::Name { near, argument_of }) => {
            found.items.extend(argument_of.into_iter().flat_map(|call| arguments::names(&analysis, call)));
            // CFML does not let a positional argument follow a named one.
            if argument_of.is_none_or(|call| !cursor.is_among_named(call)) {
                found.items.extend(code::bare_names(&analysis, near, begun));
                found.items.extend(keywords::at(cursor));
                found.takes_any_function = true;
                found.was_narrowed = !begun.is_empty();
            }
        }
        None => {}
    }
    let mut seen = HashSet::new();
    found.items.retain(|item| seen.insert((Name::new(&item.label), item.kind as u8)));
    found
}
