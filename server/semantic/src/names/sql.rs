//! Finds the column names in the SQL-like strings that finders take.

use std::ops::Range;

use crate::written::HOLE;

/// A name, with its table if it has one.
pub struct Word {
    pub range: Range<usize>,
    /// Whether Wheels looks it up as a property. Otherwise it goes to the database as written.
    pub is_checked: bool,
}

/// Words and single signs. Quoted values are one `'`.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '$' | HOLE);
    let mut tokens = Vec::new();
    let mut letters = text.char_indices().peekable();
    while let Some((start, letter)) = letters.next() {
        let mut end = start + letter.len_utf8();
        if letter == '\'' {
            letters.find(|(_, other)| *other == '\'');
        } else if in_word(letter) {
            while let Some((at, other)) = letters.next_if(|(_, other)| in_word(*other)) {
                end = at + other.len_utf8();
            }
        }
        tokens.extend((!letter.is_whitespace()).then_some(start..end));
    }
    tokens
}

fn is_name(word: &str) -> bool {
    const KEYWORDS: [&str; 8] = ["null", "true", "false", "case", "select", "exists", "distinct", "random"];
    word.starts_with(|first: char| first.is_alphabetic() || matches!(first, '_' | HOLE))
        && !KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// The left side of each condition. Subqueries are passed over.
pub fn in_where(text: &str) -> Vec<Word> {
    let tokens = tokens(text);
    let token = |at: usize| tokens.get(at).map_or("", |range| &text[range.clone()]);
    let (mut words, mut expects_name, mut is_checked, mut in_between) = (Vec::new(), true, true, false);
    let (mut depth, mut subquery) = (0_i32, None);
    for (at, range) in tokens.iter().enumerate() {
        match token(at).to_ascii_lowercase().as_str() {
            "(" => depth += 1,
            ")" => {
                depth -= 1;
                subquery = subquery.filter(|start| depth >= *start);
            }
            _ if subquery.is_some() => {}
            "select" => (subquery, expects_name) = (Some(depth), false),
            "between" => in_between = true,
            "and" if in_between => in_between = false,
            "and" | "or" => (expects_name, is_checked) = (true, true),
            "not" => {}
            _ if expects_name && token(at + 1) == "(" => is_checked = false,
            word => {
                if std::mem::take(&mut expects_name) && is_name(word) {
                    words.push(Word { range: range.clone(), is_checked });
                }
            }
        }
    }
    words
}

/// The column of one item of `order`, `select` or `group`.
pub fn in_item(text: &str, item: Range<usize>) -> Option<Word> {
    let part = &text[item.clone()];
    let tokens = tokens(part);
    let token = |at: usize| tokens.get(at).map_or("", |range| &part[range.clone()]);
    let at = if token(1) == "(" { 2 } else { usize::from(token(0).eq_ignore_ascii_case("distinct")) };
    let is_direction = |word: &str| ["", "asc", "desc"].iter().any(|own| word.eq_ignore_ascii_case(own));
    let range = tokens.get(at).filter(|_| is_name(token(at)) && token(at + 1) != "(")?;
    Some(Word {
        range: item.start + range.start..item.start + range.end,
        is_checked: at == 0 && is_direction(token(1)),
    })
}

/// The names after `AS`.
pub fn aliases(text: &str) -> Vec<String> {
    let words: Vec<&str> = tokens(text).into_iter().map(|range| &text[range]).collect();
    words.windows(2).filter(|pair| pair[0].eq_ignore_ascii_case("as")).map(|pair| pair[1].to_owned()).collect()
}
