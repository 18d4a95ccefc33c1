//! Asks the system for the changes in one app, since not every editor reports them.

use std::{
    collections::HashSet,
    fs::File,
    io::{Seek, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use project::App;

/// The folders at an app's top that hold source, in either layout.
const SOURCE_FOLDERS: [&str; 10] =
    ["app", "config", "controllers", "events", "global", "migrator", "models", "plugins", "tests", "views"];

const LONGEST_CATCH_UP: Duration = Duration::from_millis(20);

pub struct FolderWatcher {
    watcher: RecommendedWatcher,
    watched: Arc<Mutex<HashSet<PathBuf>>>,
    /// The folders outside the usual ones that hold a file which matters. What lies below them is not watched.
    others: HashSet<PathBuf>,
    /// A scratch file, and its events. Linux reports events in order, so one of these comes after all earlier ones.
    marker: Option<(File, mpsc::Receiver<()>)>,
}

impl FolderWatcher {
    pub fn new(on_change: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let watched = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let scratch = tempfile::NamedTempFile::new().ok().filter(|_| cfg!(target_os = "linux"));
        let (folders, marker) = (watched.clone(), scratch.as_ref().map(|file| file.path().to_owned()));
        let (mark, marks) = mpsc::channel();
        let on_event = move |event: notify::Result<Event>| {
            let Ok(event) = event else { return on_change() };
            if marker.as_ref().is_some_and(|marker| event.paths.contains(marker)) {
                _ = mark.send(());
                return;
            }
            // A folder that is made anew must be watched anew, with all that is in it.
            let mut folders = folders.lock().unwrap_or_else(PoisonError::into_inner);
            let is_lost = |own: &PathBuf| event.paths.iter().any(|path| own.starts_with(path));
            if folders.extract_if(is_lost).count() > 0
                || event.need_rescan()
                || event.paths.iter().any(|path| is_source(path))
            {
                on_change();
            }
        };
        let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let scratch = scratch.filter(|file| watcher.watch(file.path(), RecursiveMode::NonRecursive).is_ok());
        Ok(Self { watcher, watched, others: HashSet::new(), marker: scratch.map(|file| (file.into_file(), marks)) })
    }

    /// Watches the folders that are not yet watched.
    pub fn extend(&mut self, app: &App) -> notify::Result<()> {
        if self.has_lost(app) {
            self.watched.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        let shallow = [app.root().to_owned(), app.absolute("vendor")].into_iter().chain(self.others.clone());
        let shallow = shallow.map(|path| (path, RecursiveMode::NonRecursive));
        let deep = SOURCE_FOLDERS.map(|name| (app.absolute(name), RecursiveMode::Recursive));
        self.add(shallow.chain(deep))
    }

    /// Also watches the folders that hold these files, but not what lies below: `public` may be huge.
    /// Returns whether any of them is new.
    pub fn extend_to(&mut self, app: &App, files: impl IntoIterator<Item = PathBuf>) -> notify::Result<bool> {
        let usual = SOURCE_FOLDERS.map(|name| app.absolute(name));
        let is_usual = |folder: &Path| folder == app.root() || usual.iter().any(|own| folder.starts_with(own));
        let mut new = Vec::new();
        for file in files {
            let folder = file.parent().filter(|folder| !is_usual(folder) && self.others.insert(folder.into()));
            new.extend(folder.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive)));
        }
        let has_new = !new.is_empty();
        self.add(new.into_iter()).map(|()| has_new)
    }

    fn add(&mut self, folders: impl Iterator<Item = (PathBuf, RecursiveMode)>) -> notify::Result<()> {
        for (folder, mode) in folders {
            if !self.covers(&folder) && folder.is_dir() {
                self.watched.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.clone());
                match self.watcher.watch(&folder, mode) {
                    // A checkout may remove a folder at any moment. It is watched when it comes back.
                    Err(error) if matches!(error.kind, ErrorKind::PathNotFound) => {
                        self.watched.lock().unwrap_or_else(PoisonError::into_inner).remove(&folder);
                    }
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    /// Whether the app was removed, even if it is there again. Its top is not reported while a process stands in it.
    pub fn has_lost(&self, app: &App) -> bool {
        !SOURCE_FOLDERS.iter().any(|name| self.covers(&app.absolute(name)))
    }

    fn covers(&self, folder: &Path) -> bool {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner).contains(folder)
    }

    /// Waits until the changes made so far have been reported, where that can be known. False if they may not be.
    pub fn catch_up(&mut self) -> bool {
        self.marker.as_mut().is_none_or(|(file, marks)| {
            marks.try_iter().for_each(drop);
            file.rewind().and_then(|()| file.write_all(b".")).is_ok() && marks.recv_timeout(LONGEST_CATCH_UP).is_ok()
        })
    }
}

/// A folder, or a file that the index or the rules read. Logs and databases change all the time.
fn is_source(path: &Path) -> bool {
    path.extension()
        .is_none_or(|own| ["cfc", "cfm", "json", "toml", "zip"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}
