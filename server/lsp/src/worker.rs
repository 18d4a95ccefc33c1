//! The thread that keeps one app's index, so that the protocol's thread never waits for it or for the app's disk.
//!
//! Jobs run in the order in which they were sent. So a snapshot holds every edit before it, and none after it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use commands::Workspace;
use project::App;
use tokio::sync::{oneshot, watch};
use wheels::{Index, Snapshot};

use crate::disk_watch::{ChangeSignal, DiskWatch};

type Job = Box<dyn FnOnce(&mut Index, &mut DiskWatch) + Send>;

/// How long an edit waits for a lent snapshot. If that is still in use then, the edit has to copy the index.
const LOAN_ENDS: Duration = Duration::from_millis(5);

pub struct Worker {
    pub app: App,
    pub signal: Arc<ChangeSignal>,
    jobs: mpsc::Sender<Job>,
    edits: Arc<AtomicU64>,
    /// Closes when the latest edit has reached the index.
    last_edit: Mutex<watch::Receiver<()>>,
    /// Closes when the snapshot that was lent last is given up.
    loan: Mutex<Option<mpsc::Receiver<()>>>,
}

impl Worker {
    pub fn start(app: App, workspace: Arc<Workspace>) -> Self {
        let (signal, (jobs, queue)) = (Arc::<ChangeSignal>::default(), mpsc::channel::<Job>());
        let (own_app, mut disk) = (app.clone(), DiskWatch::new(app.clone(), signal.clone()));
        thread::spawn(move || {
            for job in queue {
                let run = || workspace.indexes.with(&own_app, |index| job(index, &mut disk));
                if catch_unwind(AssertUnwindSafe(run)).is_err() {
                    tracing::error!(root = ?own_app.root(), "the index hit a bug and is built anew; please report it");
                }
            }
        });
        let last_edit = Mutex::new(watch::channel(()).1);
        Self { app, signal, jobs, edits: Arc::default(), last_edit, loan: Mutex::default() }
    }

    fn send(&self, job: impl FnOnce(&mut Index, &mut DiskWatch) + Send + 'static) {
        self.jobs.send(Box::new(job)).expect("the thread outlives its queue");
    }

    /// Tells the index what the editor holds for a file. `None` means that it is closed.
    pub fn edit(&self, path: String, text: Option<Arc<str>>) {
        let (applied, last_edit) = watch::channel(());
        *self.last_edit.lock().unwrap_or_else(PoisonError::into_inner) = last_edit;
        self.edits.fetch_add(1, Ordering::Relaxed);
        let loan = self.loan.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.send(move |index, _| {
            _ = loan.map(|loan| loan.recv_timeout(LOAN_ENDS));
            match text {
                Some(text) => index.set_buffer(&path, &text),
                None => index.close_buffer(&path),
            }
            drop(applied);
        });
        self.signal.buffer_changed();
    }

    /// Waits until the edits so far have reached the index, for a command, which takes its own snapshot.
    pub async fn edits_applied(&self) {
        let mut last_edit = self.last_edit.lock().unwrap_or_else(PoisonError::into_inner).clone();
        _ = last_edit.changed().await;
    }

    /// Says, each time it is called, whether an edit has been sent since now.
    pub fn has_newer_edit(&self) -> impl Fn() -> bool + Clone + Send + use<> {
        let (edits, seen) = (self.edits.clone(), self.edits.load(Ordering::Relaxed));
        move || edits.load(Ordering::Relaxed) != seen
    }

    /// The app as it is at this call, whenever the answer is awaited. A panic leaves it unanswered.
    ///
    /// Its files are compared with the disk only when that reported a change.
    pub fn snapshot(&self) -> oneshot::Receiver<Snapshot> {
        let (answer, snapshot) = oneshot::channel();
        self.send(move |index, disk| {
            let was_unwatched = disk.watch_read(&index.take_newly_read());
            if disk.take_staleness() || was_unwatched {
                index.refresh();
                disk.watch_files(&index.snapshot().files());
            }
            _ = answer.send(index.snapshot());
        });
        snapshot
    }

    /// A snapshot for long work that stops at a newer edit. The second value is to be dropped right after it.
    pub fn lend_snapshot(&self) -> (oneshot::Receiver<Snapshot>, mpsc::Sender<()>) {
        let (loan, ended) = mpsc::channel();
        *self.loan.lock().unwrap_or_else(PoisonError::into_inner) = Some(ended);
        (self.snapshot(), loan)
    }

    /// Makes sure that a change to any file which the index has read is reported.
    pub fn watch_what_was_read(&self) {
        let signal = self.signal.clone();
        self.send(move |index, disk| {
            if disk.watch_read(&index.take_newly_read()) && index.refresh() {
                signal.disk_changed();
            }
        });
    }

    /// Looks for changes that the disk did not report.
    pub fn compare_with_disk(&self) {
        let signal = self.signal.clone();
        self.send(move |index, _| {
            if index.refresh() {
                signal.disk_changed();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::empty_app;

    #[test]
    fn jobs_wait_in_order_behind_a_busy_index_and_outlive_a_panic() {
        let folder = tempfile::tempdir().unwrap();
        let (app, workspace) = (empty_app(&folder), Arc::<Workspace>::default());
        let worker = Worker::start(app.clone(), workspace.clone());

        // The app's lock is held, as in a disk scan, and the sender still goes on.
        let snapshots = workspace.indexes.with(&app, |_| {
            ["one", "two"].map(|text| {
                let is_outdated = worker.has_newer_edit();
                assert!(!is_outdated());
                worker.edit("a.cfm".into(), Some(text.into()));
                assert!(is_outdated());
                worker.send(|_, _| panic!("a bug"));
                worker.snapshot()
            })
        });
        let texts = snapshots.map(|it| it.blocking_recv().unwrap().source("a.cfm").unwrap().text().to_owned());
        assert_eq!(texts, ["one", "two"]);
    }
}
