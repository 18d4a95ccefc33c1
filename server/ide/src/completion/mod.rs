//! Completion of names in code and in strings.

mod arguments;
mod choices;
mod code;
mod shortlist;
mod strings;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use project::index::Snapshot;
pub(crate) use shortlist::fits;
use syntax::{Kind, Span};

use crate::{
    HalfTyped,
    meaning::{Analysis, Clause, Target},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Component,
    Function,
    Property,
    Association,
    Variable,
    /// Inserted with its `=`.
    Argument,
    Route,
    File,
    Setting,
    Table,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// One line, such as a signature.
    pub detail: String,
    /// Markdown.
    pub documentation: String,
}

impl Completion {
    pub fn new(kind: CompletionKind, label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), kind, detail: detail.into(), documentation: String::new() }
    }
}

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
        self.items = shortlist::shortlist(std::mem::take(&mut self.items), begun, |item| &item.label);
        is_partial
    }
}

pub fn completions(snapshot: &Snapshot, typed: &HalfTyped) -> Completions {
    let analysis = Analysis::new(snapshot, &typed.source);
    let node = typed.node();
    let holds_word = |span: Span| span.start as usize <= typed.offset && typed.offset < span.end as usize;
    let mut found = Completions::default();
    let mut start = node.name_span().start;
    let begun = typed.source.text().get(start as usize..typed.offset).unwrap_or_default();
    match node.kind() {
        Kind::String => {
            let mentions = analysis.mentions_at(typed.offset + 1);
            let is_part = |target: &Target| matches!(target, Target::Column { clause: Clause::Finder, .. });
            (start, found.items) = match mentions.iter().find(|own| holds_word(own.span) && !is_part(&own.target)) {
                Some(mention) => {
                    (mention.span.start, strings::candidates(&analysis, mention, typed.offset, &mut found.was_narrowed))
                }
                None => (node.span().start + 1, choices::words(&analysis, node).unwrap_or_default()),
            };
        }
        _ if struct_key_of(node).is_some() => {
            let properties = struct_key_of(node).and_then(|call| arguments::written_properties(&analysis, call));
            let is_bare = node.kind() != Kind::Pair;
            start = if is_bare { node.span().start } else { start };
            found.items = properties.filter(|_| is_bare || holds_word(node.name_span())).unwrap_or_default();
        }
        _ if !holds_word(node.name_span()) => return found,
        Kind::Pair => {
            let call = node.parent().and_then(syntax::Node::as_call);
            found.items = call.map(|call| arguments::names(&analysis, call)).unwrap_or_default();
            // The `=` is already there.
            found.items.iter_mut().for_each(|item| item.kind = CompletionKind::Property);
        }
        Kind::Identifier | Kind::Member | Kind::Call => match node.child(syntax::Role::Receiver) {
            Some(receiver) => {
                found.items = code::longer_finders(&analysis, receiver, begun).unwrap_or_default();
                found.items.extend(code::members(&analysis, receiver, begun));
                found.was_narrowed = !begun.is_empty();
            }
            None => {
                let as_argument =
                    node.argument_of().filter(|(_, own, _)| own.is_positional() && node.kind() != Kind::Call);
                found.items.extend(as_argument.into_iter().flat_map(|(call, ..)| arguments::names(&analysis, call)));
                // CFML does not let a positional argument follow a named one.
                let is_name = as_argument.is_some_and(|(call, ..)| call.arguments().any(|own| !own.is_positional()));
                found.takes_any_function = !is_name;
                found.items.extend((!is_name).then(|| code::bare_names(&analysis, node, begun)).into_iter().flatten());
                found.was_narrowed = !is_name && !begun.is_empty();
            }
        },
        _ => {}
    }
    let mut seen = HashSet::new();
    found.items.retain(|item| seen.insert((item.label.to_lowercase(), item.kind as u8)));
    Completions { span: Span::new(start as usize, typed.offset), ..found }
}

/// The call that takes a struct in which this is a key.
fn struct_key_of(node: syntax::Node<'_>) -> Option<syntax::Call<'_>> {
    Some(node.parent().filter(|own| own.kind() == Kind::Struct)?.argument_of()?.0)
}
