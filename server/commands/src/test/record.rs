//! What each spec file did and used when it last ran, for `--failed` and `--changed`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::PathBuf,
};

use project::{App, Folder};
use serde::{Deserialize, Serialize};
use wheels::{Snapshot, specs};

use super::{results::Spec, select::Selected};
use crate::{Result, app_home, stamps};

/// What a database or a log writes while specs run.
const WRITTEN_BY_RUNS: &[&str] =
    &["sqlite", "sqlite3", "db", "log", "sqlite-journal", "sqlite-wal", "sqlite-shm", "lcov"];

/// By the spec file's path. One that cannot be read counts as empty, so that everything runs.
#[derive(Default, Serialize, Deserialize)]
pub struct Record(BTreeMap<String, LastRun>);

#[derive(Default, Serialize, Deserialize)]
struct LastRun {
    /// The titles of each case that failed, after those of its suites.
    failed: BTreeSet<Vec<String>>,
    /// The digest of the spec file in which they did.
    failed_in: String,
    /// `None` unless the whole file ran to its end on the private engine.
    inputs: Option<Inputs>,
}

#[derive(Serialize, Deserialize)]
struct Inputs {
    /// The digest of each traced file that it used.
    used: BTreeMap<String, String>,
    rest: u64,
}

/// The app as a run finds it.
pub struct Files {
    /// The digests of the models, controllers, views and specs. The engine sees each use of those.
    traced: BTreeMap<String, String>,
    /// Sums up all other files, and which traced ones exist. Any spec may rest on these.
    rest: u64,
}

/// The files that the engine saw in use.
#[derive(Default)]
pub struct Usage {
    pub by_all: BTreeSet<String>,
    /// Only for the spec files that ran to their end.
    pub by_spec_file: BTreeMap<String, Vec<String>>,
}

impl Files {
    /// `sources` has the digest of each file of code, by its absolute path.
    pub fn new(snapshot: &Snapshot, sources: &BTreeMap<String, String>) -> Self {
        let app = snapshot.app();
        let spec_files: BTreeSet<_> = specs::files(snapshot).into_iter().collect();
        let is_in =
            |path: &str, folder| path.strip_prefix(app.folder(folder)).is_some_and(|rest| rest.starts_with('/'));
        // What a component includes is loaded once, along with it.
        let is_traced = |path: &str| match path.to_lowercase().ends_with(".cfc") {
            true => is_in(path, Folder::Models) || is_in(path, Folder::Controllers),
            false => is_in(path, Folder::Views) && !path.to_lowercase().ends_with("/helpers.cfm"),
        };
        let (mut traced, mut rest) = (BTreeMap::new(), DefaultHasher::new());
        for (absolute, digest) in sources {
            let path = app.relative(absolute.as_ref()).unwrap_or_default();
            if spec_files.contains(&path) {
                traced.insert(path, digest.clone());
            } else if is_traced(&path) {
                path.hash(&mut rest);
                traced.insert(path, digest.clone());
            } else {
                (path, digest).hash(&mut rest);
            }
        }
        stamps::scan_committed(app, is_data).hash(&mut rest);
        settings_of(app).hash(&mut rest);
        Self { traced, rest: rest.finish() }
    }
}

/// Whether a spec could read it, though it is no code.
pub fn is_data(path: &str) -> bool {
    !stamps::is_cfml(path) && !project::has_extension(path, WRITTEN_BY_RUNS)
}

fn settings_of(app: &App) -> BTreeMap<String, Vec<u8>> {
    let names =
        fs::read_dir(app.root()).into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let with_content = |name: String| Some((name.clone(), fs::read(app.absolute(&name)).ok()?));
    names.filter(|name| stamps::is_setting(name)).filter_map(with_content).collect()
}

impl Record {
    pub fn load(app: &App) -> Result<Self> {
        Ok(fs::read(path(app)?).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    /// Without it, the next run only does more.
    pub fn save(&self, app: &App) -> Result<()> {
        let path = path(app)?;
        let folder = path.parent().unwrap_or(&path);
        let written = project::home::create_private(folder).and_then(|()| fs::write(&path, serde_json::to_vec(self)?));
        if written.is_err() {
            _ = fs::remove_file(&path);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The file narrowed to the cases that failed, if any did. After an edit of it their titles may be others.
    pub fn only_failed(&self, file: Selected, files: &Files) -> Option<Selected> {
        let last = self.0.get(&file.path).filter(|last| !last.failed.is_empty())?;
        let is_same = files.traced.get(&file.path) == Some(&last.failed_in) && !last.failed.contains(&Vec::new());
        Some(Selected { titles: if is_same { last.failed.iter().cloned().collect() } else { Vec::new() }, ..file })
    }

    /// False only if the file passed, and nothing that it can rest on has changed since.
    pub fn may_be_affected(&self, path: &str, files: &Files) -> bool {
        let Some(LastRun { failed, inputs: Some(inputs), .. }) = self.0.get(path) else { return true };
        let is_same = |(path, digest): (&String, &String)| files.traced.get(path) == Some(digest);
        !failed.is_empty() || inputs.rest != files.rest || !inputs.used.iter().all(is_same)
    }

    /// `is_whole` is false where only some cases of the file were asked for.
    pub fn note_outcomes(&mut self, path: &str, specs: &[Spec], is_whole: bool, files: &Files) {
        let last = self.0.entry(path.into()).or_default();
        let (failed, passed): (Vec<_>, Vec<_>) = specs.iter().partition(|spec| spec.problem().is_some());
        if is_whole {
            *last = LastRun { failed_in: files.traced.get(path).cloned().unwrap_or_default(), ..LastRun::default() };
        } else if last.failed.is_empty() {
            last.failed_in = files.traced.get(path).cloned().unwrap_or_default();
        }
        passed.iter().for_each(|spec| _ = last.failed.remove(&spec.titles()));
        // No titles stand for a failure that may have kept other cases from running.
        last.failed.extend(failed.iter().map(|spec| if spec.ends_file { Vec::new() } else { spec.titles() }));
    }

    /// For a file that has run whole.
    pub fn note_inputs(&mut self, snapshot: &Snapshot, path: &str, usage: &Usage, files: &Files) {
        let Some(own) = usage.by_spec_file.get(path) else { return };
        let mut used = BTreeMap::new();
        for file in own.iter().chain(&usage.by_all).map(String::as_str).chain([path]) {
            // A class that is loaded already runs no line of its parents' files.
            let has_parents = files.traced.contains_key(file) && file != path && file.to_lowercase().ends_with(".cfc");
            let lineage = if has_parents { snapshot.class(file).lineage.clone() } else { Vec::new() };
            let traced = lineage.iter().map(|it| &**it).chain([file]).filter_map(|it| files.traced.get_key_value(it));
            used.extend(traced.map(|(path, digest)| (path.clone(), digest.clone())));
        }
        self.0.entry(path.into()).or_default().inputs = Some(Inputs { used, rest: files.rest });
    }
}

fn path(app: &App) -> Result<PathBuf> {
    Ok(app_home(app.root())?.join("last-test-run.json"))
}
