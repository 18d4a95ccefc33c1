//! The one writer: follows an editor's buffers and the disk, and hands out views of both. It never parses.

use std::{sync::Arc, time::Instant};

use crate::{
    Db,
    buffer::Buffer,
    db::Tables,
    derived::{Input, Key},
    disk::{self, Stamp},
    folder_of,
};
use project::App;

pub struct Store {
    current: Db,
}

impl Store {
    /// Reads no source yet.
    pub fn new(app: App) -> Self {
        Self { current: Db::of(app) }
    }

    pub fn app(&self) -> &App {
        self.current.app()
    }

    pub fn db(&self) -> Db {
        self.current.clone()
    }

    /// Takes `text` for the file's contents until [`Store::close_buffer`]. The file need not exist.
    pub fn set_buffer(&mut self, path: &str, text: &str) {
        let open = self.current.tables().buffers.get(path).cloned();
        if open.as_ref().is_some_and(|buffer| buffer.text() == text) {
            return;
        }
        let read = self.current.tables().files.get(path).and_then(|slot| slot.get()?.value.clone());
        let unchanged = read.filter(|source| source.skipped().is_none() && source.text() == text);
        self.change(|tables| {
            let changed = Vec::from_iter(unchanged.is_none().then(|| Input::File(path).key()));
            tables.files.remove(path);
            tables.buffers.insert(path.into(), unchanged.map_or_else(|| Buffer::unparsed(text), Buffer::parsed));
            changed
        });
        if open.is_none() {
            self.changed(path);
        }
    }

    pub fn close_buffer(&mut self, path: &str) {
        self.change(|tables| Vec::from_iter(tables.buffers.remove(path).map(|_| Input::File(path).key())));
        self.changed(path);
    }

    /// Checks one file or folder that may have been written, made or removed. Returns whether anything read differs.
    pub fn changed(&mut self, path: &str) -> bool {
        let folders: Vec<&str> =
            std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder_of(path))).collect();
        let is_below =
            |other: &str| path.is_empty() || other.strip_prefix(path).is_some_and(|rest| rest.starts_with('/'));
        self.check(false, |other| folders.contains(&other) || is_below(other))
    }

    /// Checks everything that was read against the disk, mostly by size and time. Returns whether anything differs.
    pub fn refresh(&mut self) -> bool {
        let (start, root) = (Instant::now(), self.app().root().to_owned());
        tracing::debug!(?root, "disk scan started");
        let differs = match self.app().rearranged() {
            Some(app) => {
                self.restart(app);
                true
            }
            None => self.check(true, |_| true),
        };
        tracing::debug!(?root, differs, took = ?start.elapsed(), "disk scan finished");
        differs
    }

    /// Forgets all that was read and derived, and keeps the buffers.
    pub fn reset(&mut self) {
        self.restart(self.app().clone());
    }

    fn restart(&mut self, app: App) {
        let buffers = self.current.tables().buffers.clone();
        self.current = Db::with_tables(app, Tables { buffers, ..Tables::default() });
    }

    /// The files that have been looked at on disk since the last call, for whoever watches the disk.
    pub fn take_newly_read(&mut self) -> Vec<Arc<str>> {
        std::mem::take(&mut self.current.tables().newly_read).into_iter().collect()
    }

    fn check(&mut self, trust_stamps: bool, concerns: impl Fn(&str) -> bool) -> bool {
        let app = self.app().clone();
        let tables = self.current.tables();
        let stale_files = tables.files.iter().filter(|(path, slot)| {
            let holds = |read: &disk::Watched<Option<Arc<crate::Source>>>| {
                let absolute = app.absolute(path);
                read.holds(&absolute, trust_stamps, |source| disk::is_same_source(&absolute, source.as_deref()))
            };
            // A file that another thread is still reading may be from before the change.
            concerns(path) && !slot.get().is_some_and(holds)
        });
        let files: Vec<_> = stale_files.map(|(path, _)| path.clone()).collect();
        let stale_folders = tables.folders.iter().filter(|(path, _)| concerns(path)).filter(|(path, listing)| {
            let absolute = app.absolute(path);
            let unsaved = tables.buffers.keys().map(|path| &**path);
            !listing.holds(&absolute, trust_stamps, |children| *children == disk::list(&absolute, path, unsaved))
        });
        let folders: Vec<_> = stale_folders.map(|(path, _)| path.clone()).collect();
        let stale_stamps =
            tables.stamps.iter().filter(|(path, stamp)| concerns(path) && Stamp::of(&app.absolute(path)) != **stamp);
        let stamps: Vec<_> = stale_stamps.map(|(path, _)| path.clone()).collect();
        drop(tables);

        let differs = !stamps.is_empty() || !files.is_empty() || !folders.is_empty();
        if differs {
            self.change(|tables| {
                let files = files.iter().filter_map(|path| tables.files.remove(path).map(|_| Input::File(path).key()));
                let folders =
                    folders.iter().filter_map(|path| tables.folders.remove(path).map(|_| Input::Folder(path).key()));
                let stamps =
                    stamps.iter().filter_map(|path| tables.stamps.remove(path).map(|_| Input::Stamp(path).key()));
                files.chain(folders).chain(stamps).collect()
            });
        }
        differs
    }

    /// `edit` returns the inputs that it changed. The tables are copied only while an older snapshot is in use.
    fn change(&mut self, edit: impl FnOnce(&mut Tables) -> Vec<Key>) {
        if Arc::get_mut(&mut self.current.shared).is_none() {
            let copy = self.current.tables().clone();
            self.current = Db::with_tables(self.app().clone(), copy);
        }
        let mut tables = self.current.tables();
        let changed = edit(&mut tables);
        tables.derived.invalidate(changed);
    }
}
