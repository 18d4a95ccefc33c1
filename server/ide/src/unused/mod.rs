//! Actions, views, routes, functions and models that nothing in the app uses.
//!
//! `index` finds the few files that could name a thing, and only those are analysed. So the answer for one file is
//! cheap enough to follow each edit.

mod functions;
mod index;
mod models;
mod routes;
mod search;
mod standing;
#[cfg(test)]
mod tests;
mod views;

use std::sync::Arc;

pub use standing::{Unused, UnusedKind};
use wheels::{FileKind, Snapshot};

/// In the order of the files.
pub fn in_app(snapshot: &Snapshot) -> Vec<Unused> {
    let paths = snapshot.files();
    snapshot.preload(&paths);
    paths.iter().flat_map(|path| in_file(snapshot, path).to_vec()).collect()
}

/// What this file declares and nothing uses. Nothing is said of a file that does not parse.
pub fn in_file(snapshot: &Snapshot, path: &str) -> Arc<Vec<Unused>> {
    snapshot.derive(path, |snapshot| {
        let Some(source) = snapshot.source(path).filter(|source| !source.has_errors()) else { return Vec::new() };
        let kind = snapshot.kind_of(path);
        let mut found = match &kind {
            FileKind::Migration | FileKind::Test => return Vec::new(),
            FileKind::View { .. } | FileKind::Partial { .. } => Vec::from_iter(views::unused(snapshot, &source, &kind)),
            FileKind::Model(name) if !name.is_empty() => Vec::from_iter(models::unused(snapshot, &source, name)),
            FileKind::Routes => routes::unused(snapshot, &source),
            _ => Vec::new(),
        };
        found.extend(functions::unused(snapshot, &source, &kind));
        found
    })
}
