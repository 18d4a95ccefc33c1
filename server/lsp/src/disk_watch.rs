//! Knows when an app has changed, and when its index must be compared with the disk.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use project::App;
use tokio::sync::Notify;

use crate::watcher::FolderWatcher;

#[derive(Default)]
pub struct ChangeSignal {
    /// Whether a buffer changed since the last reaction.
    pub in_editor: AtomicBool,
    /// Whether the disk did.
    pub on_disk: AtomicBool,
    /// Whether the disk changed since the index was compared with it.
    is_stale: AtomicBool,
    pub wake: Notify,
}

impl ChangeSignal {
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
    signal: Arc<ChangeSignal>,
    has_started: bool,
    /// `None` for an app that cannot be watched, whose files are then compared before each answer.
    watch: Option<FolderWatcher>,
}

impl DiskWatch {
    pub fn new(app: App, signal: Arc<ChangeSignal>) -> Self {
        Self { app, signal, has_started: false, watch: None }
    }

    /// Whether the app's disk may have changed since the last call. The first call starts to watch it.
    pub fn take_staleness(&mut self) -> bool {
        let Self { app, signal, has_started, watch } = self;
        if !std::mem::replace(has_started, true) {
            signal.is_stale.store(true, SeqCst);
            let signal = signal.clone();
            *watch = FolderWatcher::new(move || signal.disk_changed()).inspect_err(complain).ok();
        }
        let is_caught_up = watch.as_mut().is_some_and(|watch| watch.catch_up() && !watch.has_lost(app));
        let is_stale = signal.is_stale.swap(false, SeqCst) || !is_caught_up;
        watch.take_if(|watch| is_stale && watch.extend(app).inspect_err(complain).is_err());
        is_stale
    }

    /// Also watches the app's files outside the usual folders.
    pub fn watch_files(&mut self, files: &[String]) {
        self.watch.take_if(|watch| watch.extend_to(&self.app, files).inspect_err(complain).is_err());
    }
}

fn complain(error: &notify::Error) {
    tracing::warn!("changes on disk are seen only at the next edit or request: {error}");
}
