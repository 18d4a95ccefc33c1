use std::collections::HashSet;

use lucee::Entry;
use syntax::{Kind, Node, Role, Span};

use super::{BuiltIns, given, label, markdown, parameters, tag_name_at, unfinished_tag};
use crate::{
    HalfTyped,
    completion::{Completion, CompletionKind, Completions, fits},
};

impl BuiltIns<'_> {
    /// Adds to what the app and Wheels offer, after it.
    pub fn complete(self, typed: &HalfTyped, found: &mut Completions) {
        let Some((start, mut items)) = self.candidates(typed, found.takes_any_function) else { return };
        let mut known: HashSet<_> =
            found.items.iter().map(|item| (item.label.to_lowercase(), item.kind as u8)).collect();
        items.retain(|item| known.insert((item.label.to_lowercase(), item.kind as u8)));
        if found.items.is_empty() {
            found.span = Span::new(start as usize, typed.offset);
        }
        found.items.extend(items);
    }

    /// With the start of what they replace.
    fn candidates(self, typed: &HalfTyped, takes_any_function: bool) -> Option<(u32, Vec<Completion>)> {
        if let Some(name) = tag_name_at(&typed.source, typed.offset) {
            let begun = typed.source.text()[name.start as usize..typed.offset].to_ascii_lowercase();
            let tags = self.0.tags().iter().map(Entry::Tag);
            return (begun.starts_with("cf") || "cf".starts_with(&begun)).then(|| (name.start, entries(tags)));
        }
        let alone = unfinished_tag(typed);
        let node = alone.as_ref().unwrap_or(typed).node();
        if let Some(text) = node.as_str().filter(|text| text.is_literal() && node.role() == Role::Value) {
            let (_, parameter) = self.parameter(node.parent()?)?;
            let booleans =
                ["true", "false"].into_iter().filter(|_| parameter.type_name.eq_ignore_ascii_case("boolean"));
            let values =
                parameter.values().chain(booleans).map(|value| Completion::new(CompletionKind::Setting, value, ""));
            return Some((text.content_span().start, values.collect()));
        }
        let start = Some(node.name_span()).filter(|span| span.range().contains(&typed.offset))?.start;
        let mut items = match node.kind() {
            Kind::Pair => {
                let has_equals = node.text()[node.name().len()..].trim_start().starts_with('=');
                self.names(node.parent()?, if has_equals { CompletionKind::Property } else { CompletionKind::Argument })
            }
            Kind::Identifier if node.role() == Role::Argument => self.names(node.parent()?, CompletionKind::Argument),
            // In `cfhttp(url=a, me)` the last word reads as the value of an attribute that is not written.
            Kind::Identifier => {
                let tag = node.parent().filter(|pair| pair.kind() == Kind::Pair && pair.name_span().is_empty());
                let tag = tag.and_then(Node::parent).filter(|tag| tag.name_span().start > tag.span().start);
                tag.and_then(Node::as_tag).map(|tag| self.names(*tag, CompletionKind::Argument)).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        if takes_any_function {
            let begun = &typed.source.text()[start as usize..typed.offset];
            let fitting = self.0.callable_functions().filter(|function| fits(function.spelling(), begun));
            items.extend(entries(fitting.map(Entry::Function)));
        }
        Some((start, items))
    }

    /// The arguments or attributes that `holder` can still take.
    fn names(self, holder: Node, kind: CompletionKind) -> Vec<Completion> {
        let declared = self.entry(holder).map(parameters).unwrap_or_default().into_iter();
        let written: Vec<_> = given(holder).filter_map(|pair| pair.name()).collect();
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
