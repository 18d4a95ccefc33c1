//! The symbols of one file, and those of the whole app.

use syntax::Span;
use wheels::{FileKind, Place, Snapshot, Source, specs};

use crate::{definition::top_of, describe, signature::Signature, symbol::is_action};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    Component,
    Function,
    Action,
    Association,
    Column,
    Route,
    Table,
    View,
    Spec,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub detail: String,
    pub kind: EntryKind,
    /// The name.
    pub place: Place,
    /// All of it. Entries nest as these do.
    pub extent: Span,
}

impl Entry {
    fn new(kind: EntryKind, name: impl Into<String>, detail: impl Into<String>, place: &Place) -> Self {
        Self { name: name.into(), detail: detail.into(), kind, place: place.clone(), extent: place.span }
    }
}

/// Outer entries come before those inside them. A file that is broken mid-edit keeps its last outline.
pub fn of_file(snapshot: &Snapshot, source: &Source) -> Vec<Entry> {
    let kind = snapshot.kind_of(&source.path);
    let mut entries = functions(snapshot, source, &kind);
    match &kind {
        FileKind::Model(name) if !name.is_empty() => entries.extend(of_model(snapshot, name)),
        FileKind::Migration => entries.extend(of_schema(snapshot)),
        FileKind::Test => entries.extend(specs::items(source).into_iter().filter_map(|item| {
            let extent = source.node_at(item.name_span.start as usize).as_call()?.span();
            Some(Entry { extent, ..Entry::new(EntryKind::Spec, item.title, "", &source.place(item.name_span)) })
        })),
        _ => entries.extend(of_routes(snapshot)),
    }
    entries.retain(|entry| entry.place.path == source.path && !entry.name.trim().is_empty());
    entries.sort_by_key(|entry| (entry.extent.start, std::cmp::Reverse(entry.extent.end)));
    entries
}

/// The entries whose name has the query's letters in order, the closest first.
pub fn search(snapshot: &Snapshot, query: &str) -> Vec<Entry> {
    let mut entries = of_routes(snapshot);
    entries.extend(of_schema(snapshot));
    for source in snapshot.sources(&snapshot.files()) {
        let (kind, top) = (snapshot.kind_of(&source.path), top_of(&source.path));
        match &kind {
            FileKind::Model(name) if !name.is_empty() => {
                entries.push(Entry::new(EntryKind::Component, name, "model", &top));
                entries.extend(of_model(snapshot, name).into_iter().filter(|own| own.place.path == source.path));
            }
            FileKind::Controller(name) if !name.is_empty() => {
                entries.push(Entry::new(EntryKind::Component, name, "controller", &top))
            }
            FileKind::View { .. } | FileKind::Partial { .. } | FileKind::Layout { .. } => {
                entries.push(Entry::new(
                    EntryKind::View,
                    &source.path[snapshot.config().views.len() + 1..],
                    "view",
                    &top,
                ));
            }
            FileKind::Migration | FileKind::Test => continue,
            _ => {}
        }
        entries.extend(functions(snapshot, &source, &kind).into_iter().map(|entry| match (&kind, entry.kind) {
            (FileKind::Controller(name), EntryKind::Action) => {
                Entry { name: format!("{name}#{}", entry.name), ..entry }
            }
            _ => entry,
        }));
    }
    let query = query.to_lowercase();
    entries.retain(|entry| {
        let name = entry.name.to_lowercase();
        let mut letters = name.chars();
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    });
    entries.sort_by_cached_key(|entry| (!entry.name.to_lowercase().contains(&query), entry.name.len()));
    entries
}

fn functions(snapshot: &Snapshot, source: &Source, kind: &FileKind) -> Vec<Entry> {
    let entry = |function: syntax::Function| {
        let is_action = matches!(kind, FileKind::Controller(name) if is_action(snapshot, name, function.name()));
        let kind = if is_action { EntryKind::Action } else { EntryKind::Function };
        let (detail, place) = (Signature::of_function(function).label(), source.place(function.name_span()));
        Entry { extent: function.span(), ..Entry::new(kind, function.name(), detail, &place) }
    };
    source.functions().map(entry).collect()
}

fn of_model(snapshot: &Snapshot, name: &str) -> Vec<Entry> {
    let model = snapshot.model(name);
    let associations = model.associations.iter().map(|own| (EntryKind::Association, &own.name, own.kind.name()));
    let scopes = model.scopes.iter().map(|own| (EntryKind::Function, &own.name, "scope"));
    associations.chain(scopes).map(|(kind, name, detail)| Entry::new(kind, &name.text, detail, &name.place)).collect()
}

fn of_schema(snapshot: &Snapshot) -> Vec<Entry> {
    let mut entries = Vec::new();
    for table in &snapshot.schema().tables {
        entries.push(Entry::new(EntryKind::Table, &table.name, "table", &table.place));
        entries.extend(table.columns.iter().map(|own| {
            Entry::new(
                EntryKind::Column,
                format!("{}.{}", table.name, own.name),
                describe::column_type(own),
                &own.place,
            )
        }));
    }
    entries
}

fn of_routes(snapshot: &Snapshot) -> Vec<Entry> {
    let routes = snapshot.routes();
    let mut entries: Vec<Entry> = Vec::new();
    for route in describe::without_format_twins(routes.all.iter()) {
        let name = if route.name.is_empty() { &route.pattern } else { &route.name };
        entries.push(Entry::new(EntryKind::Route, name, describe::route(route), &route.origin.place));
    }
    entries.dedup_by(|one, other| (&one.name, &one.place) == (&other.name, &other.place));
    entries
}
