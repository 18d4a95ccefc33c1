//! The edits and doubts that a rename collects.

use std::collections::BTreeMap;

use semantic::{Analysis, Mention};
use syntax::{Call, Span};
use wheels::{ApiFunction, ApiScope, Place, Route, Snapshot, Source};

use super::error::{RenameError, computed_route, parsed};
use crate::{Symbol, references};

/// Spans are those of the files as they are now, unsaved edits included, and paths those before any move.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Renaming {
    pub edits: BTreeMap<String, Vec<(Span, String)>>,
    pub moves: Vec<(String, String)>,
    /// Places that the user has to look at, each with the reason.
    pub doubts: Vec<(Place, &'static str)>,
    /// What a new migration has to do.
    pub schema_change: Option<SchemaChange>,
    /// What else the user should know, in whole sentences.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum SchemaChange {
    Column {
        table: String,
        old: String,
        new: String,
    },
    Model {
        old: String,
        new: String,
        /// The table's old and new name, if it follows the model's.
        table: Option<(String, String)>,
        /// The tables and columns whose rows hold the model's name.
        type_columns: Vec<(String, String)>,
    },
}

const NOT_CHANGED: &str = "it may also mean something else, so it was not changed";

impl Renaming {
    pub(super) fn edit(&mut self, path: &str, span: Span, text: impl Into<String>) {
        self.edits.entry(path.into()).or_default().push((span, text.into()));
    }

    pub(super) fn doubt(&mut self, source: &Source, span: Span, reason: &'static str) {
        self.doubts.push((source.place(span), reason));
    }

    pub(super) fn is_changed(&self, path: &str, span: Span) -> bool {
        self.edits.get(path).into_iter().flatten().any(|(edited, _)| edited.start < span.end && span.start < edited.end)
    }

    pub(super) fn doubt_unless_changed(&mut self, source: &Source, span: Span, reason: &'static str) {
        if !self.is_changed(&source.path, span) {
            self.doubt(source, span, reason);
        }
    }

    /// Lists each use of the symbol, sure or possible, that no edit reaches.
    pub(super) fn list_unchanged(&mut self, snapshot: &Snapshot, symbol: &Symbol) {
        let sure = references::written(snapshot, symbol).into_iter().map(|place| (place, NOT_CHANGED));
        let possible = references::possible(snapshot, symbol).into_iter().map(|own| (own.place, own.reason));
        for (place, reason) in sure.chain(possible) {
            if !self.is_changed(&place.path, place.span) {
                self.doubts.push((place, reason));
            }
        }
    }

    /// Hands every mention in the app to `visit`.
    pub(super) fn walk(
        &mut self,
        snapshot: &Snapshot,
        mut visit: impl FnMut(&mut Self, &Analysis, &Mention) -> Result<(), RenameError>,
    ) -> Result<(), RenameError> {
        for source in snapshot.sources(&snapshot.files()) {
            let analysis = Analysis::new(snapshot, &source);
            for mention in analysis.mentions() {
                visit(self, &analysis, &mention)?;
            }
        }
        Ok(())
    }

    /// Adds named arguments to the mapper call that declares a route.
    pub(super) fn add_to_route(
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
        self.add_arguments(&place.path, call, function, arguments);
        Ok(())
    }

    /// Adds named arguments to a call. CFML then needs names for all of them.
    pub(super) fn add_arguments(
        &mut self,
        path: &str,
        call: Call,
        function: &ApiFunction,
        arguments: &[(&str, String)],
    ) {
        for (argument, parameter) in call.arguments().zip(&function.parameters).filter(|(own, _)| own.is_positional()) {
            let start = argument.span().start as usize;
            self.edit(path, Span::new(start, start), format!("{}=", parameter.name));
        }
        let last = call.arguments().last().map(|argument| argument.span().end);
        let list: Vec<_> =
            arguments.iter().map(|(name, value)| format!("{name}=\"{}\"", value.replace('#', "##"))).collect();
        let end = last.unwrap_or(call.span().end - 1) as usize;
        self.edit(path, Span::new(end, end), format!("{}{}", if last.is_some() { ", " } else { "" }, list.join(", ")));
    }
}
