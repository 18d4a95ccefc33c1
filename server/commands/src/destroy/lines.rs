//! Takes text out of a file, with its line if nothing else is on it.

use std::ops::Range;

use project::{
    plan::Plan,
    text::{TextEdit, line_end, line_start},
};
use syntax::File;

use crate::Result;

/// Removes one range after another, until `next` finds no more. Returns whether it found any.
pub fn remove_all(plan: &mut Plan, path: &str, next: impl Fn(&File) -> Option<Range<usize>>) -> Result<bool> {
    let mut has_removed = false;
    loop {
        let file = plan.read(path)?;
        let parsed = syntax::parse(file.text(), syntax::Dialect::of(path));
        let Some(range) = next(&parsed).filter(|_| !parsed.has_errors()) else { return Ok(has_removed) };
        plan.edit(path, &file, &[removal(file.text(), range)])?;
        has_removed = true;
    }
}

pub fn removal(text: &str, range: Range<usize>) -> TextEdit {
    let start = line_start(text, range.start);
    let end = text[range.end..].find(['\r', '\n']).map_or(text.len(), |at| range.end + at);
    let is_alone = text[start..range.start].trim().is_empty() && text[range.end..end].trim().is_empty();
    // A generator writes the file's first kind of line end, before or after its line. In a mixed file, that one goes.
    let own = line_end(text);
    let range = match text[..start].strip_suffix(own) {
        _ if !is_alone => range,
        Some(before) if end == text.len() || line_end(&text[end..]) != own => before.len()..end,
        _ => start..(end + line_end(&text[end..]).len()).min(text.len()),
    };
    TextEdit { range, text: String::new() }
}
