//! The app in memory, with the fixes that are kept and those that are being tried.

use std::collections::{BTreeMap, BTreeSet};

use project::{
    App, WheelsVersion,
    plan::{Plan, PlanError},
    text::{TextEdit, TextFile},
};
use rules::{Checker, Finding};
use wheels::{Index, Snapshot, Source};

use crate::{Result, check::crash::refuse_crashes};

/// By path.
pub type Findings = BTreeMap<String, Vec<Finding>>;

pub struct Draft {
    index: Index,
    upgrade_to: Option<WheelsVersion>,
    /// Each file that a fix was tried on, as it is on disk.
    originals: BTreeMap<String, TextFile>,
    /// Those that kept fixes have changed.
    mended: BTreeMap<String, TextFile>,
    /// The edits on trial, each file's in order.
    tried: BTreeMap<String, Vec<TextEdit>>,
}

impl Draft {
    /// Commands work on the disk, so an editor's unsaved text is no part of it.
    pub fn new(app: &App, upgrade_to: Option<WheelsVersion>) -> Self {
        let (originals, mended, tried) = Default::default();
        Self { index: Index::new(app.clone()), upgrade_to, originals, mended, tried }
    }

    pub fn snapshot(&self) -> Snapshot {
        self.index.snapshot()
    }

    pub fn checker<'a>(&self, snapshot: &'a Snapshot) -> Result<Checker<'a>> {
        Ok(match self.upgrade_to {
            Some(version) => Checker::for_upgrade(snapshot, version)?,
            None => Checker::without_baseline(snapshot)?,
        })
    }

    pub(super) fn is_upgrade(&self) -> bool {
        self.upgrade_to.is_some()
    }

    pub fn mended(&self) -> &BTreeMap<String, TextFile> {
        &self.mended
    }

    /// Those of these files, or of the whole app.
    pub(super) fn findings(&self, scope: Option<&BTreeSet<String>>) -> Result<Findings> {
        let snapshot = self.snapshot();
        let checker = self.checker(&snapshot)?;
        let paths = scope.map_or_else(|| checker.paths(), |scope| scope.iter().cloned().collect());
        let files = refuse_crashes(checker.files(&paths))?;
        Ok(files.into_iter().map(|file| (file.source.path.to_string(), file.findings)).collect())
    }

    pub(super) fn edits_on_trial(&self, path: &str) -> &[TextEdit] {
        self.tried.get(path).map_or(&[], Vec::as_slice)
    }

    /// Puts these fixes in the place of the last trial's.
    pub(super) fn try_out(&mut self, fixes: &[&Finding]) -> Result<()> {
        let mut edits = BTreeMap::<String, Vec<TextEdit>>::new();
        for finding in fixes {
            self.read(finding.fixed_source())?;
            let own = finding.fix.iter().flat_map(|fix| fix.edits.iter().cloned());
            edits.entry(finding.fixed_source().path.to_string()).or_default().extend(own);
        }
        edits.values_mut().for_each(|edits| edits.sort_by_key(|edit| edit.range.start));
        let earlier = std::mem::replace(&mut self.tried, edits);
        for path in earlier.keys().filter(|path| !self.tried.contains_key(*path)) {
            let file = self.mended.get(path).unwrap_or(&self.originals[path]);
            self.index.set_buffer(path, file.text());
        }
        for path in self.tried.keys().filter(|path| earlier.get(*path) != self.tried.get(*path)) {
            let file = self.on_trial(path);
            self.index.set_buffer(path, file.text());
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, fixes: &[&Finding]) -> Result<()> {
        self.try_out(fixes)?;
        for path in self.tried.keys() {
            self.mended.insert(path.clone(), self.on_trial(path));
        }
        self.tried.clear();
        Ok(())
    }

    /// The edits go to the file's bytes, which keeps its encoding.
    fn read(&mut self, source: &Source) -> Result<()> {
        if !self.originals.contains_key(&*source.path) {
            let file = Plan::new(self.index.app().root()).read(&source.path)?;
            if file.text() != source.text() {
                return Err(PlanError::Stale(source.path.to_string()).into());
            }
            self.originals.insert(source.path.to_string(), file);
        }
        Ok(())
    }

    fn on_trial(&self, path: &str) -> TextFile {
        let file = self.mended.get(path).unwrap_or(&self.originals[path]);
        TextFile::new(file.edited(self.edits_on_trial(path)))
    }
}

/// Whether it is CFML that does not parse. A script or a workflow never does.
pub(super) fn is_broken(source: &Source) -> bool {
    source.has_errors() && project::is_source(&source.path)
}

pub(super) fn mends_syntax(finding: &Finding) -> bool {
    finding.source.errors().iter().any(|error| error.span == finding.span)
}
