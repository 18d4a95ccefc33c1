//! Keeps the secrets that stand in the source out of messages, excerpts and diffs.
//!
//! Only the place where a secret is written is masked, so the same text elsewhere stays readable.

mod names;
mod places;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use names::is_secret;
use project::{
    plan::{Action, Change},
    text,
};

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

/// Whole files are masked and then compared, because a diff can start in the middle of a secret.
pub fn masked_diff(change: &Change) -> String {
    let masked = |bytes: &[u8]| Secrets::of(&change.path, &text::decode(bytes)).masked.into_bytes();
    let action = match &change.action {
        Action::Delete(before) => Action::Delete(masked(before)),
        Action::Edit { before, after } | Action::Replace { before, after } => {
            Action::Edit { before: masked(before), after: masked(after) }
        }
        // It quotes the code. Any other new file holds only what we wrote.
        Action::Create(after) if change.path == project::BASELINE_FILE => Action::Create(masked(after)),
        _ => return change.diff(),
    };
    Change { path: change.path.clone(), action }.diff()
}
