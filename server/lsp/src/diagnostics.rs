//! Shows the findings in open files, and failed specs and migrations, on their lines.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use commands::Problem;
use project::App;
use syntax::{LineIndex, Span};
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Uri};

use crate::{backend::Source, convert, documents::Revision, findings, session::Session};

/// What the editor was last told of each file, by app.
#[derive(Default)]
pub struct Shown(HashMap<App, BTreeMap<PathBuf, Told>>);

#[derive(PartialEq)]
struct Told {
    /// Of the document that was checked.
    revision: Option<Revision>,
    diagnostics: Vec<Diagnostic>,
}

/// Checks the app's open files, and publishes what changed. A file that is no longer open is cleared.
pub async fn show_findings(session: &Session, app: &App) {
    let mut open = session.open_sources(app);
    let others = open.split_off(open.len().min(1));
    let mut checked = BTreeSet::new();
    // The file being edited does not wait for the others.
    for sources in [open, others].into_iter().filter(|sources| !sources.is_empty()) {
        let check_all = move || sources.iter().flat_map(check).collect::<Vec<_>>();
        for (path, told) in tokio::task::spawn_blocking(check_all).await.unwrap_or_default() {
            if checked.insert(path.clone()) && session.state().shown.replace(app, &path, told) {
                publish(session, &path).await;
            }
        }
    }
    let gone = session.state().shown.keep_only(app, &checked);
    for path in gone {
        publish(session, &path).await;
    }
}

/// The file's findings, after the fault in the app's settings if one keeps it from being checked.
fn check((source, revision): &(Source, Revision)) -> Vec<(PathBuf, Told)> {
    let mut told = Vec::new();
    let found = findings::of(source).unwrap_or_else(|invalid| {
        let path = source.app.absolute(&invalid.place.path);
        let message = format!("No file is checked until this is mended: {}", invalid.reason);
        let problem = Problem { path: invalid.place.path.to_string(), line: invalid.place.line, message };
        told.push((path.clone(), Told { revision: None, diagnostics: vec![diagnostic(&path, "settings", &problem)] }));
        Vec::new()
    });
    let diagnostics = found.iter().map(|finding| findings::diagnostic(source, finding)).collect();
    told.push((source.app.absolute(&source.path), Told { revision: Some(*revision), diagnostics }));
    told
}

impl Shown {
    /// Whether it is news.
    fn replace(&mut self, app: &App, path: &Path, told: Told) -> bool {
        let files = self.0.entry(app.clone()).or_default();
        let is_news = files.get(path) != Some(&told);
        files.insert(path.into(), told);
        is_news
    }

    /// Returns the files that were dropped.
    fn keep_only(&mut self, app: &App, paths: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let files = self.0.entry(app.clone()).or_default();
        files.extract_if(.., |path, _| !paths.contains(path)).map(|(path, _)| path).collect()
    }

    fn of(&self, path: &Path) -> Option<&Told> {
        self.0.values().find_map(|files| files.get(path))
    }
}

/// What the latest run of each command reported, by file.
#[derive(Default)]
pub struct Failures(BTreeMap<PathBuf, Vec<(&'static str, Diagnostic)>>);

impl Failures {
    /// Replaces the earlier failures of `command` in `app`, and returns the files that are affected.
    fn replace(&mut self, app: &App, command: &'static str, problems: &[Problem]) -> BTreeSet<PathBuf> {
        let mut affected = BTreeSet::new();
        for (path, failures) in self.0.iter_mut().filter(|(path, _)| path.starts_with(app.root())) {
            if failures.extract_if(.., |(source, _)| *source == command).count() > 0 {
                affected.insert(path.clone());
            }
        }
        for problem in problems {
            let path = app.absolute(&problem.path);
            self.0.entry(path.clone()).or_default().push((command, diagnostic(&path, command, problem)));
            affected.insert(path);
        }
        affected
    }

    fn of(&self, path: &Path) -> Vec<Diagnostic> {
        self.0.get(path).into_iter().flatten().map(|(_, diagnostic)| diagnostic.clone()).collect()
    }
}

pub async fn show_failures(session: &Session, app: &App, command: &'static str, problems: &[Problem]) {
    let affected = session.state().failures.replace(app, command, problems);
    for path in affected {
        publish(session, &path).await;
    }
}

/// After an edit, the lines that a run reported may no longer be the right ones.
pub async fn forget_failures(session: &Session, uri: &Uri) {
    if session.state().failures.0.is_empty() {
        return;
    }
    let Some(path) = convert::path(uri).and_then(|path| dunce::canonicalize(path).ok()) else { return };
    let forgotten = session.state().failures.0.remove(&path);
    if forgotten.is_some_and(|failures| !failures.is_empty()) {
        publish(session, &path).await;
    }
}

async fn publish(session: &Session, path: &Path) {
    let (uri, diagnostics, version) = {
        let state = session.state();
        let told = state.shown.of(path);
        let found = told.map(|told| told.diagnostics.clone()).unwrap_or_default();
        (
            state.documents.uri(path),
            [state.failures.of(path), found].concat(),
            told.and_then(|told| Some(told.revision?.version)),
        )
    };
    if let Some(uri) = uri {
        session.client.publish_diagnostics(uri, diagnostics, version).await;
    }
}

fn diagnostic(path: &Path, command: &str, problem: &Problem) -> Diagnostic {
    let text = project::text::read(path).unwrap_or_default();
    let lines = LineIndex::new(&text);
    let line = lines.line_span(&text, problem.line.saturating_sub(1));
    let code = Span::new(line.end as usize - line.of(&text).trim_start().len(), line.end as usize);
    Diagnostic {
        range: convert::range(&text, &lines, code),
        severity: Some(DiagnosticSeverity::ERROR),
        code: Some(NumberOrString::String(command.into())),
        source: Some("wheels".into()),
        message: problem.message.clone(),
        ..Diagnostic::default()
    }
}
