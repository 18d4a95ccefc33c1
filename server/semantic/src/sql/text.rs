//! Plain SQL for one way through a query's branches, with the way back to the file.

use sqlparser::ast::Ident;
use syntax::{Span, is_one_of};

use super::pieces::Piece;
use crate::hash::FastSet;

/// Stands in a name for what is computed.
pub const HOLE: &str = "__computed__";
/// Stands in a name at the cursor.
pub const CARET: &str = "__caret__";

/// A query whose branches need more ways than this is only partly read.
const MOST_VARIANTS: usize = 12;

/// After these words comes a name or a value, and not a whole clause.
#[rustfmt::skip]
const BEFORE_OPERAND: &[&str] = &[
    "and", "as", "between", "by", "case", "distinct", "else", "from", "having", "into", "join", "like", "not", "on",
    "or", "select", "then", "update", "when", "where",
];
const BEFORE_NUMBER: &[&str] = &["first", "interval", "limit", "next", "offset", "top"];
/// Once one of these clauses has begun, no table can be added.
const AFTER_TABLES: &[&str] = &["where", "by", "having", "limit"];
const AMONG_TABLES: &[&str] = &["select", "from", "join", "update", "set", "into"];

#[derive(Default)]
pub struct SqlText {
    pub sql: String,
    /// Whether a computed part was left out that may add tables or columns.
    pub has_lost_clause: bool,
    /// The offset in the file of each character. Those that were made up have none.
    origins: Vec<Option<u32>>,
    /// The position in `origins` of the start of each line after the first.
    line_starts: Vec<usize>,
    is_in_quotes: bool,
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Enough ways that each branch is on one of them, and whether that could be reached.
pub fn variants(pieces: &[Piece], file: &str, cursor: Option<usize>) -> (Vec<SqlText>, bool) {
    let mut writer = Writer { file, cursor, taken: FastSet::default(), text: SqlText::default() };
    let mut texts = Vec::new();
    while texts.len() < MOST_VARIANTS {
        writer.write(pieces);
        texts.push(std::mem::take(&mut writer.text));
        if !writer.has_new_arm(pieces) {
            return (texts, true);
        }
    }
    (texts, false)
}

struct Writer<'a> {
    file: &'a str,
    cursor: Option<usize>,
    /// The arms that some way has taken.
    taken: FastSet<*const Vec<Piece>>,
    text: SqlText,
}

impl Writer<'_> {
    fn has_new_arm(&self, pieces: &[Piece]) -> bool {
        pieces.iter().any(|piece| matches!(piece, Piece::Choice(arms) if arms.iter().any(|arm| self.is_new(arm))))
    }

    /// An empty arm has no names, so it needs no way of its own.
    fn is_new(&self, arm: &Vec<Piece>) -> bool {
        (!arm.is_empty() && !self.taken.contains(&std::ptr::from_ref(arm))) || self.has_new_arm(arm)
    }

    fn write(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            match piece {
                Piece::Text(span, quote) => self.copy(*span, *quote),
                Piece::Parameter => self.text.make_up(" 1 "),
                Piece::Space => self.text.make_up(" "),
                Piece::Hole => self.text.fill_hole(),
                Piece::Choice(arms) => {
                    let Some(arm) = arms.iter().find(|arm| self.is_new(arm)).or(arms.first()) else { continue };
                    self.taken.insert(arm);
                    self.write(arm);
                }
            }
        }
    }

    fn copy(&mut self, span: Span, quote: Option<char>) {
        let mut letters = span.of(self.file).char_indices().peekable();
        while let Some((at, letter)) = letters.next() {
            self.mark_cursor(span.start as usize + at);
            if letter == '#' || Some(letter) == quote {
                letters.next_if(|(_, next)| *next == letter);
            }
            self.text.push(letter, Some(span.start + at as u32));
        }
        self.mark_cursor(span.end as usize);
    }

    fn mark_cursor(&mut self, offset: usize) {
        if self.cursor == Some(offset) {
            self.text.make_up(CARET);
        }
    }
}

impl SqlText {
    fn push(&mut self, letter: char, origin: Option<u32>) {
        // A lone carriage return also ends a comment.
        let letter = if letter == '\r' { '\n' } else { letter };
        self.sql.push(letter);
        self.origins.push(origin);
        self.line_starts.extend((letter == '\n').then_some(self.origins.len()));
        self.is_in_quotes ^= letter == '\'';
    }

    fn make_up(&mut self, text: &str) {
        text.chars().for_each(|letter| self.push(letter, None));
    }

    /// Puts in a name or a number where the grammar needs one. Elsewhere the hole is a clause, and is left out.
    fn fill_hole(&mut self) {
        let before = self.sql.trim_end();
        let last_word = &before[before.trim_end_matches(is_word_letter).len()..];
        let follows_sign = before.ends_with(['=', '<', '>', '(', ',', '+', '-', '/', '.', '|', '[', '`', '"', ':']);
        if is_one_of(last_word, BEFORE_NUMBER) {
            self.make_up(" 1");
        } else if follows_sign || self.sql.ends_with(is_word_letter) || is_one_of(last_word, BEFORE_OPERAND) {
            self.make_up(HOLE);
        } else {
            self.has_lost_clause |= !self.is_in_quotes && !self.is_past_tables();
            self.make_up(" ");
        }
    }

    fn is_past_tables(&self) -> bool {
        let mut words = self.sql.rsplit(|letter| !is_word_letter(letter));
        let clause = words.find(|word| is_one_of(word, AFTER_TABLES) || is_one_of(word, AMONG_TABLES));
        // After a closed subquery, the clause that is met may be one of its own.
        let has_subquery = self.sql.to_ascii_lowercase().matches("select").count() > 1;
        clause.is_some_and(|word| is_one_of(word, AFTER_TABLES)) && !has_subquery
    }

    /// Where a name is written, without its quotes. `None` unless it stands in the file as one word.
    pub fn span_of(&self, name: &Ident) -> Option<Span> {
        let line = (name.span.start.line as usize).checked_sub(1)?;
        let line_start = if line == 0 { 0 } else { *self.line_starts.get(line - 1)? };
        let first = line_start + name.span.start.column as usize - 1 + usize::from(name.quote_style.is_some());
        let (last_at, last) = name.value.char_indices().enumerate().last()?;
        let (start, last_start) = ((*self.origins.get(first)?)?, (*self.origins.get(first + last_at)?)?);
        (last_start == start + last.0 as u32).then(|| Span { start, end: start + name.value.len() as u32 })
    }
}
