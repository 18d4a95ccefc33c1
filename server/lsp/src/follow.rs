//! Follows one app's buffers and disk, and reacts to each change. Nothing runs in between.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use project::App;
use tower_lsp_server::ls_types::Uri;

use crate::{diagnostics, session::Session, worker::Worker};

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
    let mut compared = Instant::now();
    loop {
        let on_disk = worker.signal.next_change().await;
        // Checking the open files also builds what their first completion or hover will need.
        // It is a task of its own, so that a panic in it does not end this loop.
        if tokio::spawn(diagnostics::show_findings(session.clone(), worker.clone())).await.is_err() {
            tracing::error!(root = ?worker.app.root(), "showing the findings hit a bug; please report it");
        }
        worker.watch_what_was_read();
        if on_disk && session.client_can(|can| can.workspace.as_ref()?.code_lens.as_ref()?.refresh_support) {
            let client = session.client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
        if compared.elapsed() > COMPARE_EVERY {
            compared = Instant::now();
            worker.compare_with_disk();
        }
    }
}
