//! The one index of each app.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use project::App;
use wheels::{Index, Snapshot};

/// Each app has its own lock. The outer one is held only to find it.
#[derive(Default)]
pub struct Indexes(Mutex<HashMap<App, Arc<Mutex<Option<Index>>>>>);

impl Indexes {
    /// Runs `work` on the app's one index, such as to tell it of an edit. It holds the app's lock, which a disk scan
    /// may hold too: take a snapshot and leave.
    pub fn with<T>(&self, app: &App, work: impl FnOnce(&mut Index) -> T) -> T {
        let lock = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(app.clone()).or_default().clone();
        let mut index = lock.lock().unwrap_or_else(|poisoned| {
            // The panic may have left a change half made.
            let mut index = poisoned.into_inner();
            if let Some(index) = index.as_mut() {
                index.reset();
            }
            lock.clear_poison();
            index
        });
        work(index.get_or_insert_with(|| Index::new(app.clone())))
    }

    /// The app as it is now: what the index has read is first checked against the disk.
    pub fn snapshot(&self, app: &App) -> Snapshot {
        let snapshot = self.with(app, |index| {
            index.refresh();
            index.snapshot()
        });
        snapshot.recheck_all();
        snapshot
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    fn app_in(folder: &tempfile::TempDir) -> App {
        std::fs::create_dir(folder.path().join("config")).unwrap();
        std::fs::write(folder.path().join("config/routes.cfm"), "").unwrap();
        App::at(folder.path()).unwrap()
    }

    #[test]
    fn one_app_answers_while_another_is_locked() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let ([busy, other], indexes) = (folders.each_ref().map(app_in), Arc::new(Indexes::default()));
        let ((answer, answers), shared) = (std::sync::mpsc::channel(), indexes.clone());
        let files = indexes.with(&busy, |_| {
            std::thread::spawn(move || answer.send(shared.snapshot(&other).files()));
            // The limit only keeps a broken test from hanging.
            answers.recv_timeout(std::time::Duration::from_secs(240))
        });
        assert_eq!(files.unwrap(), ["config/routes.cfm"]);
    }

    #[test]
    fn a_panic_under_the_lock_loses_no_buffer_and_leaves_no_poison() {
        let folder = tempfile::tempdir().unwrap();
        let (app, indexes) = (app_in(&folder), Indexes::default());
        indexes.with(&app, |index| index.set_buffer("unsaved.cfm", "typed"));
        assert!(catch_unwind(AssertUnwindSafe(|| indexes.with(&app, |_| panic!("a bug")))).is_err());
        assert_eq!(indexes.snapshot(&app).source("unsaved.cfm").unwrap().text(), "typed");
        assert!(!indexes.0.lock().unwrap()[&app].is_poisoned());
    }
}
