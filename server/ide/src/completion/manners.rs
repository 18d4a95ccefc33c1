//! Where a list of names is welcome.

use syntax::{Kind, is_word_character};

use crate::cursor::{Cursor, Spot};

/// Whether to answer at all. A list that `is_unasked` opens because of the last key, and not at the user's request.
pub fn is_welcome(cursor: Cursor, is_unasked: bool) -> bool {
    let text = cursor.source.text();
    let (begun, spot) = (cursor.begun().of(text), cursor.spot());
    let string = match spot {
        Some(Spot::String(string)) => string.as_str().map(|string| string.content_span()),
        _ => None,
    };
    let is_in_string = string.is_some_and(|content| content.touches(cursor.offset));
    if !begun.is_empty() {
        return is_in_string || !begun.starts_with(|first: char| first.is_ascii_digit());
    }
    let before = &text[..cursor.offset];
    match before.chars().next_back() {
        Some('"' | '\'') if is_unasked => string.is_some_and(|content| content.start as usize == cursor.offset),
        Some('"' | '\'' | ')' | ']') => is_in_string,
        _ if !is_unasked => true,
        Some('.') => is_in_string || !ends_in_number(&before[..before.len() - 1]),
        Some('/') => is_in_string,
        Some('#') if is_in_string => before.ends_with("##"),
        Some('#') => matches!(spot, Some(Spot::Name { .. })) && !closes_expression(cursor),
        _ => false,
    }
}

fn ends_in_number(text: &str) -> bool {
    let word = &text[text.trim_end_matches(is_word_character).len()..];
    word.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether the `#` before the cursor is the second of its pair.
fn closes_expression(cursor: Cursor) -> bool {
    let hash = cursor.offset - 1;
    let node = cursor.source.node_at(hash);
    let ends_there = |inner: syntax::Node| inner.kind() != Kind::Text && inner.span().end as usize == hash;
    node.children().any(ends_there)
}
