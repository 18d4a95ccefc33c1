//! The diagnostics that the editor holds.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use project::App;
use tower_lsp_server::ls_types::{Diagnostic, Uri};

use crate::documents::Revision;

/// What the editor was last told of each file, by app.
#[derive(Default)]
pub struct Published {
    open: HashMap<App, BTreeMap<PathBuf, FileDiagnostics>>,
    /// From the latest check of the whole app. They count for a file that is not open.
    closed: HashMap<App, BTreeMap<PathBuf, Vec<Diagnostic>>>,
    /// Of each file that the editor holds diagnostics for.
    uris: HashMap<PathBuf, Uri>,
}

#[derive(PartialEq)]
pub struct FileDiagnostics {
    /// Of the document that was checked.
    pub revision: Option<Revision>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Published {
    /// Whether it differs from what was published before.
    pub fn replace(&mut self, app: &App, path: &Path, published: FileDiagnostics) -> bool {
        let files = self.open.entry(app.clone()).or_default();
        let differs = files.get(path) != Some(&published);
        files.insert(path.into(), published);
        differs
    }

    /// Returns the files that were dropped.
    pub fn keep_only(&mut self, app: &App, paths: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let files = self.open.entry(app.clone()).or_default();
        files.extract_if(.., |path, _| !paths.contains(path)).map(|(path, _)| path).collect()
    }

    /// Returns the files of which the editor must be told.
    pub fn replace_closed(&mut self, app: &App, new: BTreeMap<PathBuf, Vec<Diagnostic>>) -> BTreeSet<PathBuf> {
        let old = self.closed.remove(app).unwrap_or_default();
        let differs = |path: &&PathBuf| old.get(*path) != new.get(*path) && self.of_open(path).is_none();
        let changed = old.keys().chain(new.keys()).filter(differs).cloned().collect();
        self.closed.insert(app.clone(), new);
        changed
    }

    /// With the version of the document that they are for.
    pub fn of(&self, path: &Path) -> (Vec<Diagnostic>, Option<i32>) {
        match self.of_open(path) {
            Some(open) => (open.diagnostics.clone(), open.revision.map(|revision| revision.version)),
            None => (self.closed.values().find_map(|files| files.get(path)).cloned().unwrap_or_default(), None),
        }
    }

    /// Notes where the file's diagnostics go. Returns another spelling of `uri`, under which the editor holds some.
    pub fn note_uri(&mut self, path: &Path, uri: &Uri, is_clear: bool) -> Option<Uri> {
        let former = if is_clear { self.uris.remove(path) } else { self.uris.insert(path.into(), uri.clone()) };
        former.filter(|former| former.as_str() != uri.as_str())
    }

    fn of_open(&self, path: &Path) -> Option<&FileDiagnostics> {
        self.open.values().find_map(|files| files.get(path))
    }
}
