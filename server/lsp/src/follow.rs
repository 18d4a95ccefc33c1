//! Follows one app's buffers and disk, and reacts to each change. Nothing runs in between.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use project::App;
use tokio::sync::Notify;
use tower_lsp_server::{jsonrpc::Result, ls_types::Uri};

use crate::{diagnostics, session::Session, sweep, threads::off_thread, worker::Worker};

/// While the user works, the disk is compared this often anyway: a network drive, for one, reports nothing.
const COMPARE_EVERY: Duration = Duration::from_secs(2);

/// The app's worker. The first call for an app starts to follow it.
pub fn worker(session: &Arc<Session>, app: &App) -> Arc<Worker> {
    let start = || {
        let worker = Arc::new(Worker::start(app.clone(), session.workspace.clone()));
        tokio::spawn(follow(session.clone(), worker.clone()));
        worker
    };
    session.state().workers.entry(app.clone()).or_insert_with(start).clone()
}

/// Starts to follow each app of the workspace, whether or not a file of it is open.
pub async fn workspace(session: &Arc<Session>) -> Result<Vec<App>> {
    let own = session.clone();
    let apps = off_thread(move || own.apps()).await?;
    apps.iter().for_each(|app| drop(worker(session, app)));
    Ok(apps)
}

/// Tells the index what the editor now holds for a document.
pub fn sync(session: &Arc<Session>, uri: &Uri) {
    let Some((app, path)) = session.locate(uri) else { return };
    let text = session.state().documents.at(uri).map(|document| document.text.clone());
    worker(session, &app).edit(path, text);
}

/// Tells the index that a document is closed. Its app may no longer be there to be found.
pub fn close(session: &Arc<Session>, uri: &Uri) {
    let closed = session.state().documents.close(uri);
    if let Some((app, path)) = closed.and_then(|document| document.place) {
        worker(session, &app).edit(path, None);
    }
}

/// Runs for as long as the server does. Reactions never overlap, and a change during one leads to another.
async fn follow(session: Arc<Session>, worker: Arc<Worker>) {
    let (mut compared, changed) = (Instant::now(), Arc::new(Notify::new()));
    tokio::spawn(sweep::keep_current(session.clone(), worker.clone(), changed.clone()));
    changed.notify_one();
    loop {
        let on_disk = worker.signal.next_change().await;
        // Checking the open files also builds what their first completion or hover will need.
        // It is a task of its own, so that a panic in it does not end this loop.
        if tokio::spawn(diagnostics::show_findings(session.clone(), worker.clone())).await.is_err() {
            tracing::error!(root = ?worker.app.root(), "showing the findings hit a bug; please report it");
        }
        worker.watch_what_was_read();
        changed.notify_one();
        if on_disk {
            session.refresh_lenses();
        }
        if compared.elapsed() > COMPARE_EVERY {
            compared = Instant::now();
            worker.compare_with_disk();
        }
    }
}
