//! The diagnostics that the editor holds.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use project::App;
use tower_lsp_server::ls_types::Diagnostic;

use crate::documents::Revision;

/// What the editor was last told of each file, by app.
#[derive(Default)]
pub struct Published(HashMap<App, BTreeMap<PathBuf, FileDiagnostics>>);

#[derive(PartialEq)]
pub struct FileDiagnostics {
    /// Of the document that was checked.
    pub revision: Option<Revision>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Published {
    /// Whether it differs from what was published before.
    pub fn replace(&mut self, app: &App, path: &Path, published: FileDiagnostics) -> bool {
        let files = self.0.entry(app.clone()).or_default();
        let differs = files.get(path) != Some(&published);
        files.insert(path.into(), published);
        differs
    }

    /// Returns the files that were dropped.
    pub fn keep_only(&mut self, app: &App, paths: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let files = self.0.entry(app.clone()).or_default();
        files.extract_if(.., |path, _| !paths.contains(path)).map(|(path, _)| path).collect()
    }

    pub fn of(&self, path: &Path) -> Option<&FileDiagnostics> {
        self.0.values().find_map(|files| files.get(path))
    }
}

/// What the latest run of each command reported, by file.
#[derive(Default)]
pub struct Failures(BTreeMap<PathBuf, Vec<(&'static str, Diagnostic)>>);

impl Failures {
    /// Replaces the earlier failures of `command` in `app`, and returns the files that are affected.
    pub fn replace(&mut self, app: &App, command: &'static str, new: Vec<(PathBuf, Diagnostic)>) -> BTreeSet<PathBuf> {
        let mut affected = BTreeSet::new();
        for (path, failures) in self.0.iter_mut().filter(|(path, _)| path.starts_with(app.root())) {
            if failures.extract_if(.., |(source, _)| *source == command).count() > 0 {
                affected.insert(path.clone());
            }
        }
        for (path, diagnostic) in new {
            self.0.entry(path.clone()).or_default().push((command, diagnostic));
            affected.insert(path);
        }
        affected
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether the file had any.
    pub fn forget(&mut self, path: &Path) -> bool {
        self.0.remove(path).is_some_and(|failures| !failures.is_empty())
    }

    pub fn of(&self, path: &Path) -> Vec<Diagnostic> {
        self.0.get(path).into_iter().flatten().map(|(_, diagnostic)| diagnostic.clone()).collect()
    }
}
