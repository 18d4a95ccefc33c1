//! Maps and sets that hash quickly, and alike in every run.

use std::collections::{HashMap, HashSet};

pub(crate) type FastMap<K, V> = HashMap<K, V, foldhash::fast::FixedState>;

pub(crate) type FastSet<T> = HashSet<T, foldhash::fast::FixedState>;
