//! Checks and compares the names that users type.

/// The known name that is a few slips away from `name`, ignoring letter case.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(3).min(3);
    // An edit changes the count of at most two letters, which rules out most names at little cost.
    let own = letter_counts(&name);
    let is_alike = |other: &&str| {
        let differences =
            || own.into_iter().zip(letter_counts(other)).map(|(own, other)| usize::from(own.abs_diff(other)));
        !(name.is_ascii() && other.is_ascii())
            || (name.len().abs_diff(other.len()) <= allowed && differences().sum::<usize>() <= 2 * allowed)
    };
    let known = known.into_iter().filter(is_alike);
    let distances = known.map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    distances.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

/// Both letter cases fall on one count.
fn letter_counts(text: &str) -> [u8; 32] {
    let mut counts = [0_u8; 32];
    text.bytes().map(|byte| usize::from(byte % 32)).for_each(|at| counts[at] = counts[at].saturating_add(1));
    counts
}

/// A letter, then letters, digits or `_`: safe as a file name, a CFML name and an SQL name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
