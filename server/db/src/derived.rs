//! The values that were computed from the app, and what each of them read.

use std::{
    any::{Any, TypeId},
    collections::{HashMap, HashSet},
    hash::BuildHasher,
    sync::Arc,
};

use foldhash::{fast::RandomState, quality::FixedState};

use crate::Db;

/// Something that a derived value can depend on.
#[derive(Hash)]
pub(crate) enum Input<'a> {
    File(&'a str),
    Folder(&'a str),
    Stamp(&'a str),
    Derived(TypeId, &'a str),
}

pub(crate) type Key = u64;
pub(crate) type Value = Arc<dyn Any + Send + Sync>;
pub(crate) type FastMap<K, V> = HashMap<K, V, RandomState>;

impl Input<'_> {
    pub fn key(&self) -> Key {
        FixedState::default().hash_one(self)
    }
}

/// Derives a value again, after which it is no longer dirty.
pub(crate) type Recheck = Arc<dyn Fn(&Db) + Send + Sync>;

/// What a value needs so that its readers can outlive it.
#[derive(Clone)]
pub(crate) struct Stable {
    pub recheck: Recheck,
    pub are_equal: fn(&Value, &Value) -> bool,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub value: Value,
    /// In the order in which they were read.
    pub inputs: Arc<[Key]>,
    pub stable: Option<Stable>,
}

type KeySet = HashSet<Key, RandomState>;

#[derive(Clone, Default)]
pub(crate) struct Derived {
    entries: FastMap<Key, Entry>,
    readers: FastMap<Key, KeySet>,
    /// The entries that are not yet among the `readers`, which only a change needs.
    new: Vec<Key>,
    /// Dropped values whose readers are kept for as long as they may come out the same.
    dirty: FastMap<Key, (Value, Stable)>,
    /// The entries that may rest on a dirty value, each with the number of its inputs that are known not to.
    suspects: FastMap<Key, usize>,
}

impl Derived {
    /// A value that rests on a dirty one is not handed out. The error is the recheck to run before asking again.
    pub fn get(&mut self, key: Key) -> Result<Option<Value>, Recheck> {
        let Some(value) = self.entries.get(&key).map(|entry| entry.value.clone()) else { return Ok(None) };
        if !self.suspects.contains_key(&key) {
            return Ok(Some(value));
        }
        self.first_dirty_under(key).map_or(Ok(Some(value)), Err)
    }

    /// Searches in the order of reading, so that it finds only what deriving the value anew would ask for too.
    fn first_dirty_under(&mut self, key: Key) -> Option<Recheck> {
        let mut pending = vec![key];
        while let Some(&key) = pending.last() {
            let (Some(&checked), Some(entry)) = (self.suspects.get(&key), self.entries.get(&key)) else {
                pending.pop();
                continue;
            };
            let is_unsettled = |input: &Key| self.dirty.contains_key(input) || self.suspects.contains_key(input);
            let Some(skipped) = entry.inputs[checked..].iter().position(is_unsettled) else {
                self.suspects.remove(&key);
                continue;
            };
            let input = entry.inputs[checked + skipped];
            self.suspects.insert(key, checked + skipped);
            match self.dirty.get(&input) {
                Some((_, stable)) => return Some(stable.recheck.clone()),
                None => pending.push(input),
            }
        }
        None
    }

    /// If the value was dirty and has changed, its readers are dropped before anything new can read it.
    pub fn insert(&mut self, key: Key, entry: Entry) {
        if self.dirty.remove(&key).is_some_and(|(before, stable)| !(stable.are_equal)(&before, &entry.value)) {
            self.drop_readers(vec![key]);
        }
        self.suspects.remove(&key);
        self.new.push(key);
        self.entries.insert(key, entry);
    }

    /// Drops every value that rests on one of these inputs, directly or through another.
    pub fn invalidate(&mut self, changed: Vec<Key>) {
        self.drop_readers(changed);
    }

    fn drop_readers(&mut self, mut changed: Vec<Key>) {
        for key in std::mem::take(&mut self.new) {
            for &input in &*self.entries[&key].inputs {
                self.readers.entry(input).or_default().insert(key);
            }
        }
        while let Some(input) = changed.pop() {
            for key in self.readers.remove(&input).unwrap_or_default() {
                let Some(entry) = self.entries.remove(&key) else { continue };
                self.suspects.remove(&key);
                for input in &*entry.inputs {
                    let forget = |readers: &mut KeySet| readers.remove(&key) && readers.is_empty();
                    if self.readers.get_mut(input).is_some_and(forget) {
                        self.readers.remove(input);
                    }
                }
                match entry.stable {
                    Some(stable) => {
                        self.dirty.insert(key, (entry.value, stable));
                        self.suspect_readers(key);
                    }
                    None => changed.push(key),
                }
            }
        }
    }

    /// The readers of a suspect are suspects already, so repeated edits of one file mark little.
    fn suspect_readers(&mut self, key: Key) {
        let mut pending = vec![key];
        while let Some(key) = pending.pop() {
            for &reader in self.readers.get(&key).into_iter().flatten() {
                if self.suspects.insert(reader, 0).is_none() {
                    pending.push(reader);
                }
            }
        }
    }

    /// The dropped values that something still rests on.
    pub fn dirty_values(&mut self) -> Vec<(Key, Recheck)> {
        self.dirty.retain(|key, _| self.readers.contains_key(key));
        self.dirty.iter().map(|(key, (_, stable))| (*key, stable.recheck.clone())).collect()
    }

    /// Counts a dirty value that cannot be derived again as changed.
    pub fn give_up(&mut self, key: Key) {
        if self.dirty.remove(&key).is_some() {
            self.drop_readers(vec![key]);
        }
    }
}
