//! What runs of commands have reported at a file's lines, and which later run outdates each.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use commands::{Problem, Report};
use project::App;
use serde::Deserialize;
use serde_json::{Map, Value};
use tower_lsp_server::ls_types::Diagnostic;

/// A spec's case. It goes by its titles, since its line may have moved.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct Case {
    path: String,
    suites: Vec<String>,
    name: String,
}

pub struct Failure {
    pub command: &'static str,
    pub case: Option<Case>,
    pub diagnostic: Diagnostic,
}

/// What a run had a look at, and so has the last word on.
pub enum Reach {
    Everything,
    Cases { cases: HashSet<Case>, files: HashSet<String>, are_files_whole: bool },
}

impl Reach {
    /// With the run's own failures.
    pub fn of(report: &Report, arguments: &Map<String, Value>) -> (Self, Vec<(Option<Case>, Problem)>) {
        let json = report.json();
        let Some(specs) = json["specs"].as_array() else {
            return (Self::Everything, report.problems.iter().map(|problem| (None, problem.clone())).collect());
        };
        let case = |spec: &Value| Case::deserialize(spec).ok();
        let failed = specs.iter().filter(|spec| spec["status"] == "failed" || spec["status"] == "errored");
        let failures = failed.map(case).zip(report.problems.iter().cloned()).collect();

        let given = |name: &str| arguments.get(name).filter(|value| !value.is_null() && **value != false);
        let line = given("filter").and_then(Value::as_str).and_then(|filter| filter.rsplit_once(':'));
        let is_narrowed = line.is_some() || given("name").is_some() || given("failed").is_some();
        let cases: HashSet<_> = specs.iter().filter_map(case).collect();
        let files = cases.iter().map(|case| case.path.clone()).collect();
        (Self::Cases { cases, files, are_files_whole: !is_narrowed && report.error.is_none() }, failures)
    }

    fn covers(&self, failure: &Failure) -> bool {
        match (self, &failure.case) {
            (Self::Cases { cases, files, are_files_whole }, Some(case)) => {
                cases.contains(case) || (*are_files_whole && files.contains(&case.path))
            }
            // A run that reached no case says nothing of any.
            (Self::Everything, Some(_)) => false,
            (_, None) => true,
        }
    }
}

#[derive(Default)]
pub struct Failures(BTreeMap<PathBuf, Vec<Failure>>);

impl Failures {
    /// Drops the earlier failures of `command` in `app` that are within `reach`, and returns their files.
    pub fn outdate(&mut self, app: &App, command: &str, reach: &Reach) -> BTreeSet<PathBuf> {
        let mut affected = BTreeSet::new();
        for (path, failures) in self.0.iter_mut().filter(|(path, _)| path.starts_with(app.root())) {
            if failures.extract_if(.., |failure| failure.command == command && reach.covers(failure)).count() > 0 {
                affected.insert(path.clone());
            }
        }
        self.0.retain(|_, failures| !failures.is_empty());
        affected
    }

    pub fn add(&mut self, path: PathBuf, failure: Failure) {
        let failures = self.0.entry(path).or_default();
        if !failures.iter().any(|own| own.case == failure.case && own.diagnostic == failure.diagnostic) {
            failures.push(failure);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.keys().cloned().collect()
    }

    /// Returns whether the file had any.
    pub fn forget(&mut self, path: &Path) -> bool {
        self.0.remove(path).is_some()
    }

    pub fn of(&self, path: &Path) -> Vec<Diagnostic> {
        self.0.get(path).into_iter().flatten().map(|failure| failure.diagnostic.clone()).collect()
    }
}
