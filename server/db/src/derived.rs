//! The values that were computed from the app, and what each of them read.

use std::{
    any::{Any, TypeId},
    collections::{BTreeSet, HashMap, HashSet},
    hash::BuildHasher,
    sync::Arc,
};

use foldhash::{fast::RandomState, quality::FixedState};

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

/// Which readers of a value no longer hold, now that it has been derived again.
pub(crate) enum Outdated {
    All,
    Only(Vec<Key>),
}

/// What a value needs so that its readers can outlive it.
#[derive(Clone)]
pub(crate) struct Stable<R> {
    /// Derives the value again, after which it is no longer dirty.
    pub recheck: R,
    pub compare: fn(before: &Value, now: &Value) -> Outdated,
}

/// A value is higher than all that it read, so it can rest only on lower ones.
type Height = u32;

#[derive(Clone)]
struct Entry<R> {
    value: Value,
    /// In the order in which they were read.
    inputs: Arc<[Key]>,
    stable: Option<Box<Stable<R>>>,
    /// Worked out when the entry joins the `readers`. Until then it rests on nothing dirty.
    height: Height,
}

#[derive(Clone)]
struct Dirty<R> {
    value: Value,
    stable: Box<Stable<R>>,
    height: Height,
}

type KeySet = HashSet<Key, RandomState>;

/// `R` is a recheck, which is only kept here and handed back.
#[derive(Clone)]
pub(crate) struct Derived<R> {
    entries: FastMap<Key, Entry<R>>,
    readers: FastMap<Key, KeySet>,
    /// The entries that are not yet among the `readers`, which only a change needs.
    new: Vec<Key>,
    /// Dropped values whose readers are kept for as long as they may come out the same.
    dirty: FastMap<Key, Dirty<R>>,
    /// The dirty values whose readers are not yet among the `suspects`. Marking those can take as long as the app is
    /// large, and is spared if the value is derived again before a higher one is asked for.
    unmarked: BTreeSet<(Height, Key)>,
    /// The entries that may rest on a dirty value, each with the number of its inputs that are known not to.
    suspects: FastMap<Key, usize>,
}

impl<R> Default for Derived<R> {
    fn default() -> Self {
        Self {
            entries: FastMap::default(),
            readers: FastMap::default(),
            new: Vec::new(),
            dirty: FastMap::default(),
            unmarked: BTreeSet::new(),
            suspects: FastMap::default(),
        }
    }
}

impl<R: Clone> Derived<R> {
    /// A value that rests on a dirty one is not handed out. The error is the recheck to run before asking again.
    pub fn get(&mut self, key: Key) -> Result<Option<Value>, R> {
        let Some(entry) = self.entries.get(&key) else { return Ok(None) };
        let (value, height) = (entry.value.clone(), entry.height);
        while let Some(&(_, dirty)) = self.unmarked.first().filter(|(lowest, _)| *lowest < height) {
            self.unmarked.pop_first();
            self.suspect_readers(dirty);
        }
        if !self.suspects.contains_key(&key) {
            return Ok(Some(value));
        }
        self.first_dirty_under(key).map_or(Ok(Some(value)), Err)
    }

    /// Searches in the order of reading, so that it finds only what deriving the value anew would ask for too.
    fn first_dirty_under(&mut self, key: Key) -> Option<R> {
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
                Some(dirty) => return Some(dirty.stable.recheck.clone()),
                None => pending.push(input),
            }
        }
        None
    }

    /// If the value was dirty and has changed, its readers are dropped before anything new can read it.
    pub fn insert(&mut self, key: Key, value: Value, inputs: Arc<[Key]>, stable: Option<Stable<R>>) {
        let before = self.take_dirty(key);
        match before.as_ref().map(|before| (before.stable.compare)(&before.value, &value)) {
            Some(Outdated::All) => self.invalidate(vec![key]),
            Some(Outdated::Only(readers)) if !readers.is_empty() => self.drop_values(readers),
            _ => {}
        }
        self.suspects.remove(&key);
        self.new.push(key);
        let height = before.map_or(0, |before| before.height);
        self.entries.insert(key, Entry { value, inputs, stable: stable.map(Box::new), height });
    }

    fn take_dirty(&mut self, key: Key) -> Option<Dirty<R>> {
        self.dirty.remove(&key).inspect(|dirty| _ = self.unmarked.remove(&(dirty.height, key)))
    }

    /// Drops every value that rests on one of these inputs, directly or through another.
    pub fn invalidate(&mut self, changed: Vec<Key>) {
        self.link_new();
        let readers = changed.iter().filter_map(|input| self.readers.remove(input)).flatten().collect();
        self.drop_values(readers);
    }

    fn drop_values(&mut self, mut keys: Vec<Key>) {
        self.link_new();
        while let Some(key) = keys.pop() {
            let Some(Entry { value, inputs, stable, height }) = self.entries.remove(&key) else { continue };
            self.suspects.remove(&key);
            for input in &*inputs {
                let forget = |readers: &mut KeySet| readers.remove(&key) && readers.is_empty();
                if self.readers.get_mut(input).is_some_and(forget) {
                    self.readers.remove(input);
                }
            }
            match stable {
                Some(stable) => {
                    self.dirty.insert(key, Dirty { value, stable, height });
                    self.unmarked.insert((height, key));
                }
                None => keys.extend(self.readers.remove(&key).unwrap_or_default()),
            }
        }
    }

    /// Enters the new values among the readers of their inputs.
    pub fn link_new(&mut self) {
        for key in std::mem::take(&mut self.new) {
            let mut highest_input = 0;
            for &input in &*self.entries[&key].inputs {
                self.readers.entry(input).or_default().insert(key);
                highest_input = highest_input.max(self.entries.get(&input).map_or(0, |entry| entry.height));
            }
            self.raise(key, highest_input + 1);
        }
    }

    /// A stable value may have come out the same from higher inputs, and its readers must stay above it.
    fn raise(&mut self, key: Key, height: Height) {
        let mut pending = vec![(key, height)];
        while let Some((key, height)) = pending.pop() {
            if let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.height < height) {
                entry.height = height;
                pending.extend(self.readers.get(&key).into_iter().flatten().map(|&reader| (reader, height + 1)));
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

    /// The lowest of the dropped values that something still rests on. None of them rested on another.
    pub fn lowest_dirty_values(&mut self) -> Vec<(Key, R)> {
        self.dirty.retain(|key, _| self.readers.contains_key(key));
        self.unmarked.retain(|(_, key)| self.dirty.contains_key(key));
        let lowest = self.dirty.values().map(|dirty| dirty.height).min();
        let values = self.dirty.iter().filter(|(_, dirty)| Some(dirty.height) == lowest);
        values.map(|(key, dirty)| (*key, dirty.stable.recheck.clone())).collect()
    }

    /// Counts a dirty value that cannot be derived again as changed.
    pub fn give_up(&mut self, key: Key) {
        if self.take_dirty(key).is_some() {
            self.invalidate(vec![key]);
        }
    }
}
