//! The app at one moment. Files, folders and derived views are each read or computed once, when first asked for.

use std::{
    any::{Any, TypeId},
    collections::HashSet,
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use rayon::prelude::*;

use crate::{
    Source,
    archive::in_zipped_plugin,
    buffer::Buffer,
    derived::{Derived, FastMap, Input, Key, Outdated, Stable, Value},
    disk::{self, Child, Stamp, Watched},
};
use project::App;

/// Each input with its value, if it has one, and its place in the order of reading.
#[derive(Default)]
struct Reads {
    inputs: FastMap<Key, (usize, Option<Value>)>,
    count: usize,
}

impl Reads {
    fn note(&mut self, key: Key, value: Option<Value>) {
        self.count += 1;
        self.inputs.insert(key, (self.count, value));
    }

    fn in_order(&self) -> Arc<[Key]> {
        let mut inputs: Vec<_> = self.inputs.iter().map(|(key, (place, _))| (*place, *key)).collect();
        inputs.sort_unstable();
        inputs.into_iter().map(|(_, key)| key).collect()
    }
}

type FileSlot = Arc<OnceLock<Watched<Option<Arc<Source>>>>>;

#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub buffers: FastMap<Arc<str>, Arc<Buffer>>,
    pub files: FastMap<Arc<str>, FileSlot>,
    pub folders: FastMap<Arc<str>, Arc<Watched<Vec<Child>>>>,
    pub stamps: FastMap<Arc<str>, Stamp>,
    /// Of `files` and `stamps`.
    pub newly_read: HashSet<Arc<str>>,
    pub derived: Derived,
}

pub(crate) struct Shared {
    pub app: App,
    pub tables: Mutex<Tables>,
}

/// A view of the app that later edits do not change. Cloning is cheap, and it can be used from many threads.
#[derive(Clone)]
pub struct Db {
    pub(crate) shared: Arc<Shared>,
    /// What the value being derived has read so far, with what it got: asking again takes no lock that others need.
    reads: Option<Arc<Mutex<Reads>>>,
}

impl Db {
    /// The app as it is on disk, for one use. A [`Store`](crate::Store) follows changes.
    pub fn of(app: App) -> Self {
        Self::with_tables(app, Tables::default())
    }

    pub(crate) fn with_tables(app: App, tables: Tables) -> Self {
        Self { shared: Arc::new(Shared { app, tables: Mutex::new(tables) }), reads: None }
    }

    pub fn app(&self) -> &App {
        &self.shared.app
    }

    pub(crate) fn tables(&self) -> MutexGuard<'_, Tables> {
        self.shared.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reads(&self) -> Option<MutexGuard<'_, Reads>> {
        self.reads.as_ref().map(|reads| reads.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The same app, for reads that the value being derived does not rest on.
    fn untracked(&self) -> Self {
        Self { shared: self.shared.clone(), reads: None }
    }

    /// Notes that the input is read, and gets its value once for each value being derived.
    fn read<T: Any + Send + Sync>(&self, input: &Input, get: impl FnOnce(Key) -> Option<Arc<T>>) -> Option<Arc<T>> {
        let key = input.key();
        if let Some(seen) = self.reads().and_then(|reads| reads.inputs.get(&key)?.1.clone()) {
            return seen.downcast().ok();
        }
        let value = get(key);
        if let Some(mut reads) = self.reads() {
            reads.note(key, value.clone().map(|value| value as Value));
        }
        value
    }

    /// Computes a value once per type and `key`, and keeps it across edits until something that `compute` read changes.
    ///
    /// `compute` must learn about the app only from the snapshot that it is given, and must not ask for its own value.
    pub fn derive<T: Any + Send + Sync>(&self, key: &str, compute: impl FnOnce(&Db) -> T) -> Arc<T> {
        let Ok(value) = self.try_derive(key, |db| Ok::<_, Infallible>(compute(db)));
        value
    }

    /// Like [`Db::derive`], for work that may stop early. Nothing is kept of an error.
    pub fn try_derive<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        compute: impl FnOnce(&Db) -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        self.keep(key, compute, || None)
    }

    /// Like [`Db::derive`], for a value that many others rest on and that most edits leave as it was.
    /// After an edit it is computed again before any of those others is used, and they are kept if it is equal.
    pub fn derive_stable<T, F>(&self, key: &str, compute: F) -> Arc<T>
    where
        F: Fn(&Db, &str) -> T + Copy + Send + Sync + 'static,
        T: Any + Send + Sync + PartialEq,
    {
        let stable = || {
            let key = key.to_owned();
            Some(Stable {
                recheck: Arc::new(move |db| drop(db.derive_stable(&key, compute))),
                compare: |before, now| match before.downcast_ref::<T>() == now.downcast_ref::<T>() {
                    true => Outdated::Only(Vec::new()),
                    false => Outdated::All,
                },
            })
        };
        let Ok(value) = self.keep(key, |db| Ok::<_, Infallible>(compute(db, key)), stable);
        value
    }

    pub(crate) fn keep<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        compute: impl FnOnce(&Db) -> Result<T, E>,
        stable: impl FnOnce() -> Option<Stable>,
    ) -> Result<Arc<T>, E> {
        let mut error = None;
        let get = |key| {
            self.rechecked(key).or_else(|| {
                // Two threads may both compute it. Waiting could deadlock, as waiting threads take on other work.
                let reader = Self { shared: self.shared.clone(), reads: Some(Arc::default()) };
                let value = Arc::new(compute(&reader).map_err(|own| error = Some(own)).ok()?);
                let (inputs, stable) = (reader.reads()?.in_order(), stable());
                self.tables().derived.insert(key, value.clone(), inputs, stable);
                Some(value)
            })
        };
        let value = self.read(&Input::Derived(TypeId::of::<T>(), key), get);
        value.ok_or_else(|| error.expect("a kept value has the type in its key"))
    }

    /// The value that [`Db::derive`] has kept under this key, if any.
    pub fn kept<T: Any + Send + Sync>(&self, key: &str) -> Option<Arc<T>> {
        self.read(&Input::Derived(TypeId::of::<T>(), key), |key| self.rechecked(key))
    }

    /// The kept value, if it is still there once the stable values under it have been computed again.
    fn rechecked<T: Any + Send + Sync>(&self, key: Key) -> Option<Arc<T>> {
        loop {
            let kept = self.tables().derived.get(key);
            match kept {
                Ok(value) => return value?.downcast().ok(),
                Err(recheck) => recheck(&self.untracked()),
            }
        }
    }

    /// Computes the stable values that edits have touched, from the bottom up and on all cores, and not one by one when
    /// they are needed. It changes no answer, and visits nothing that rests on those which come out the same.
    pub fn recheck_all(&self) {
        loop {
            let dirty = self.tables().derived.lowest_dirty_values();
            if dirty.is_empty() {
                return;
            }
            dirty.par_iter().with_min_len(16).for_each(|(key, recheck)| {
                // A panic is left to the request that needs the value.
                if catch_unwind(AssertUnwindSafe(|| recheck(&self.untracked()))).is_err() {
                    self.tables().derived.give_up(*key);
                }
            });
        }
    }

    /// Does now what the next change would have to do first, which takes as long as there are newly derived values.
    pub fn prepare_for_a_change(&self) {
        self.tables().derived.link_new();
    }

    /// The file as it is now, unsaved edits included. The path must be spelt as on disk: see [`Db::find`].
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        if let Some((zip, inner)) = in_zipped_plugin(path) {
            return self.archive(zip).source(inner, path);
        }
        self.read(&Input::File(path), |_| self.load(path))
    }

    fn load(&self, path: &str) -> Option<Arc<Source>> {
        let mut tables = self.tables();
        if let Some(buffer) = tables.buffers.get(path).cloned() {
            drop(tables);
            return Some(buffer.source(path).clone());
        }
        let slot = tables.files.get(path).cloned().unwrap_or_else(|| {
            let path = Arc::<str>::from(path);
            tables.newly_read.insert(path.clone());
            tables.files.entry(path).or_default().clone()
        });
        drop(tables);
        let read = || {
            let absolute = self.app().absolute(path);
            Watched::read(&absolute, || disk::read_source(&absolute, path))
        };
        slot.get_or_init(read).value.clone()
    }

    /// The size and times of a file on disk, for a value that is computed from it in some other way.
    pub(crate) fn stamp(&self, path: &str) -> Stamp {
        *self.read(&Input::Stamp(path), |_| Some(Arc::new(self.load_stamp(path)))).expect("every path has a stamp")
    }

    fn load_stamp(&self, path: &str) -> Stamp {
        let mut tables = self.tables();
        if !tables.stamps.contains_key(path) {
            tables.newly_read.insert(path.into());
            tables.stamps.insert(path.into(), Stamp::of(&self.app().absolute(path)));
        }
        tables.stamps[path]
    }

    /// Whether the file exists and parses as it is now.
    pub fn parses(&self, path: &str) -> bool {
        self.source(path).is_some_and(|source| !source.has_errors())
    }

    /// Parses these files on all cores. Those that do not exist are left out.
    pub fn sources(&self, paths: &[String]) -> Vec<Arc<Source>> {
        paths.par_iter().filter_map(|path| self.source(path)).collect()
    }

    /// The same, without making the value that is being derived depend on them.
    pub fn preload(&self, paths: &[String]) {
        self.untracked().sources(paths);
    }

    fn listing(&self, folder: &str) -> Arc<Watched<Vec<Child>>> {
        if let Some((zip, inner)) = in_zipped_plugin(folder) {
            return Arc::new(Watched::unstamped(self.archive(zip).children(inner)));
        }
        self.read(&Input::Folder(folder), |_| Some(self.list(folder))).expect("every folder has a listing")
    }

    fn list(&self, folder: &str) -> Arc<Watched<Vec<Child>>> {
        let mut tables = self.tables();
        if let Some(listing) = tables.folders.get(folder) {
            return listing.clone();
        }
        let absolute = self.app().absolute(folder);
        let unsaved = tables.buffers.keys().map(|path| &**path);
        let listing = Arc::new(Watched::read(&absolute, || disk::list(&absolute, folder, unsaved)));
        tables.folders.insert(folder.into(), listing.clone());
        listing
    }

    /// The file or folder that Wheels would take for `path`: letter case is ignored, and `..` stays inside the app.
    pub fn find(&self, path: &str) -> Option<String> {
        let mut found = String::with_capacity(path.len());
        for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                found.truncate((!found.is_empty()).then(|| found.rfind('/').unwrap_or(0))?);
                continue;
            }
            let (listing, lower) = (self.listing(&found), part.to_lowercase());
            let first = listing.value.partition_point(|child| child.lower < lower);
            let alike = listing.value[first..].iter().take_while(|child| child.lower == lower);
            found
                .extend([if found.is_empty() { "" } else { "/" }, &alike.min_by_key(|child| child.name != part)?.name]);
        }
        Some(found)
    }

    /// The names of the files and folders directly in a folder, sorted.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.listing(folder).value.iter().map(|child| child.name.clone()).collect()
    }

    /// The `.cfc` and `.cfm` files at any depth under a folder, sorted.
    pub fn files_under(&self, folder: &str) -> Vec<String> {
        self.walk(folder, &[])
    }

    /// The app's own `.cfc` and `.cfm` files: all but the framework, packages and plugins.
    pub fn files(&self) -> Vec<String> {
        self.own_files().0.clone()
    }

    /// Whether the path is among [`Db::files`].
    pub fn is_own_file(&self, path: &str) -> bool {
        self.own_files().0.binary_search_by(|own| own.as_str().cmp(path)).is_ok()
    }

    fn own_files(&self) -> Arc<OwnFiles> {
        const FOREIGN: &[&str] = &["vendor", "wheels", "plugins", "testbox", "wirebox", "modules"];
        self.derive_stable("", |db, _| OwnFiles(db.walk("", FOREIGN)))
    }

    fn walk(&self, start: &str, skipped: &[&str]) -> Vec<String> {
        let top = self.app().absolute(start);
        let mut followed = HashSet::new();
        let mut files = Vec::new();
        let mut folders = vec![start.to_owned()];
        while let Some(folder) = folders.pop() {
            for child in self.listing(&folder).value.iter().filter(|child| !child.name.starts_with('.')) {
                let path = join(&folder, &child.name);
                if !child.is_folder {
                    files.extend((child.lower.ends_with(".cfc") || child.lower.ends_with(".cfm")).then_some(path));
                    continue;
                }
                // `create app` inside an app leaves another one there.
                let is_other_app = folder.is_empty() && top.join(&path).join("vendor/wheels").is_dir();
                let is_foreign =
                    matches!(&*child.lower, "node_modules" | "web-inf") || skipped.contains(&&*path) || is_other_app;
                let repeats = |to: &std::path::PathBuf| {
                    top.starts_with(to) || to.starts_with(&top) || !followed.insert(to.clone())
                };
                if !is_foreign && !child.link.as_ref().is_some_and(repeats) {
                    folders.push(path);
                }
            }
        }
        files.sort();
        files
    }
}

#[derive(PartialEq)]
struct OwnFiles(Vec<String>);

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// The folder that holds a path of the app. That of the top is empty.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}
