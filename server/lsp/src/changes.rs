//! Follows the editor's buffers and the disk, and reacts to each change. Nothing runs in between.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use project::App;
use tokio::sync::Notify;

use crate::{diagnostics, session::Session, watch::Watch};

/// Long enough for a tool that writes several files to count once. An edit in the editor never waits.
const DISK_SETTLES: Duration = Duration::from_millis(15);
/// While the user works, the disk is compared this often anyway: a network drive, for one, reports nothing.
const COMPARE_EVERY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Changes {
    news: Arc<News>,
    /// `None` for an app that cannot be watched, whose files are then compared before each answer.
    watches: Mutex<HashMap<App, Option<Watch>>>,
}

#[derive(Default)]
struct News {
    /// The apps that changed since the last reaction, and whether any of it was on disk.
    unhandled: Mutex<HashMap<App, bool>>,
    /// The apps whose disk changed since their index was compared with it.
    stale: Mutex<HashSet<App>>,
    wake: Notify,
}

impl News {
    fn disk_changed(&self, app: &App) {
        lock(&self.stale).insert(app.clone());
        lock(&self.unhandled).insert(app.clone(), true);
        self.wake.notify_one();
    }
}

impl Changes {
    pub fn buffer_changed(&self, app: &App) {
        lock(&self.news.unhandled).entry(app.clone()).or_default();
        self.news.wake.notify_one();
    }

    pub fn disk_changed(&self, app: &App) {
        self.news.disk_changed(app);
    }

    /// Whether the app's disk may have changed since the last call. The first call starts to watch it.
    pub fn take_staleness(&self, app: &App) -> bool {
        let mut watches = lock(&self.watches);
        let watch = watches.entry(app.clone()).or_insert_with(|| {
            lock(&self.news.stale).insert(app.clone());
            let (news, app) = (self.news.clone(), app.clone());
            Watch::new(move || news.disk_changed(&app)).inspect_err(complain).ok()
        });
        let is_caught_up = watch.as_mut().is_some_and(|watch| watch.catch_up() && !watch.has_lost(app));
        let is_stale = lock(&self.news.stale).remove(app) || !is_caught_up;
        watch.take_if(|watch| is_stale && watch.extend(app).inspect_err(complain).is_err());
        is_stale
    }

    /// Also watches the app's files outside the usual folders.
    pub fn watch_files(&self, app: &App, files: &[String]) {
        if let Some(watch) = lock(&self.watches).get_mut(app) {
            watch.take_if(|watch| watch.extend_to(app, files).inspect_err(complain).is_err());
        }
    }
}

/// Runs for as long as the server does. Reactions never overlap, and a change during one leads to another.
pub async fn follow(session: Arc<Session>) {
    let news = session.changes.news.clone();
    let mut compared = Instant::now();
    loop {
        news.wake.notified().await;
        if lock(&news.unhandled).values().all(|on_disk| *on_disk) {
            tokio::time::sleep(DISK_SETTLES).await;
        }
        let changed = std::mem::take(&mut *lock(&news.unhandled));
        for (app, on_disk) in changed {
            // Checking the open files also builds what their first completion or hover will need.
            diagnostics::show_findings(&session, &app).await;
            if on_disk && session.client_can(|can| can.workspace.as_ref()?.code_lens.as_ref()?.refresh_support) {
                let client = session.client.clone();
                tokio::spawn(async move { client.code_lens_refresh().await });
            }
            if compared.elapsed() > COMPARE_EVERY {
                compared = Instant::now();
                let session = session.clone();
                tokio::task::spawn_blocking(move || {
                    if session.workspace.with_index(&app, |index| index.refresh()) {
                        session.changes.disk_changed(&app);
                    }
                });
            }
        }
    }
}

fn complain(error: &notify::Error) {
    eprintln!("wheels-lsp: changes on disk are seen only at the next edit or request: {error}");
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
