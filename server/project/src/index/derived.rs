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

/// Derives a value again, which settles the doubt about it.
pub(super) type Recheck = Arc<dyn Fn(&Snapshot) + Send + Sync>;

/// What a value needs so that its readers can outlive it.
#[derive(Clone)]
pub(super) struct Stable {
    pub recheck: Recheck,
    pub are_equal: fn(&Value, &Value) -> bool,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub value: Value,
    /// In the order in which they were read.
    pub inputs: Arc<[Key]>,
    pub stable: Option<Stable>,
}

type KeySet = HashSet<Key, RandomState>;

#[derive(Clone, Default)]
pub(super) struct Derived {
    entries: FastMap<Key, Entry>,
    readers: FastMap<Key, KeySet>,
    /// The entries that are not yet among the `readers`, which only a change needs.
    new: Vec<Key>,
    /// Dropped values whose readers are kept for as long as they may come out the same.
    doubtful: FastMap<Key, (Value, Stable)>,
    /// The keys that were found, since the last change, to rest on nothing doubtful.
    sound: KeySet,
}

impl Derived {
    /// A value that rests on a doubtful one is not handed out. The error is the recheck to run before asking again.
    pub fn get(&mut self, key: Key) -> Result<Option<Value>, Recheck> {
        let Some(value) = self.entries.get(&key).map(|entry| entry.value.clone()) else { return Ok(None) };
        self.first_doubt_under(key).map_or(Ok(Some(value)), Err)
    }

    /// Searches in the order of reading, so that it finds only what deriving the value anew would ask for too.
    fn first_doubt_under(&mut self, key: Key) -> Option<Recheck> {
        if self.doubtful.is_empty() {
            return None;
        }
        let (mut seen, mut pending) = (KeySet::default(), vec![key]);
        while let Some(key) = pending.pop() {
            if let Some((_, stable)) = self.doubtful.get(&key) {
                return Some(stable.recheck.clone());
            }
            if let Some(entry) = self.entries.get(&key).filter(|_| !self.sound.contains(&key) && seen.insert(key)) {
                pending.extend(entry.inputs.iter().rev());
            }
        }
        self.sound.extend(seen);
        None
    }

    /// If the value was doubtful and has changed, its readers are dropped before anything new can read it.
    pub fn insert(&mut self, key: Key, entry: Entry) {
        if self.doubtful.remove(&key).is_some_and(|(before, stable)| !(stable.are_equal)(&before, &entry.value)) {
            self.drop_readers(vec![key]);
        }
        self.new.push(key);
        self.entries.insert(key, entry);
    }

    /// Drops every value that rests on one of these inputs, directly or through another.
    pub fn invalidate(&mut self, changed: Vec<Key>) {
        self.sound = KeySet::default();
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
                for input in &*entry.inputs {
                    let forget = |readers: &mut KeySet| readers.remove(&key) && readers.is_empty();
                    if self.readers.get_mut(input).is_some_and(forget) {
                        self.readers.remove(input);
                    }
                }
                match entry.stable {
                    Some(stable) => _ = self.doubtful.insert(key, (entry.value, stable)),
                    None => changed.push(key),
                }
            }
        }
    }

    /// The dropped values that something still rests on.
    pub fn doubts(&mut self) -> Vec<(Key, Recheck)> {
        self.doubtful.retain(|key, _| self.readers.contains_key(key));
        self.doubtful.iter().map(|(key, (_, stable))| (*key, stable.recheck.clone())).collect()
    }

    /// Counts a doubtful value that cannot be derived again as changed.
    pub fn give_up(&mut self, key: Key) {
        if self.doubtful.remove(&key).is_some() {
            self.drop_readers(vec![key]);
        }
    }
}
