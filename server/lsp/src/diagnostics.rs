//! Shows the findings in open files, and failed specs and migrations, on their lines.

use std::{
    collections::BTreeSet,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use commands::Problem;
use project::App;
use rules::Cancelled;
use syntax::{LineIndex, Span};
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Uri};
use wheels::{InvalidFile, Snapshot};

use crate::{
    convert,
    documents::Revision,
    failures::{Case, Failure, Reach},
    findings::{self, Unchecked},
    published::FileDiagnostics,
    session::Session,
    threads::off_thread,
    worker::Worker,
};

/// A document of the app, at the moment of the snapshot.
struct OpenFile {
    uri: Uri,
    path: String,
    revision: Revision,
}

/// What to tell of each file.
type Verdicts = Vec<(PathBuf, FileDiagnostics)>;

/// Checks the app's open files, and publishes what changed. A file that is no longer open goes back to
/// what the check of the whole app found.
///
/// A newer edit ends it early. That edit leads to another call, which does what is left.
pub async fn show_findings(session: Arc<Session>, worker: Arc<Worker>) {
    // No edit can come between these, as there is no `await`.
    let (app, start) = (&worker.app, Instant::now());
    let (open, is_outdated, snapshot) = (open_files(&session, app), worker.has_newer_edit(), worker.snapshot());
    let snapshot = snapshot.await.ok();
    let mut checked = BTreeSet::new();
    // The snapshot is dropped with the last check, because an edit must copy one that is still in use.
    let snapshots = std::iter::repeat_n(snapshot, open.len());
    for (file, snapshot) in open.into_iter().zip(snapshots) {
        let (own_session, own_app, is_outdated) = (session.clone(), app.clone(), is_outdated.clone());
        let verdicts = off_thread(move || match snapshot {
            Some(snapshot) => or_crash(&own_app, &file, || check(&own_session, &snapshot, &file, &is_outdated)),
            None => Ok(crash(&own_app, &file)),
        });
        let Ok(Ok(verdicts)) = verdicts.await else {
            return tracing::debug!(root = ?app.root(), took = ?start.elapsed(), "diagnostics cancelled by a newer edit");
        };
        for (path, published) in verdicts {
            if checked.insert(path.clone()) && session.state().published.replace(app, &path, published) {
                publish(&session, &path).await;
            }
        }
    }
    let gone = session.state().published.keep_only(app, &checked);
    for path in gone {
        publish(&session, &path).await;
    }
    tracing::debug!(root = ?app.root(), files = checked.len(), took = ?start.elapsed(), "diagnostics finished");
}

/// The one edited last comes first, so that it does not wait for the others.
fn open_files(session: &Session, app: &App) -> Vec<OpenFile> {
    let documents = session.state().documents.all();
    let files = documents.into_iter().filter_map(|document| {
        let (_, path) = document.place.filter(|(own, _)| own == app)?;
        Some(OpenFile { uri: document.uri, path, revision: document.revision })
    });
    files.collect()
}

/// The file's findings, after the fault in the app's settings if one keeps it from being checked.
fn check(
    session: &Session,
    snapshot: &Snapshot,
    file: &OpenFile,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Verdicts, Cancelled> {
    if is_cancelled() {
        return Err(Cancelled);
    }
    tracing::trace!(path = file.path, "checking");
    snapshot.recheck_all();
    let mut verdicts = Vec::new();
    let Some(source) = session.source(snapshot, file.uri.clone(), file.path.clone()) else { return Ok(verdicts) };
    let found = match findings::of(&source, is_cancelled) {
        Ok(found) => found,
        Err(Unchecked::Cancelled) => return Err(Cancelled),
        Err(Unchecked::InvalidSettings(invalid)) => {
            let (path, diagnostics) = of_settings(&source.app, &invalid);
            verdicts.push((path, FileDiagnostics { revision: None, diagnostics }));
            Vec::new()
        }
    };
    let diagnostics = found
        .iter()
        .map(|finding| findings::diagnostic(snapshot, finding))
        .chain(findings::limits(snapshot, &source.path))
        .chain(if session.can_fade() { findings::unused(snapshot, &source.path) } else { Vec::new() })
        .collect();
    verdicts.push((source.app.absolute(&source.path), FileDiagnostics { revision: Some(file.revision), diagnostics }));
    // No editor sends us this file, and a plugin that it lists bears on every other.
    let diagnostics = findings::limits(snapshot, "box.json");
    if !diagnostics.is_empty() {
        verdicts.push((source.app.absolute("box.json"), FileDiagnostics { revision: None, diagnostics }));
    }
    Ok(verdicts)
}

/// The checker guards the parser and the rules. This guards all that is around them.
fn or_crash(
    app: &App,
    file: &OpenFile,
    check: impl FnOnce() -> Result<Verdicts, Cancelled>,
) -> Result<Verdicts, Cancelled> {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Ok(crash(app, file)))
}

fn crash(app: &App, file: &OpenFile) -> Verdicts {
    vec![(
        app.absolute(&file.path),
        FileDiagnostics { revision: Some(file.revision), diagnostics: vec![findings::crash()] },
    )]
}

pub fn of_settings(app: &App, invalid: &InvalidFile) -> (PathBuf, Vec<Diagnostic>) {
    let path = app.absolute(&invalid.place.path);
    let message = format!("No file is checked until this is mended: {}", invalid.reason);
    let problem = Problem { path: invalid.place.path.to_string(), line: invalid.place.line, message };
    let diagnostics = vec![diagnostic(&path, "settings", &problem)];
    (path, diagnostics)
}

/// Earlier failures of the command go if they are within `reach`.
pub async fn show_failures(
    session: &Session,
    app: &App,
    command: &'static str,
    reach: Option<Reach>,
    problems: Vec<(Option<Case>, Problem)>,
) {
    // Each one's file is read, to find the extent of its line.
    let own_app = app.clone();
    let on_line = move |(case, problem): (_, Problem)| {
        let path = own_app.absolute(&problem.path);
        (path.clone(), Failure { command, case, diagnostic: diagnostic(&path, command, &problem) })
    };
    let Ok(new) = off_thread(move || problems.into_iter().map(on_line).collect::<Vec<_>>()).await else { return };
    let mut affected = reach.map(|reach| session.state().failures.outdate(app, command, &reach)).unwrap_or_default();
    for (path, failure) in new {
        affected.insert(path.clone());
        session.state().failures.add(path, failure);
    }
    for path in affected {
        publish(session, &path).await;
    }
}

pub async fn forget_failures_of_deleted_files(session: &Session) {
    let paths = session.state().failures.paths();
    let deleted = off_thread(move || paths.into_iter().filter(|path| !path.exists()).collect::<Vec<_>>()).await;
    for path in deleted.unwrap_or_default() {
        session.state().failures.forget(&path);
        publish(session, &path).await;
    }
}

/// After an edit, the lines that a run reported may no longer be the right ones.
pub async fn forget_failures(session: &Session, uri: &Uri) {
    if session.state().failures.is_empty() {
        return;
    }
    let Some(path) = convert::path(uri).and_then(|path| project::real_path(path).ok()) else { return };
    let had_failures = session.state().failures.forget(&path);
    if had_failures {
        publish(session, &path).await;
    }
}

pub async fn publish(session: &Session, path: &Path) {
    let (uri, diagnostics, version) = {
        let state = session.state();
        let (found, version) = state.published.of(path);
        (state.documents.uri(path), [state.failures.of(path), found].concat(), version)
    };
    let Some(uri) = uri else { return };
    let former_uri = session.state().published.note_uri(path, &uri, diagnostics.is_empty());
    if let Some(former_uri) = former_uri {
        session.client.publish_diagnostics(former_uri, Vec::new(), None).await;
    }
    session.client.publish_diagnostics(uri, diagnostics, version).await;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{documents::Documents, fixture::empty_app};

    #[test]
    fn a_panic_gives_the_file_one_diagnostic_that_says_so() {
        let folder = tempfile::tempdir().unwrap();
        let (app, mut documents) = (empty_app(&folder), Documents::default());
        let uri = convert::uri(&app.absolute("a.cfm")).unwrap();
        documents.open(uri.clone(), 7, "");
        let file = OpenFile { revision: documents.at(&uri).unwrap().revision, uri, path: "a.cfm".into() };

        let verdicts = or_crash(&app, &file, || panic!("a bug")).unwrap();
        let [(path, FileDiagnostics { revision: Some(revision), diagnostics })] = &verdicts[..] else {
            panic!("one verdict")
        };
        assert_eq!((path, revision.version, diagnostics.len()), (&app.absolute("a.cfm"), 7, 1));
        assert!(diagnostics[0].message.contains("Please report it"));
    }
}
