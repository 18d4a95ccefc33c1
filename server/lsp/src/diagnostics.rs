//! Shows the findings in open files, and failed specs and migrations, on their lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use commands::Problem;
use project::{App, index};
use syntax::{LineIndex, Span};
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Uri};

use crate::{backend::Source, convert, findings, session::Session};

/// What the editor was last told of each file, and the text that it was about.
#[derive(Default)]
pub struct Shown(BTreeMap<PathBuf, (Option<Arc<index::Source>>, Vec<Diagnostic>)>);

/// Checks the app's open files, and publishes what changed. A file that is no longer open is cleared.
pub async fn show_findings(session: &Session, app: &App) {
    let open = session.open_sources(app);
    let Ok(mut now) = tokio::task::spawn_blocking(move || check(&open)).await else { return };
    let changed: BTreeSet<PathBuf> = {
        let shown = &mut session.state().shown.0;
        let is_apps = |path: &PathBuf| App::containing(path).is_none_or(|own| own == *app);
        let before: BTreeMap<_, _> = shown.extract_if(.., |path, _| is_apps(path)).collect();
        let state = |of: &BTreeMap<PathBuf, (Option<Arc<index::Source>>, Vec<Diagnostic>)>, path: &PathBuf| {
            of.get(path).map(|(file, diagnostics)| (file.as_ref().map(Arc::as_ptr), diagnostics.clone()))
        };
        let paths = before.keys().chain(now.0.keys());
        let changed = paths.filter(|path| state(&before, path) != state(&now.0, path)).cloned().collect();
        shown.append(&mut now.0);
        changed
    };
    for path in changed {
        publish(session, &path).await;
    }
}

fn check(open: &[Source]) -> Shown {
    let mut shown = Shown::default();
    for source in open {
        let found = findings::of(source).unwrap_or_else(|invalid| {
            let path = source.app.absolute(&invalid.place.path);
            let message = format!("No file is checked until this is mended: {}", invalid.reason);
            let problem = Problem { path: invalid.place.path.to_string(), line: invalid.place.line, message };
            shown.0.insert(path.clone(), (None, vec![diagnostic(&path, "settings", &problem)]));
            Vec::new()
        });
        let diagnostics = found.iter().map(|finding| findings::diagnostic(source, finding)).collect();
        shown.0.entry(source.app.absolute(&source.path)).or_insert((Some(source.file.clone()), diagnostics));
    }
    shown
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
    let Some(path) = convert::path(uri).and_then(|path| dunce::canonicalize(path).ok()) else { return };
    let forgotten = session.state().failures.0.remove(&path);
    if forgotten.is_some_and(|failures| !failures.is_empty()) {
        publish(session, &path).await;
    }
}

async fn publish(session: &Session, path: &Path) {
    let (uri, diagnostics) = {
        let state = session.state();
        let found = state.shown.0.get(path).map(|(_, diagnostics)| diagnostics.clone()).unwrap_or_default();
        (state.documents.uri(path), [state.failures.of(path), found].concat())
    };
    if let Some(uri) = uri {
        session.client.publish_diagnostics(uri, diagnostics, None).await;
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
