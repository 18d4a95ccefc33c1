//! The editor's open buffers, keyed by path because editors spell the same URI in different ways.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use project::App;
use syntax::LineIndex;
use tower_lsp_server::ls_types::{TextDocumentContentChangeEvent, Uri};

use crate::convert;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    /// Its app and its path there. Looked for when it is opened or saved, and at each edit while there is none.
    pub place: Option<(App, String)>,
    pub text: Arc<str>,
    pub revision: Revision,
    /// Since it was opened or saved. Differing from the disk is not enough: a command may just have changed the file.
    is_edited: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Revision {
    /// The editor's number for it.
    pub version: i32,
    made: Instant,
}

#[derive(Default)]
pub struct Documents(HashMap<PathBuf, Document>);

impl Documents {
    pub fn open(&mut self, uri: Uri, version: i32, text: &str) {
        let Some(path) = convert::path(&uri) else { return };
        let text = text.trim_start_matches('\u{feff}');
        // An editor may restore unsaved edits. It may also decode the file differently, so only ASCII is compared.
        let is_edited = !matches_disk(&path, text, |letter| letter.is_ascii_graphic());
        let (place, revision) = (locate(&path), Revision { version, made: Instant::now() });
        self.0.insert(key(&path), Document { uri, path, place, text: text.into(), revision, is_edited });
    }

    pub fn change(&mut self, uri: &Uri, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(document) = self.get_mut(uri) else { return };
        let mut text = document.text.to_string();
        for change in changes {
            match change.range.map(|range| convert::span(&text, &LineIndex::new(&text), range)) {
                Some(span) => text.replace_range(span.range(), &change.text),
                None => text = change.text,
            }
        }
        (document.text, document.is_edited) = (text.into(), true);
        document.revision = Revision { version, made: Instant::now() };
        document.place = document.place.take().or_else(|| locate(&document.path));
    }

    pub fn saved(&mut self, uri: &Uri) {
        let Some(document) = self.get_mut(uri) else { return };
        (document.is_edited, document.place) = (false, locate(&document.path).or(document.place.take()));
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        // The real path cannot be worked out again once the file's folder is gone.
        let known = self.0.extract_if(|_, document| document.uri == *uri).next();
        known.map(|(_, document)| document).or_else(|| self.0.remove(&key(&convert::path(uri)?)))
    }

    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path).or_else(|| self.0.get(&key(path)))
    }

    pub fn at(&self, uri: &Uri) -> Option<&Document> {
        self.0.values().find(|document| document.uri == *uri).or_else(|| self.get(&convert::path(uri)?))
    }

    /// The one edited last comes first.
    pub fn all(&self) -> Vec<Document> {
        let mut all: Vec<_> = self.0.values().cloned().collect();
        all.sort_by_key(|document| std::cmp::Reverse(document.revision.made));
        all
    }

    /// The editor's own spelling, if the file is open.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.get(path).map(|document| document.uri.clone()).or_else(|| convert::uri(path))
    }

    fn get_mut(&mut self, uri: &Uri) -> Option<&mut Document> {
        let path = convert::path(uri)?;
        let key = if self.0.contains_key(&path) { path } else { key(&path) };
        self.0.get_mut(&key)
    }
}

/// The paths of those that have unsaved edits. It reads each edited file.
pub fn unsaved(documents: Vec<Document>) -> Vec<PathBuf> {
    let edited = documents.into_iter().filter(|document| document.is_edited);
    let unsaved = edited.filter(|document| !matches_disk(&document.path, &document.text, |letter| *letter != '\r'));
    let mut paths: Vec<_> = unsaved.map(|document| document.path).collect();
    paths.sort();
    paths
}

/// Apps know their files by the real path, which may not be the one that the editor took.
fn key(path: &Path) -> PathBuf {
    let real_folder = path.parent().and_then(|folder| project::real_path(folder).ok());
    real_folder.zip(path.file_name()).map_or_else(|| path.into(), |(folder, name)| folder.join(name))
}

fn matches_disk(path: &Path, text: &str, counts: fn(&char) -> bool) -> bool {
    let saved = project::text::read(path).unwrap_or_default();
    saved.trim_end().chars().filter(counts).eq(text.trim_end().chars().filter(counts))
}

/// The nearest app to a file, and the file's path in it.
pub fn locate(file: &Path) -> Option<(App, String)> {
    let app = App::containing(file)?;
    app.relative(file).map(|path| (app, path))
}
