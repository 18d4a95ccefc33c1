//! The app at one moment. Each derived value is computed once, when first asked for.

use std::{
    any::{Any, TypeId},
    collections::HashSet,
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use project::App;
use rayon::prelude::*;

use crate::{
    Source,
    buffer::Buffer,
    derived::{Derived, FastMap, Input, Key, Outdated, Stable, Value},
    disk::{Child, Stamp, Watched},
};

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

pub(crate) type Recheck = Arc<dyn Fn(&Db) + Send + Sync>;

type FileSlot = Arc<OnceLock<Watched<Option<Arc<Source>>>>>;

#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub buffers: FastMap<Arc<str>, Arc<Buffer>>,
    pub files: FastMap<Arc<str>, FileSlot>,
    pub folders: FastMap<Arc<str>, Arc<Watched<Vec<Child>>>>,
    pub stamps: FastMap<Arc<str>, Stamp>,
    /// Of `files` and `stamps`.
    pub newly_read: HashSet<Arc<str>>,
    pub derived: Derived<Recheck>,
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
    pub(crate) fn untracked(&self) -> Self {
        Self { shared: self.shared.clone(), reads: None }
    }

    /// Notes that the input is read, and gets its value once for each value being derived.
    pub(crate) fn read<T: Any + Send + Sync>(
        &self,
        input: &Input,
        get: impl FnOnce(Key) -> Option<Arc<T>>,
    ) -> Option<Arc<T>> {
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
            Some(Stable::<Recheck> {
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
        stable: impl FnOnce() -> Option<Stable<Recheck>>,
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
}
