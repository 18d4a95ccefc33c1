//! The editor's open buffers, keyed by path because editors spell the same URI in different ways.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use syntax::LineIndex;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, Uri};

use crate::convert;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: Arc<str>,
    /// Since it was opened or saved. Differing from the disk is not enough: a command may just have changed the file.
    is_edited: bool,
}

#[derive(Default)]
pub struct Documents(HashMap<PathBuf, Document>);

impl Documents {
    pub fn open(&mut self, uri: Uri, text: &str) {
        let Some(path) = convert::path(&uri) else { return };
        let text = text.trim_start_matches('\u{feff}');
        // An editor may restore unsaved edits. It may also decode the file differently, so only ASCII is compared.
        let is_edited = !matches_disk(&path, text, |letter| letter.is_ascii_graphic());
        self.0.insert(key(&path), Document { uri, path, text: text.into(), is_edited });
    }

    pub fn change(&mut self, uri: &Uri, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(document) = self.get_mut(uri) else { return };
        let mut text = document.text.to_string();
        for change in changes {
            match change.range.map(|range| convert::span(&text, &LineIndex::new(&text), range)) {
                Some(span) => text.replace_range(span.range(), &change.text),
                None => text = change.text,
            }
        }
        (document.text, document.is_edited) = (text.into(), true);
    }

    pub fn saved(&mut self, uri: &Uri) {
        self.get_mut(uri).into_iter().for_each(|document| document.is_edited = false);
    }

    pub fn close(&mut self, uri: &Uri) {
        convert::path(uri).and_then(|path| self.0.remove(&key(&path)));
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(&key(path))
    }

    pub fn all(&self) -> Vec<Document> {
        self.0.values().cloned().collect()
    }

    /// The editor's own spelling, if the file is open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.get(path).map(|document| document.uri.clone()).or_else(|| convert::uri(path))
    }

    pub fn unsaved(&self) -> Vec<PathBuf> {
        let edited = self.0.values().filter(|document| document.is_edited);
        let unsaved = edited.filter(|document| !matches_disk(&document.path, &document.text, |letter| *letter != '\r'));
        let mut paths: Vec<_> = unsaved.map(|document| document.path.clone()).collect();
        paths.sort();
        paths
    }

    fn get_mut(&mut self, uri: &Uri) -> Option<&mut Document> {
        self.0.get_mut(&key(&convert::path(uri)?))
    }
}

/// Apps know their files by the real path, which may not be the one that the editor took.
fn key(path: &Path) -> PathBuf {
    let real_folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    real_folder.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

fn matches_disk(path: &Path, text: &str, counts: fn(&char) -> bool) -> bool {
    let saved = project::text::read(path).unwrap_or_default();
    saved.trim_end().chars().filter(counts).eq(text.trim_end().chars().filter(counts))
}
