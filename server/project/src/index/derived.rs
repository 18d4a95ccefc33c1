//! The values that were computed from the app, and what each of them read.

use std::{
    any::{Any, TypeId},
    collections::{HashMap, HashSet},
    hash::BuildHasher,
    sync::Arc,
};

use foldhash::{fast::RandomState, quality::FixedState};

use super::Snapshot;

/// Something that a derived value can depend on.
#[derive(Hash)]
pub(super) enum Input<'a> {
    File(&'a str),
    Folder(&'a str),
    Derived(TypeId, &'a str),
}

pub(super) type Key = u64;
pub(super) type Value = Arc<dyn Any + Send + Sync>;
pub(super) type FastMap<K, V> = HashMap<K, V, RandomState>;

impl Input<'_> {
    pub fn key(&self) -> Key {
        FixedState::default().hash_one(self)
    }
}

/// Derives a value again, and says whether it came out the same.
pub(super) type Recheck = Arc<dyn Fn(&Snapshot) -> bool + Send + Sync>;

#[derive(Clone)]
pub(super) struct Entry {
    pub value: Value,
    pub inputs: Arc<[Key]>,
    pub recheck: Option<Recheck>,
}

#[derive(Clone, Default)]
pub(super) struct Derived {
    entries: FastMap<Key, Entry>,
    readers: FastMap<Key, HashSet<Key, RandomState>>,
    /// The entries that are not yet among the `readers`, which only a change needs.
    new: Vec<Key>,
    /// Dropped values whose readers are kept for as long as they may come out the same.
    doubtful: Vec<(Key, Recheck)>,
}

impl Derived {
    pub fn get(&self, key: Key) -> Option<Value> {
        self.entries.get(&key).map(|entry| entry.value.clone())
    }

    pub fn insert(&mut self, key: Key, entry: Entry) {
        self.new.push(key);
        self.entries.insert(key, entry);
    }

    /// Drops every value that rests on one of these inputs, directly or through another.
    pub fn invalidate(&mut self, mut changed: Vec<Key>) {
        for key in std::mem::take(&mut self.new) {
            for &input in &*self.entries[&key].inputs {
                self.readers.entry(input).or_default().insert(key);
            }
        }
        while let Some(input) = changed.pop() {
            for key in self.readers.remove(&input).unwrap_or_default() {
                let Some(entry) = self.entries.remove(&key) else { continue };
                for input in &*entry.inputs {
                    let forget = |readers: &mut HashSet<_, _>| readers.remove(&key) && readers.is_empty();
                    if self.readers.get_mut(input).is_some_and(forget) {
                        self.readers.remove(input);
                    }
                }
                match entry.recheck {
                    Some(recheck) => self.doubtful.push((key, recheck)),
                    None => changed.push(key),
                }
            }
        }
    }

    /// The dropped values that something still rests on. Each must be rechecked, and invalidated if it differs.
    pub fn take_doubtful(&mut self) -> Vec<(Key, Recheck)> {
        let is_read = |(key, _): &(Key, Recheck)| self.readers.contains_key(key);
        std::mem::take(&mut self.doubtful).into_iter().filter(is_read).collect()
    }
}
