//! Follows one app's buffers and disk, and reacts to each change. Nothing runs in between.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use project::App;
use tokio::sync::Notify;

use crate::{diagnostics, session::Session, watch::Watch, worker::Worker};

/// Long enough for a tool that writes several files to count once. An edit in the editor never waits.
const DISK_SETTLES: Duration = Duration::from_millis(15);
/// While the user works, the disk is compared this often anyway: a network drive, for one, reports nothing.
const COMPARE_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct News {
    /// Whether a buffer changed since the last reaction.
    in_editor: AtomicBool,
    /// Whether the disk did.
    on_disk: AtomicBool,
    /// Whether the disk changed since the index was compared with it.
    is_stale: AtomicBool,
    wake: Notify,
}

impl News {
    pub fn buffer_changed(&self) {
        self.in_editor.store(true, SeqCst);
        self.wake.notify_one();
    }

    pub fn disk_changed(&self) {
        self.is_stale.store(true, SeqCst);
        self.on_disk.store(true, SeqCst);
        self.wake.notify_one();
    }
}

/// Knows when an app's index must be compared with the disk.
pub struct DiskWatch {
    app: App,
    news: Arc<News>,
    has_started: bool,
    /// `None` for an app that cannot be watched, whose files are then compared before each answer.
    watch: Option<Watch>,
}

impl DiskWatch {
    pub fn new(app: App, news: Arc<News>) -> Self {
        Self { app, news, has_started: false, watch: None }
    }

    /// Whether the app's disk may have changed since the last call. The first call starts to watch it.
    pub fn take_staleness(&mut self) -> bool {
        let Self { app, news, has_started, watch } = self;
        if !std::mem::replace(has_started, true) {
            news.is_stale.store(true, SeqCst);
            let news = news.clone();
            *watch = Watch::new(move || news.disk_changed()).inspect_err(complain).ok();
        }
        let is_caught_up = watch.as_mut().is_some_and(|watch| watch.catch_up() && !watch.has_lost(app));
        let is_stale = news.is_stale.swap(false, SeqCst) || !is_caught_up;
        watch.take_if(|watch| is_stale && watch.extend(app).inspect_err(complain).is_err());
        is_stale
    }

    /// Also watches the app's files outside the usual folders.
    pub fn watch_files(&mut self, files: &[String]) {
        self.watch.take_if(|watch| watch.extend_to(&self.app, files).inspect_err(complain).is_err());
    }
}

/// Runs for as long as the server does. Reactions never overlap, and a change during one leads to another.
pub async fn follow(session: Arc<Session>, worker: Arc<Worker>) {
    let news = &worker.news;
    let mut compared = Instant::now();
    loop {
        news.wake.notified().await;
        if !news.in_editor.load(SeqCst) {
            tokio::time::sleep(DISK_SETTLES).await;
        }
        let (in_editor, on_disk) = (news.in_editor.swap(false, SeqCst), news.on_disk.swap(false, SeqCst));
        if !in_editor && !on_disk {
            continue;
        }
        // Checking the open files also builds what their first completion or hover will need.
        // It is a task of its own, so that a panic in it does not end this loop.
        if tokio::spawn(diagnostics::show_findings(session.clone(), worker.clone())).await.is_err() {
            tracing::error!(root = ?worker.app.root(), "showing the findings hit a bug; please report it");
        }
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

fn complain(error: &notify::Error) {
    tracing::warn!("changes on disk are seen only at the next edit or request: {error}");
}
