//! Whether some CFML engine has a function. A check needs only the names, which are far quicker to load than signatures.

use std::{collections::HashSet, sync::LazyLock};

use serde::Deserialize;
use syntax::Name;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    name: &'a str,
    name_with_case: Option<&'a str>,
}

struct Names {
    spellings: Vec<&'static str>,
    keys: HashSet<Name>,
}

impl Names {
    fn read(table: &'static str, others: &'static str) -> Self {
        let rows = table.lines().map(|line| serde_json::from_str::<Row>(line).expect("the embedded table is valid"));
        // Lucee lists a few functions under all their aliases at once.
        let listed = rows.flat_map(|row| row.name_with_case.unwrap_or(row.name).split(','));
        let others = others.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let spellings: Vec<_> = listed.chain(others).collect();
        Self { keys: spellings.iter().map(|name| Name::new(name)).collect(), spellings }
    }
}

static FUNCTIONS: LazyLock<Names> =
    LazyLock::new(|| Names::read(include_str!("../data/functions.jsonl"), include_str!("../data/other_functions.txt")));
static TAGS: LazyLock<Names> =
    LazyLock::new(|| Names::read(include_str!("../data/tags.jsonl"), include_str!("../data/other_tags.txt")));

/// The functions of Lucee, of its extensions, and of Adobe ColdFusion and BoxLang.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.spellings.iter().copied()
}

/// Whether the name is among [`function_names`], or calls a tag, as `cfheader` and the custom tag `cf_menu` do.
pub fn is_built_in(name: &str) -> bool {
    let key = Name::new(name);
    let is_tag_call = |tag: &str| tag.starts_with('_') || is_tag(tag);
    FUNCTIONS.keys.contains(&key) || key.as_str().strip_prefix("cf").is_some_and(is_tag_call)
}

/// `name` has no `cf`.
pub fn is_tag(name: &str) -> bool {
    TAGS.keys.contains(&Name::new(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_whole_names_and_no_prefixes() {
        for name in ["ArrayLen", "dateConvert", "SpreadsheetNew", "cfheader", "cfspreadsheet", "cf_menu"] {
            assert!(is_built_in(name), "{name}");
        }
        for name in ["generateSlug", "imageTagg", "cacheKey", "cfg", "header", "#"] {
            assert!(!is_built_in(name), "{name}");
        }
    }
}
