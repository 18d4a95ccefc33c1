//! Asks the system for the changes in one app, since not every editor reports them.

use std::{
    collections::HashSet,
    fs::File,
    io::{Seek, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
    time::Duration,
};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use project::App;

/// The folders at an app's top that hold source, in either layout.
const SOURCE_FOLDERS: [&str; 10] =
    ["app", "config", "controllers", "events", "global", "migrator", "models", "plugins", "tests", "views"];

const LONGEST_CATCH_UP: Duration = Duration::from_millis(20);

pub struct Watch {
    watcher: RecommendedWatcher,
    watched: Arc<Mutex<HashSet<PathBuf>>>,
    /// A scratch file, and its events. Linux reports events in order, so one of these comes after all earlier ones.
    marker: Option<(File, mpsc::Receiver<()>)>,
}

impl Watch {
    pub fn new(on_change: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let watched = Arc::<Mutex<HashSet<PathBuf>>>::default();
        let scratch = tempfile::NamedTempFile::new().ok().filter(|_| cfg!(target_os = "linux"));
        let (folders, marker) = (watched.clone(), scratch.as_ref().map(|file| file.path().to_owned()));
        let (mark, marks) = mpsc::channel();
        let on_event = move |event: notify::Result<Event>| {
            let Ok(event) = event else { return on_change() };
            if marker.as_ref().is_some_and(|marker| event.paths.contains(marker)) {
                _ = mark.send(());
            } else if event.need_rescan() || event.paths.iter().any(|path| is_source(path)) {
                // A folder that is made anew must be watched anew.
                folders.lock().unwrap_or_else(PoisonError::into_inner).retain(|own| !event.paths.contains(own));
                on_change();
            }
        };
        let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let scratch = scratch.filter(|file| watcher.watch(file.path(), RecursiveMode::NonRecursive).is_ok());
        Ok(Self { watcher, watched, marker: scratch.map(|file| (file.into_file(), marks)) })
    }

    /// Watches the folders that are not yet watched.
    pub fn extend(&mut self, app: &App) -> notify::Result<()> {
        let shallow = [app.root().to_owned(), app.absolute("vendor")].map(|path| (path, RecursiveMode::NonRecursive));
        let deep = SOURCE_FOLDERS.map(|name| (app.absolute(name), RecursiveMode::Recursive));
        for (folder, mode) in shallow.into_iter().chain(deep).filter(|(folder, _)| folder.is_dir()) {
            let is_new = self.watched.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.clone());
            if is_new {
                self.watcher.watch(&folder, mode)?;
            }
        }
        Ok(())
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
        .is_none_or(|own| ["cfc", "cfm", "json", "toml"].iter().any(|known| own.eq_ignore_ascii_case(known)))
}
