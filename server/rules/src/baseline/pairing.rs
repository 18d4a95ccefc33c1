//! Which entry of a file stands for which of its findings.

use std::collections::{HashMap, VecDeque};

use syntax::File;

use super::Entry;

/// What an entry and a finding must share, besides the rule.
#[derive(Clone, Copy)]
enum Likeness {
    /// The function, the statement, and the code on these sides of it.
    Context(&'static [usize]),
    /// The function, the statement, and the tags on these sides of it.
    Tags(&'static [usize]),
    /// The function and the statement, outside a page.
    Statement,
    /// The statement and the code on both sides, where the entry's function is gone.
    RenamedFunction,
    /// The text, which is all that an entry of format version 1 has.
    Text,
}

const BEFORE: &[usize] = &[0];
const AFTER: &[usize] = &[1];
const BOTH: &[usize] = &[0, 1];

/// The surest first, so that of two equal statements the one in new surroundings is left over.
const ROUNDS: [Likeness; 9] = [
    Likeness::Context(BOTH),
    Likeness::Context(BEFORE),
    Likeness::Context(AFTER),
    Likeness::Tags(BOTH),
    Likeness::Tags(BEFORE),
    Likeness::Tags(AFTER),
    Likeness::Statement,
    Likeness::RenamedFunction,
    Likeness::Text,
];

impl Likeness {
    fn key(self, entry: &Entry) -> Option<Vec<&str>> {
        let rule = entry.rule.as_str();
        let Some(identity) = &entry.identity else {
            return matches!(self, Self::Text).then(|| vec![rule, &entry.text]);
        };
        let (function, statement) = (identity.function.as_str(), identity.statement.as_str());
        let (around, sides) = match self {
            Self::Context(sides) => (&identity.context, sides),
            Self::Tags(sides) => (identity.tags.as_ref()?, sides),
            Self::Statement => return identity.tags.is_none().then(|| vec![rule, function, statement]),
            Self::RenamedFunction => return Some(vec![rule, statement, &identity.context[0], &identity.context[1]]),
            Self::Text => return Some(vec![rule, &entry.text]),
        };
        Some([rule, function, statement].into_iter().chain(sides.iter().map(|side| around[*side].as_str())).collect())
    }

    fn applies_to(self, accepted: &Entry, file: &File) -> bool {
        match (self, &accepted.identity) {
            (Self::Text, identity) => identity.is_none(),
            (Self::RenamedFunction, Some(identity)) => {
                !identity.function.is_empty() && file.function(&identity.function).is_none()
            }
            _ => true,
        }
    }
}

/// For each of `found`, the position of its entry in `accepted`. No entry is used twice.
pub fn pair(file: &File, found: &[Entry], accepted: &[Entry]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; found.len()];
    let mut is_used = vec![false; accepted.len()];
    for likeness in ROUNDS {
        let mut free = HashMap::<_, VecDeque<usize>>::new();
        for (position, entry) in accepted.iter().enumerate() {
            if !is_used[position]
                && likeness.applies_to(entry, file)
                && let Some(key) = likeness.key(entry)
            {
                free.entry(key).or_default().push_back(position);
            }
        }
        for (entry, pair) in found.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = likeness.key(entry).and_then(|key| free.get_mut(&key)?.pop_front());
            pair.iter().for_each(|position| is_used[*position] = true);
        }
    }
    pairs
}
