//! Checks the whole app whenever the user pauses, so that closed files have their findings too.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use project::App;
use rules::{Cancelled, Checker};
use tokio::sync::Notify;
use tower_lsp_server::ls_types::Diagnostic;
use wheels::Snapshot;

use crate::{diagnostics, findings, session::Session, threads::off_thread, worker::Worker};

/// Longer than the gap between two keys.
const PAUSE: Duration = Duration::from_millis(400);

/// Runs for as long as the server does. `changed` is told each time that the open files have been checked.
pub async fn keep_current(session: Arc<Session>, worker: Arc<Worker>, changed: Arc<Notify>) {
    loop {
        changed.notified().await;
        loop {
            let is_typing = worker.has_newer_edit();
            tokio::time::sleep(PAUSE).await;
            if !is_typing() {
                break;
            }
        }
        if tokio::spawn(sweep(session.clone(), worker.clone())).await.is_err() {
            tracing::error!(root = ?worker.app.root(), "checking the whole app hit a bug; please report it");
        }
    }
}

/// An edit ends it. What it has checked by then is kept by the index, so the next one goes on from there.
async fn sweep(session: Arc<Session>, worker: Arc<Worker>) {
    let (app, start, is_outdated) = (&worker.app, Instant::now(), worker.has_newer_edit());
    let (snapshot, loan) = worker.lend_snapshot();
    let Ok(snapshot) = snapshot.await else { return };
    let own_session = session.clone();
    let found = off_thread(move || {
        let found = match is_wanted(&own_session, snapshot.app()) {
            true => check_all(&snapshot, &is_outdated),
            false => Ok(BTreeMap::new()),
        };
        drop((snapshot, loan));
        found
    });
    let Ok(Ok(found)) = found.await else { return };
    let changed = session.state().published.replace_closed(app, found);
    for path in changed {
        diagnostics::publish(&session, &path).await;
    }
    diagnostics::forget_failures_of_deleted_files(&session).await;
    worker.watch_what_was_read();
    tracing::debug!(root = ?app.root(), took = ?start.elapsed(), "the whole app is checked");
}

/// A file that was opened from elsewhere does not bring the findings of its whole app into this workspace.
fn is_wanted(session: &Session, app: &App) -> bool {
    let folders = session.state().folders.clone();
    let mut folders = folders.iter().filter_map(|folder| project::real_path(folder).ok());
    session.option("checkClosedFiles") != Some(false)
        && folders.any(|folder| app.root().starts_with(&folder) || folder.starts_with(app.root()))
}

/// On one thread, which leaves the other cores to the open file.
fn check_all(
    snapshot: &Snapshot,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<BTreeMap<PathBuf, Vec<Diagnostic>>, Cancelled> {
    snapshot.recheck_all();
    let checker = match Checker::new(snapshot) {
        Ok(checker) => checker,
        Err(invalid) => return Ok([diagnostics::of_settings(snapshot.app(), &invalid)].into()),
    };
    let mut found = BTreeMap::new();
    for path in checker.paths() {
        if is_cancelled() {
            return Err(Cancelled);
        }
        let Some(checked) = checker.file_unless(&path, is_cancelled)? else { continue };
        if !checked.findings.is_empty() {
            let diagnostics = checked.findings.iter().map(|finding| findings::diagnostic(snapshot, finding));
            found.insert(snapshot.app().absolute(&path), diagnostics.collect());
        }
    }
    snapshot.prepare_for_a_change();
    Ok(found)
}
