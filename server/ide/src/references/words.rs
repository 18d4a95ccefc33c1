//! A plain search for a name in a file's text, and what the words around a match say about it.

use project::inflect::hyphenize;
use syntax::Span;
use wheels::{Snapshot, folder_of};

use crate::Symbol;

#[rustfmt::skip]
const SQL_WORDS: &[&str] = &[
    "and", "as", "asc", "between", "by", "case", "desc", "distinct", "else", "end", "from", "having", "ilike", "in",
    "is", "like", "not", "on", "or", "select", "set", "then", "when", "where",
];

/// The ways in which a symbol's name can be written, in lower case. None for a kind that is not searched for.
pub fn spellings(snapshot: &Snapshot, symbol: &Symbol) -> Vec<String> {
    let mut spellings = match symbol {
        Symbol::Route(name) | Symbol::Association { name, .. } => vec![name.clone()],
        Symbol::Model(name) => vec![last_part(name).into()],
        Symbol::Controller(name) => vec![last_part(name).into(), hyphenize(last_part(name))],
        Symbol::Action { action, .. } => vec![action.clone(), hyphenize(action)],
        Symbol::File(path) => vec![file_stem(path).into(), format!("_{}", file_stem(path))],
        Symbol::Column { model, name } => {
            let in_database =
                snapshot.model(model).property(name).and_then(|own| Some(own.column.as_ref()?.name.clone()));
            // In the result of a join, a name that is taken gets its model's name in front.
            [name.clone(), format!("{}{name}", last_part(model))].into_iter().chain(in_database).collect()
        }
        _ => Vec::new(),
    };
    spellings.iter_mut().for_each(|spelling| spelling.make_ascii_lowercase());
    spellings.retain(|spelling| !spelling.is_empty());
    spellings.sort();
    spellings.dedup();
    spellings
}

/// What stands before the name in a path: an action's controller, or a file's folder.
pub fn qualifier(symbol: &Symbol) -> Option<&str> {
    match symbol {
        Symbol::Action { controller, .. } => Some(last_part(controller)),
        Symbol::File(path) => folder_of(path).rsplit('/').next(),
        _ => None,
    }
}

fn last_part(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// `form` for `views/posts/_form.cfm`.
pub fn file_stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.split('.').next().unwrap_or(file).trim_start_matches('_')
}

/// Where any of the spellings stands as a whole word.
pub fn matches(text: &str, spellings: &[String]) -> Vec<Span> {
    let lower = text.to_ascii_lowercase();
    let found = spellings.iter().flat_map(|spelling| lower.match_indices(spelling.as_str()));
    let is_whole = |span: &Span| {
        let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
        !before.ends_with(is_word_letter) && !after.starts_with(is_word_letter)
    };
    found.map(|(at, word)| Span::new(at, at + word.len())).filter(is_whole).collect()
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The text on both sides of a match, as far as its string or its run of page text goes.
pub struct Around<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Around<'a> {
    pub fn new(text: &'a str, whole: Span, word: Span) -> Self {
        Self {
            before: text.get(whole.start as usize..word.start as usize).unwrap_or_default(),
            after: text.get(word.end as usize..whole.end as usize).unwrap_or_default(),
        }
    }

    /// The words that only white space parts from the match.
    fn neighbours(&self) -> impl Iterator<Item = &'a str> {
        let previous = self.before.trim_end().rsplit(|letter| !is_word_letter(letter)).next();
        let next = self.after.trim_start().split(|letter| !is_word_letter(letter)).next();
        previous.into_iter().chain(next).filter(|word| !word.is_empty())
    }

    /// Whether it is a word in a sentence.
    pub fn is_in_prose(&self) -> bool {
        self.neighbours().next().is_some()
    }

    pub fn reads_like_sql(&self) -> bool {
        self.before.trim_end().ends_with([',', '=', '<', '>', '(', '+', '-', '*', '/'])
            || self.before.ends_with('.')
            || self.after.trim_start().starts_with([',', '=', '<', '>', '!', ')', '+', '*', '/'])
            || self.neighbours().any(|word| SQL_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
    }

    /// Whether it is a part of a longer name, as in `btn-show`.
    pub fn is_hyphenated(&self) -> bool {
        self.before.strip_suffix('-').is_some_and(|rest| rest.ends_with(is_word_letter))
            || self.after.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_word_letter))
    }

    /// `posts` in `/posts/show` and in `posts##show`.
    pub fn qualifier(&self) -> Option<&'a str> {
        let rest = self.before.strip_suffix('/').or_else(|| self.before.strip_suffix("##"))?;
        rest.rsplit(|letter| !is_word_letter(letter) && letter != '-').next().filter(|word| !word.is_empty())
    }
}
