//! Tells a slip of the keyboard from a name of its own.

use std::{hash::BuildHasher, hash::Hasher};

use wheels::Snapshot;

use crate::{
    Check,
    usage::{self, Use},
};

/// Whether one letter is dropped, added, replaced, or swapped with the next. `address1` is no slip from `address2`.
pub fn is_one_slip(one: &str, other: &str) -> bool {
    if one.len().abs_diff(other.len()) > 1 {
        return false;
    }
    let is_same = |(one, other): &(&u8, &u8)| one.eq_ignore_ascii_case(other);
    let start = one.as_bytes().iter().zip(other.as_bytes()).take_while(is_same).count();
    let (one, other) = (&one.as_bytes()[start..], &other.as_bytes()[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(is_same).count();
    let (one, other) = (&one[..one.len() - end], &other[..other.len() - end]);
    match (one, other) {
        _ if one.iter().chain(other).all(u8::is_ascii_digit) => false,
        ([], [_]) | ([_], []) | ([_], [_]) => true,
        ([first, second], _) => other.eq_ignore_ascii_case(&[*second, *first]),
        _ => false,
    }
}

/// Like [`project::nearest`], for where an unknown name may be meant: only one slip, or other underscores, count.
pub fn one_slip_from<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase())
    }
    let has_other_underscores = |other: &str| letters(name).eq(letters(other)) && !name.eq_ignore_ascii_case(other);
    known.into_iter().filter(|_| name.len() > 3).find(|other| is_one_slip(name, other) || has_other_underscores(other))
}

/// The known name that `name` misses by one slip. Short names are near each other by chance.
pub fn near_miss<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    known.into_iter().find(|other| name.len().max(other.len()) > 3 && is_one_slip(name, other))
}

/// Whether one name is the other with an `s` at its end, which is as often meant as not.
pub fn differ_in_number(one: &str, other: &str) -> bool {
    let is_plural =
        |long: &str, short: &str| long.strip_suffix(['s', 'S']).is_some_and(|it| it.eq_ignore_ascii_case(short));
    is_plural(one, other) || is_plural(other, one)
}

fn words(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|word| !word.is_empty())
}

/// How often the word stands in the text, in any letter case.
pub fn count_word(text: &str, word: &str) -> usize {
    words(text).filter(|own| own.eq_ignore_ascii_case(word.as_bytes())).count()
}

/// Whether the app has this word in just one place, which is then in this file. A name that exists is usually
/// written twice, where it is made and where it is used, or in two uses.
pub fn is_written_once(check: &Check, word: &str) -> bool {
    // The index of uses settles most words, and spares reading the text of every file.
    let ways = [Use::Read, Use::Quoted, Use::Assigned, Use::Key, Use::Defined];
    !usage::anywhere(check.snapshot, word, &ways, |kind| *kind != check.kind)
        && count_word(check.source.text(), word) == 1
        && files_with(check.snapshot, word) <= 1
}

/// How many of the app's own files have the word anywhere in their text, counting up to two.
pub fn files_with(snapshot: &Snapshot, word: &str) -> usize {
    #[derive(PartialEq)]
    struct Count(usize);
    let count = snapshot.derive_stable(word, |snapshot, word| {
        let wanted = hash(word.as_bytes());
        let has_it = |path: &String| snapshot.derive_stable(path, Words::of).0.binary_search(&wanted).is_ok();
        Count(snapshot.files().into_iter().filter(has_it).take(2).count())
    });
    count.0
}

/// The hashes of a file's words, sorted.
#[derive(PartialEq)]
struct Words(Box<[u32]>);

impl Words {
    fn of(snapshot: &Snapshot, path: &str) -> Self {
        let source = snapshot.source(path);
        let mut hashes: Vec<_> = source.iter().flat_map(|source| words(source.text())).map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into())
    }
}

/// Letter case does not count.
pub fn hash<'a>(word: impl IntoIterator<Item = &'a u8>) -> u32 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    for byte in word {
        hasher.write_u8(byte.to_ascii_lowercase());
    }
    hasher.finish() as u32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_slip_is_an_edit_distance_of_one(one in "[abAB]{0,5}", other in "[abAB]{0,5}") {
            let distance = strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase());
            prop_assert_eq!(is_one_slip(&one, &other), distance == 1);
        }
    }

    #[test]
    fn numbered_names_are_no_slips() {
        assert!(!is_one_slip("address1", "address2") && !is_one_slip("line", "line2"));
    }
}
