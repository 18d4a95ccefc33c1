//! Renames a route, an action, a template, a column or a model with everything that names it. Every URL stays.

mod action;
mod associations;
mod column;
mod model;
mod route;
#[cfg(test)]
mod schema_tests;
#[cfg(test)]
mod tests;
mod text;
mod view;

use std::{collections::BTreeMap, sync::Arc};

use semantic::{Analysis, Mention, Target};
use syntax::{Call, Span};
use wheels::{ApiFunction, ApiScope, FileKind, Model, Place, Route, Snapshot, Source};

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

const NOT_CHANGED: &str = "it may also mean something else, so it was not changed";

pub fn rename(snapshot: &Snapshot, symbol: &Symbol, new: &str) -> Result<Renaming, RenameError> {
    let mut renaming = Renaming::default();
    match symbol {
        Symbol::Route(old) => route::rename(snapshot, old, new, &mut renaming)?,
        Symbol::Action { controller, action } => action::rename(snapshot, controller, action, new, &mut renaming)?,
        Symbol::File(path) => view::rename(snapshot, path, new, &mut renaming)?,
        Symbol::Column { .. } | Symbol::TableColumn { .. } => column::rename(snapshot, symbol, new, &mut renaming)?,
        Symbol::Model(old) => model::rename(snapshot, old, new, &mut renaming)?,
        _ => return Err(not_renamable()),
    }
    for edits in renaming.edits.values_mut() {
        edits.sort();
        edits.dedup_by(|later, earlier| later == earlier || later.0.start < earlier.0.end);
    }
    if is_in_schema(symbol) {
        renaming.doubts.retain(|(place, _)| snapshot.kind_of(&place.path) != FileKind::Migration);
    } else {
        let moved = renaming.moves.iter().map(|(from, _)| Symbol::File(from.clone())).filter(|file| file != symbol);
        for renamed in std::iter::once(symbol.clone()).chain(moved).collect::<Vec<_>>() {
            renaming.list_unchanged(snapshot, &renamed);
        }
    }
    renaming.doubts.sort_by(|one, other| one.0.cmp(&other.0));
    renaming.doubts.dedup_by(|one, other| one.0 == other.0);
    Ok(renaming)
}

fn is_in_schema(symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Column { .. } | Symbol::TableColumn { .. } | Symbol::Model(_))
}

/// The models that read a table, with the one that its name gives where that has no file.
fn models_on(snapshot: &Snapshot, table: &str) -> Vec<Arc<Model>> {
    let config = snapshot.config();
    let prefix = config.settings.text("tableNamePrefix").unwrap_or_default();
    let by_convention = config.inflector.singularize(table.strip_prefix(prefix).unwrap_or(table));
    let without_file = Some(by_convention).filter(|name| snapshot.model(name).path.is_none());
    let models = snapshot.model_names().into_iter().chain(without_file).map(|name| snapshot.model(&name));
    models.filter(|model| model.table.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(table))).collect()
}

/// What a rename at this offset would rename, with the span and the name that the editor should offer to change.
pub fn renamable_at(
    snapshot: &Snapshot,
    source: &Source,
    offset: usize,
) -> Result<(Symbol, Span, String), RenameError> {
    let analysis = Analysis::new(snapshot, source);
    let (span, mut symbol) = Symbol::at(&analysis, offset).ok_or_else(not_renamable)?;
    let mentions = analysis.mentions_at(offset);
    let is_key = mentions.iter().any(|own| matches!(own.target, Target::RouteKey { .. }));
    // In SQL the name is the column's, and a property that is mapped to it is not meant.
    if let Some(Mention { target: Target::TableColumn { table }, name, .. }) = mentions.first() {
        return Ok((Symbol::TableColumn { table: table.clone(), name: name.clone() }, span, name.clone()));
    }
    // The path in `extends` or `new` also names a model.
    if let Symbol::File(path) = &symbol
        && let FileKind::Model(name) = snapshot.kind_of(path)
        && !name.is_empty()
    {
        symbol = Symbol::Model(name);
    }
    let name = match &symbol {
        Symbol::Route(name) if !is_key => name.clone(),
        Symbol::Column { name, .. } => name.clone(),
        Symbol::Model(name) => name.rsplit('.').next().unwrap_or(name).into(),
        Symbol::Action { .. } => span.of(source.text()).into(),
        Symbol::File(path) => view::name_of(snapshot, path).ok_or_else(not_renamable)?,
        _ => return Err(not_renamable()),
    };
    Ok((symbol, span, name))
}

fn not_renamable() -> RenameError {
    let message = "Only a route's name, an action, a view, a partial, a column or a model can be renamed.";
    RenameError::bad(message, "Put the cursor on one.")
}

fn checked(name: &str) -> Result<&str, RenameError> {
    let refusal = || RenameError::bad(format!("`{name}` is not a name."), "Use a letter, then letters, digits or `_`.");
    project::is_identifier(name).then_some(name).ok_or_else(refusal)
}

/// The file that declares something, which must parse for its places to hold.
fn parsed(snapshot: &Snapshot, path: &str) -> Result<Arc<Source>, RenameError> {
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

    fn is_changed(&self, path: &str, span: Span) -> bool {
        self.edits.get(path).into_iter().flatten().any(|(edited, _)| edited.start < span.end && span.start < edited.end)
    }

    fn doubt_unless_changed(&mut self, source: &Source, span: Span, reason: &'static str) {
        if !self.is_changed(&source.path, span) {
            self.doubt(source, span, reason);
        }
    }

    /// Lists each use of the symbol, sure or possible, that no edit reaches.
    fn list_unchanged(&mut self, snapshot: &Snapshot, symbol: &Symbol) {
        let sure = references::written(snapshot, symbol).into_iter().map(|place| (place, NOT_CHANGED));
        let possible = references::possible(snapshot, symbol).into_iter().map(|own| (own.place, own.reason));
        for (place, reason) in sure.chain(possible) {
            if !self.is_changed(&place.path, place.span) {
                self.doubts.push((place, reason));
            }
        }
    }

    /// Hands every mention in the app to `visit`.
    fn walk(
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
        self.add_arguments(&place.path, call, function, arguments);
        Ok(())
    }

    /// Adds named arguments to a call. CFML then needs names for all of them.
    fn add_arguments(&mut self, path: &str, call: Call, function: &ApiFunction, arguments: &[(&str, String)]) {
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

fn computed_route(route: &Route) -> RenameError {
    let Place { path, line, .. } = &route.origin.place;
    RenameError::conflict(
        format!("The route at {path}:{line} is computed."),
        "Write its arguments out there, or rename by hand.",
    )
}
