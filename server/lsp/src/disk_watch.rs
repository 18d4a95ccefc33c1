//! Knows when an app has changed, and when its index must be compared with the disk.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::Duration,
};

use project::App;
use tokio::sync::Notify;

use crate::watcher::FolderWatcher;

/// Long enough for a tool that writes several files to count once. An edit in the editor never waits.
const DISK_SETTLES: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct ChangeSignal {
    /// Whether a buffer changed since the last reaction.
    in_editor: AtomicBool,
    /// Whether the disk did.
    on_disk: AtomicBool,
    /// Whether the disk changed since the index was compared with it.
    is_stale: AtomicBool,
    wake: Notify,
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

    /// Waits for a change, and returns whether the disk has one.
    pub async fn next_change(&self) -> bool {
        // A wake-up may be left over from a change that has been dealt with.
        while !self.in_editor.load(SeqCst) && !self.on_disk.load(SeqCst) {
            self.wake.notified().await;
        }
        _ = tokio::time::timeout(DISK_SETTLES, self.next_edit()).await;
        self.in_editor.store(false, SeqCst);
        self.on_disk.swap(false, SeqCst)
    }

    async fn next_edit(&self) {
        while !self.in_editor.load(SeqCst) {
            self.wake.notified().await;
        }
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

    /// Does something only the first time.
    fn start(&mut self) {
        if !std::mem::replace(&mut self.has_started, true) {
            self.signal.is_stale.store(true, SeqCst);
            let signal = self.signal.clone();
            self.watch = FolderWatcher::new(move || signal.disk_changed()).inspect_err(complain).ok();
        }
    }

    /// Whether the app's disk may have changed since the last call.
    pub fn take_staleness(&mut self) -> bool {
        self.start();
        let Self { app, signal, watch, .. } = self;
        let is_caught_up = watch.as_mut().is_some_and(|watch| watch.catch_up() && !watch.has_lost(app));
        let is_stale = signal.is_stale.swap(false, SeqCst) || !is_caught_up;
        watch.take_if(|watch| is_stale && watch.extend(app).inspect_err(complain).is_err());
        is_stale
    }

    /// Also watches the app's files outside the usual folders.
    pub fn watch_files(&mut self, files: &[String]) {
        self.watch(files.iter().map(|path| self.app.absolute(path)).collect());
    }

    /// Also watches files that the index has read, such as those under `vendor/`, and those that links lead to.
    /// Returns whether any was not watched so far, and so may have changed unseen.
    pub fn watch_read(&mut self, paths: &[Arc<str>]) -> bool {
        self.start();
        let mut files: Vec<_> = paths.iter().map(|path| self.app.absolute(path)).collect();
        let links = files.iter().filter(|file| file.is_symlink());
        let targets: Vec<_> = links.filter_map(|link| project::real_path(link).ok()).collect();
        files.extend(targets);
        !files.is_empty() && self.watch(files)
    }

    fn watch(&mut self, files: Vec<PathBuf>) -> bool {
        let Some(watch) = &mut self.watch else { return false };
        watch.extend_to(&self.app, files).inspect_err(complain).unwrap_or_else(|_| {
            self.watch = None;
            true
        })
    }
}

fn complain(error: &notify::Error) {
    tracing::warn!("changes on disk are seen only at the next edit or request: {error}");
}

#[cfg(test)]
mod tests {
    use std::{
        pin::{Pin, pin},
        task::{Context, Poll, Waker},
    };

    use super::*;

    fn poll(change: Pin<&mut impl Future<Output = bool>>) -> Poll<bool> {
        change.poll(&mut Context::from_waker(Waker::noop()))
    }

    #[test]
    fn an_edit_never_waits_for_the_disk_to_settle() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let (_inside, signal) = (runtime.enter(), ChangeSignal::default());
        for has_disk_changed in [true, false] {
            if has_disk_changed {
                signal.disk_changed();
            }
            let mut change = pin!(signal.next_change());
            assert_eq!(poll(change.as_mut()), Poll::Pending);
            signal.buffer_changed();
            assert_eq!(poll(change), Poll::Ready(has_disk_changed));
        }
    }
}
