use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use foldhash::fast::RandomState;
use lasso::{Spur, ThreadedRodeo};

static NAMES: LazyLock<ThreadedRodeo<Spur, RandomState>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(Default::default()));

thread_local! {
    /// Names by their very spelling, which spares folding the case and taking the table's lock.
    static SPELLINGS: RefCell<HashMap<Box<str>, Name, RandomState>> = RefCell::default();
}

/// A name as CFML compares names: without regard to letter case. It is interned, so it is as cheap as a number to copy,
/// compare and hash, and equal across files. Its text lives as long as the process.
///
/// Names sort in the order in which the process met them, which is good for a search and never for a result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Spur);

impl Name {
    pub fn new(text: &str) -> Self {
        SPELLINGS.with_borrow_mut(|spellings| {
            spellings.get(text).copied().unwrap_or_else(|| {
                let name = Self(NAMES.get_or_intern(text.to_ascii_lowercase()));
                spellings.insert(text.into(), name);
                name
            })
        })
    }

    /// In lower case. The spelling that a user wrote is in the node.
    pub fn as_str(self) -> &'static str {
        NAMES.resolve(&self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Whether the name is among these words, in any letter case.
#[inline]
pub fn is_one_of(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a character can be part of a variable's or a function's name.
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '€' | '£')
}
