//! Lists in messages.

/// `a, b and 3 more`, with at most `shown` names.
pub fn first_few(names: &[String], shown: usize) -> String {
    match names.split_at_checked(shown) {
        Some((first, more)) if !more.is_empty() => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}
