use std::collections::HashSet;

use lucee::Entry;
use syntax::{Node, Pair, Role, Span};

use super::{BuiltIns, given, label, markdown, parameters, tag_name_at};
use crate::{
    completion::{Completion, CompletionKind, Completions, fits},
    cursor::{Cursor, Spot},
};

impl BuiltIns<'_> {
    /// Adds to what the app and Wheels offer, after it.
    pub fn complete(self, cursor: Cursor, found: &mut Completions) {
        let Some((start, mut items)) = self.candidates(cursor, found.takes_any_function) else { return };
        let mut known: HashSet<_> =
            found.items.iter().map(|item| (item.label.to_lowercase(), item.kind as u8)).collect();
        items.retain(|item| known.insert((item.label.to_lowercase(), item.kind as u8)));
        if found.items.is_empty() {
            found.span = Span::new(start as usize, cursor.offset);
        }
        found.items.extend(items);
    }

    /// With the start of what they replace.
    fn candidates(self, cursor: Cursor, takes_any_function: bool) -> Option<(u32, Vec<Completion>)> {
        if let Some(name) = tag_name_at(cursor.source, cursor.offset) {
            let begun = cursor.source.text()[name.start as usize..cursor.offset].to_ascii_lowercase();
            let tags = self.0.tags().iter().map(Entry::Tag);
            return (begun.starts_with("cf") || "cf".starts_with(&begun)).then(|| (name.start, entries(tags)));
        }
        let start = cursor.begun().start;
        let mut items = match cursor.spot()? {
            Spot::String(string) => return self.values(string),
            Spot::Key { holder, has_value: true } => self.names(holder, cursor, CompletionKind::Property),
            Spot::Key { holder, has_value: false } => self.names(holder, cursor, CompletionKind::Argument),
            Spot::Name { argument_of: Some(call), .. } => self.names(call.node(), cursor, CompletionKind::Argument),
            Spot::Name { .. } | Spot::Member { .. } => Vec::new(),
        };
        if takes_any_function {
            let begun = &cursor.source.text()[start as usize..cursor.offset];
            let fitting = self.0.callable_functions().filter(|function| fits(function.spelling(), begun));
            items.extend(entries(fitting.map(Entry::Function)));
        }
        Some((start, items))
    }

    /// The words that an argument or an attribute takes.
    fn values(self, string: Node) -> Option<(u32, Vec<Completion>)> {
        let text = string.as_str().filter(|text| text.is_literal() && string.role() == Role::Value)?;
        let (_, parameter) = self.parameter(string.parent()?)?;
        let booleans = ["true", "false"].into_iter().filter(|_| parameter.type_name.eq_ignore_ascii_case("boolean"));
        let values =
            parameter.values().chain(booleans).map(|value| Completion::new(CompletionKind::Setting, value, ""));
        Some((text.content_span().start, values.collect()))
    }

    /// The arguments or attributes that `holder` can still take.
    fn names(self, holder: Node, cursor: Cursor, kind: CompletionKind) -> Vec<Completion> {
        let declared = self.entry(holder).map(parameters).unwrap_or_default().into_iter();
        let is_finished = |pair: &Pair| pair.name_span().is_none_or(|name| !name.touches(cursor.offset));
        let written: Vec<_> = given(holder).filter(is_finished).filter_map(|pair| pair.name()).collect();
        let open =
            declared.filter(|(name, own)| own.is_current() && !written.iter().any(|it| own.answers_to(name, it)));
        let item = |(name, own): (&str, &lucee::Parameter)| Completion {
            documentation: markdown(own.description.as_deref()),
            ..Completion::new(kind, name, label(name, own))
        };
        open.map(item).collect()
    }
}

fn entries<'r>(all: impl Iterator<Item = Entry<'r>>) -> Vec<Completion> {
    let item = |entry: Entry| Completion {
        documentation: markdown(entry.description().and_then(|description| description.lines().next())),
        ..Completion::new(CompletionKind::Function, entry.title(), entry.usage())
    };
    all.filter(|entry| !entry.is_deprecated()).map(item).collect()
}
