//! Definitions, references and symbols.

use std::sync::Arc;

use ide::{
    Symbol, definition,
    outline::{self, Entry, EntryKind},
    references,
};
use semantic::Analysis;
use tower_lsp_server::ls_types::*;
use wheels::{Place, Snapshot};

use crate::{app_file::AppFile, convert, follow, session::Session};

/// An editor asks again as the query grows.
const MOST_SYMBOLS: usize = 256;

pub fn definitions(session: &Session, source: &AppFile, position: Position) -> GotoDefinitionResponse {
    let places = definition::definitions_at(&source.snapshot, &source.file, source.offset(position));
    GotoDefinitionResponse::Array(
        places.iter().filter_map(|place| location(session, &source.snapshot, place)).collect(),
    )
}

pub fn references(session: &Session, source: &AppFile, position: Position, with_declaration: bool) -> Vec<Location> {
    let snapshot = &source.snapshot;
    let Some((_, symbol)) = Symbol::at(&Analysis::new(snapshot, &source.file), source.offset(position)) else {
        return Vec::new();
    };
    let mut places = if with_declaration { definition::declarations(snapshot, &symbol) } else { Vec::new() };
    places.extend(references::references(snapshot, &symbol));
    places.iter().filter_map(|place| location(session, snapshot, place)).collect()
}

pub fn location(session: &Session, snapshot: &Snapshot, place: &Place) -> Option<Location> {
    let file = snapshot.source(&place.path)?;
    let uri = session.state().documents.uri(&snapshot.app().absolute(&place.path))?;
    Some(Location::new(uri, convert::place(&file, place)))
}

pub fn document_symbols(session: &Session, source: &AppFile) -> DocumentSymbolResponse {
    let file = &source.file;
    let entries = outline::of_file(&source.snapshot, file);
    if !session
        .client_can(|can| can.text_document.as_ref()?.document_symbol.as_ref()?.hierarchical_document_symbol_support)
    {
        return DocumentSymbolResponse::Flat(flat(session, &source.snapshot, entries));
    }
    let range = |span| convert::range(file.text(), file.lines(), span);
    let mut top: Vec<DocumentSymbol> = Vec::new();
    for entry in entries {
        #[expect(deprecated, reason = "the field must be given")]
        let symbol = DocumentSymbol {
            name: entry.name,
            detail: Some(entry.detail),
            kind: kind(entry.kind),
            tags: None,
            deprecated: None,
            range: range(entry.extent),
            selection_range: range(entry.place.span),
            children: None,
        };
        let holds = |outer: &DocumentSymbol| outer.range != symbol.range && symbol.range.end <= outer.range.end;
        let mut level = &mut top;
        while level.last().is_some_and(holds) {
            let last = level.len() - 1;
            level = level[last].children.get_or_insert_default();
        }
        level.push(symbol);
    }
    DocumentSymbolResponse::Nested(top)
}

/// `None` if an app's index gave no answer.
pub fn workspace_symbols(session: &Arc<Session>, query: &str) -> Option<WorkspaceSymbolResponse> {
    let mut symbols = Vec::new();
    for app in session.apps() {
        let snapshot = follow::worker(session, &app).snapshot().blocking_recv().ok()?;
        let entries = outline::search(&snapshot, query).into_iter().take(MOST_SYMBOLS).collect();
        symbols.extend(flat(session, &snapshot, entries));
    }
    Some(WorkspaceSymbolResponse::Flat(symbols))
}

fn flat(session: &Session, snapshot: &Snapshot, entries: Vec<Entry>) -> Vec<SymbolInformation> {
    #[expect(deprecated, reason = "the field must be given")]
    let information = |entry: Entry| {
        Some(SymbolInformation {
            location: location(session, snapshot, &entry.place)?,
            name: entry.name,
            kind: kind(entry.kind),
            tags: None,
            deprecated: None,
            container_name: Some(entry.detail),
        })
    };
    entries.into_iter().filter_map(information).collect()
}

fn kind(kind: EntryKind) -> SymbolKind {
    match kind {
        EntryKind::Component => SymbolKind::CLASS,
        EntryKind::Function => SymbolKind::FUNCTION,
        EntryKind::Action | EntryKind::Spec => SymbolKind::METHOD,
        EntryKind::Association => SymbolKind::PROPERTY,
        EntryKind::Column => SymbolKind::FIELD,
        EntryKind::Route => SymbolKind::KEY,
        EntryKind::Table => SymbolKind::STRUCT,
        EntryKind::View => SymbolKind::FILE,
    }
}
