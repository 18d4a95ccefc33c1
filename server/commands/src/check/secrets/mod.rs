//! Keeps the secrets that stand in the source out of messages, excerpts and diffs.
//!
//! Only the place where a secret is written is masked, so the same text elsewhere stays readable.

mod names;
mod places;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, ops::Range};

use project::{
    plan::{Action, Change, Plan},
    text,
};

use crate::Changes;

pub struct Secrets<'a> {
    text: &'a str,
    /// The text with a star for each byte of a secret, so that offsets and lines stay as they are.
    masked: String,
    places: Vec<Range<usize>>,
}

impl<'a> Secrets<'a> {
    pub fn of(path: &str, text: &'a str) -> Self {
        let places = places::all_in(path, text);
        let mut masked = text.as_bytes().to_vec();
        for place in &places {
            masked[place.clone()].iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b'*');
        }
        Self { text, masked: String::from_utf8_lossy(&masked).into_owned(), places }
    }

    pub fn masked(&self, range: Range<usize>) -> String {
        self.masked.get(range).unwrap_or_default().into()
    }

    /// A message about this part of the text, which it may quote.
    pub fn masked_in(&self, message: &str, about: Range<usize>) -> String {
        let shared = self.places.iter().map(|place| place.start.max(about.start)..place.end.min(about.end));
        let quoted = shared.filter_map(|range| self.text.get(range));
        // A message also has words and signs of its own, which a scrap of a secret may equal.
        quoted
            .filter(|secret| secret.len() > 3)
            .fold(message.into(), |message, secret| message.replace(secret, "*****"))
    }
}

/// The masked diff for each diff of a plan. A diff alone will not do, as it can start in the middle of a secret.
#[derive(Default)]
pub struct Diffs(HashMap<String, String>);

impl Diffs {
    pub fn of(plan: &Plan) -> Self {
        let both = |change: &Change| masked_change(change).map(|masked| (change.diff(), masked.diff()));
        Self(plan.changes().iter().filter_map(both).collect())
    }

    pub fn mask(&self, changes: Changes) -> Changes {
        changes.with_masked_diffs(|diff| self.0.get(diff).map_or(diff, String::as_str).into())
    }
}

/// `None` when there is nothing to hide.
fn masked_change(change: &Change) -> Option<Change> {
    let mut has_secrets = false;
    let mut masked = |bytes: &[u8]| {
        let text = text::decode(bytes);
        let secrets = Secrets::of(&change.path, &text);
        has_secrets |= !secrets.places.is_empty();
        secrets.masked.into_bytes()
    };
    let action = match &change.action {
        Action::Create(after) => Action::Create(masked(after)),
        Action::Delete(before) => Action::Delete(masked(before)),
        Action::Edit { before, after } | Action::Replace { before, after } => {
            Action::Edit { before: masked(before), after: masked(after) }
        }
        _ => return None,
    };
    has_secrets.then(|| Change { path: change.path.clone(), action })
}
