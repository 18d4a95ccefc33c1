//! Renames a route, an action or a template with everything that names it, and leaves every URL as it is.

mod action;
mod route;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeMap;

use semantic::{Analysis, Mention};
use syntax::{Call, Kind, Node, Span};
use wheels::{ApiScope, Place, Route, Snapshot, Source};

use crate::Symbol;

/// Spans are those of the files as they are now, unsaved edits included, and paths those before any move.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Renaming {
    pub edits: BTreeMap<String, Vec<(Span, String)>>,
    pub moves: Vec<(String, String)>,
    /// Places that the user has to look at, each with the reason.
    pub doubts: Vec<(Place, &'static str)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct RenameError {
    pub message: String,
    pub hint: String,
    /// Whether the request is sound, and the app stands in its way.
    pub is_conflict: bool,
}

impl RenameError {
    fn bad(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { message: message.into(), hint: hint.into(), is_conflict: false }
    }

    fn conflict(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { is_conflict: true, ..Self::bad(message, hint) }
    }
}

const COMPUTED: &str = "the name is computed";

pub fn rename(snapshot: &Snapshot, symbol: &Symbol, new: &str) -> Result<Renaming, RenameError> {
    let mut renaming = Renaming::default();
    match symbol {
        Symbol::Route(old) => route::rename(snapshot, old, new, &mut renaming)?,
        Symbol::Action { controller, action } => action::rename(snapshot, controller, action, new, &mut renaming)?,
        Symbol::File(path) => view::rename(snapshot, path, new, &mut renaming)?,
        _ => return Err(not_renamable()),
    }
    for edits in renaming.edits.values_mut() {
        edits.sort();
        edits.dedup();
    }
    renaming.doubts.sort();
    renaming.doubts.dedup_by(|one, other| {
        (&one.0.path, one.0.line, one.1) == (&other.0.path, other.0.line, other.1) || one.0 == other.0
    });
    Ok(renaming)
}

/// What a rename at this offset would rename, with the span and the name that the editor should offer to change.
pub fn renamable_at(
    snapshot: &Snapshot,
    source: &Source,
    offset: usize,
) -> Result<(Symbol, Span, String), RenameError> {
    let analysis = Analysis::new(snapshot, source);
    let (span, symbol) = Symbol::at(&analysis, offset).ok_or_else(not_renamable)?;
    let is_key = analysis.mentions_at(offset).iter().any(|own| matches!(own.target, semantic::Target::RouteKey { .. }));
    let name = match &symbol {
        Symbol::Route(name) if !is_key => name.clone(),
        Symbol::Action { .. } => span.of(source.text()).into(),
        Symbol::File(path) => view::name_of(snapshot, path).ok_or_else(not_renamable)?,
        _ => return Err(not_renamable()),
    };
    Ok((symbol, span, name))
}

fn not_renamable() -> RenameError {
    RenameError::bad("Only a route's name, an action, a view or a partial can be renamed.", "Put the cursor on one.")
}

fn checked(name: &str) -> Result<&str, RenameError> {
    let refusal = || RenameError::bad(format!("`{name}` is not a name."), "Use a letter, then letters, digits or `_`.");
    project::is_identifier(name).then_some(name).ok_or_else(refusal)
}

/// The file that declares something, which must parse for its places to hold.
fn parsed(snapshot: &Snapshot, path: &str) -> Result<std::sync::Arc<Source>, RenameError> {
    let refusal = || RenameError::conflict(format!("{path} does not parse."), "Finish the edit there, and try again.");
    snapshot.source(path).filter(|source| !source.has_errors()).ok_or_else(refusal)
}

impl Renaming {
    fn edit(&mut self, path: &str, span: Span, text: impl Into<String>) {
        self.edits.entry(path.into()).or_default().push((span, text.into()));
    }

    fn doubt(&mut self, source: &Source, span: Span, reason: &'static str) {
        self.doubts.push((source.place(span), reason));
    }

    /// Hands every mention in the app to `visit`, and doubts what else may be `old`: the name in a file that does not
    /// parse, or in a plain string beside the word `kind`, as in `params.action == "show"`.
    fn walk(
        &mut self,
        snapshot: &Snapshot,
        (kind, old): (&str, &str),
        mut visit: impl FnMut(&mut Self, &Analysis, &Mention) -> Result<(), RenameError>,
    ) -> Result<(), RenameError> {
        for source in snapshot.sources(&snapshot.files()) {
            let analysis = Analysis::new(snapshot, &source);
            let mentions = analysis.mentions();
            mentions.iter().try_for_each(|mention| visit(self, &analysis, mention))?;
            let is_known = |span: Span| mentions.iter().any(|own| !own.computed && own.span.contains(span));
            if source.has_errors() {
                let text = source.text().to_ascii_lowercase();
                let found = text
                    .match_indices(&old.to_ascii_lowercase())
                    .map(|(at, _)| Span::new(at, at + old.len()))
                    .collect::<Vec<_>>();
                let unknown =
                    found.into_iter().find(|span| !is_known(*span)).or(source.skipped().map(|_| Span::default()));
                unknown.into_iter().for_each(|span| self.doubt(&source, span, "the file does not parse"));
            }
            for string in source.root().descendants().filter_map(Node::as_str).filter(|own| own.is_literal()) {
                let spans = string.list_items().into_iter().filter(|(item, _)| item.eq_ignore_ascii_case(old));
                for (_, span) in spans.filter(|(_, span)| !is_known(*span) && is_beside(string.node(), kind)) {
                    self.doubt(&source, span, "the name stands in a plain string");
                }
            }
        }
        Ok(())
    }

    /// Adds named arguments to the mapper call that declares a route. CFML then needs names for all of them.
    fn add_to_route(
        &mut self,
        snapshot: &Snapshot,
        route: &Route,
        arguments: &[(&str, String)],
    ) -> Result<(), RenameError> {
        let place = &route.origin.place;
        let (source, api) = (parsed(snapshot, &place.path)?, snapshot.api());
        let unwritten = || computed_route(route);
        let call: Call = source.calls().find(|call| call.name_span() == place.span).ok_or_else(unwritten)?;
        let function = api.function(&[ApiScope::Mapper], call.name()).ok_or_else(unwritten)?;
        for (argument, parameter) in call.arguments().zip(&function.parameters).filter(|(own, _)| own.is_positional()) {
            let start = argument.span().start as usize;
            self.edit(&place.path, Span::new(start, start), format!("{}=", parameter.name));
        }
        let last = call.arguments().last().map(|argument| argument.span().end);
        let list: Vec<_> =
            arguments.iter().map(|(name, value)| format!("{name}=\"{}\"", value.replace('#', "##"))).collect();
        let end = last.unwrap_or(call.span().end - 1) as usize;
        self.edit(
            &place.path,
            Span::new(end, end),
            format!("{}{}", if last.is_some() { ", " } else { "" }, list.join(", ")),
        );
        Ok(())
    }
}

fn computed_route(route: &Route) -> RenameError {
    let Place { path, line, .. } = &route.origin.place;
    RenameError::conflict(
        format!("The route at {path}:{line} is computed."),
        "Write its arguments out there, or rename by hand.",
    )
}

/// Whether the expression that holds a string, or the `switch` of its case, has this word in it.
fn is_beside(string: Node, word: &str) -> bool {
    let holder = string.ancestors().find(|node| node.kind() != Kind::Array);
    let switch = || string.ancestors().take(4).find(|node| node.kind() == Kind::Switch)?.children().next();
    let is_case = string.ancestors().take(2).any(|node| node.kind() == Kind::Case);
    let texts = holder
        .filter(|_| !is_case)
        .or_else(switch)
        .into_iter()
        .flat_map(|node| std::iter::once(node).chain(node.descendants()));
    texts.take(32).any(|node| node.name().to_ascii_lowercase().contains(word))
}
