//! Cuts a long list down to what fits the text typed so far. The editor asks again as that text grows.

/// A list of this length is sent whole. A longer one is cut to the best few once something is typed.
pub const SHORT: usize = 100;
const BEST: usize = 50;

/// Whether the name holds the letters of `begun`, in order.
pub fn fits(name: &str, begun: &str) -> bool {
    let mut letters = name.bytes();
    begun.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// The items that fit, those that start with `begun` first.
pub fn shortlist<T>(mut items: Vec<T>, begun: &str, name: impl Fn(&T) -> &str) -> Vec<T> {
    if items.len() <= SHORT || begun.is_empty() {
        return items;
    }
    items.retain(|item| fits(name(item), begun));
    items.sort_by_cached_key(|item| !name(item).get(..begun.len()).is_some_and(|own| own.eq_ignore_ascii_case(begun)));
    items.truncate(BEST);
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_list_is_cut_and_what_starts_alike_survives() {
        let mut names: Vec<String> = (0..500).map(|number| format!("editPost{number}")).collect();
        names.extend(["comments".into(), "posts".into()]);
        let cut = |names: &[String], begun| shortlist(names.to_vec(), begun, String::as_str);
        assert_eq!(cut(&names, "").len(), names.len());
        assert_eq!(cut(&names[490..], "zz").len(), 12);
        assert_eq!(cut(&names, "PO")[..2], ["posts", "editPost0"]);
        assert_eq!(cut(&names, "ep499"), ["editPost499"]);
    }
}
