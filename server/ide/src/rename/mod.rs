//! Renames a route, an action, a template, a column or a model with everything that names it. Every URL stays.

mod action;
mod associations;
mod column;
mod error;
mod model;
mod renaming;
mod route;
#[cfg(test)]
mod schema_tests;
#[cfg(test)]
mod tests;
mod text;
mod view;

pub use error::RenameError;
use error::not_renamable;
pub use renaming::{Renaming, SchemaChange};
use semantic::{Analysis, Mention, Target};
use syntax::Span;
use wheels::{FileKind, Snapshot, Source};

use crate::Symbol;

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
