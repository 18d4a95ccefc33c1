//! Tells a slip of the keyboard from a name of its own.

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
