//! Cuts a stream of SQL into words, strings and symbols. `sqlparser`'s tokenizer needs all the text in memory, and
//! gives up at the first fault.

use std::{
    io::{self, Read},
    ops::Range,
};

use super::flavor::{Flavor, HEAD_BYTES};

const CHUNK_BYTES: u64 = 64 << 10;
/// No more is kept of one word or string.
const MAX_TEXT_BYTES: usize = 256 << 10;
/// No delimiter, dollar quote or look ahead is longer.
const REACH: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A name in quotes or brackets.
    Quoted,
    String,
    Symbol(u8),
    LineComment,
    /// `;`, or what `DELIMITER` has named.
    Delimiter,
    /// A string, a name or a comment that lacks its end.
    Unclosed,
}

#[derive(Debug, Clone)]
pub struct Lexeme {
    pub kind: Kind,
    /// Inside any quotes.
    pub range: Range<usize>,
    /// From 1.
    pub line: u32,
    pub starts_line: bool,
}

pub struct Scanner<R> {
    input: R,
    buffer: Vec<u8>,
    /// The position in `buffer`.
    at: usize,
    has_ended: bool,
    offset: usize,
    line: u32,
    last_byte: u8,
    starts_line: bool,
    pub flavor: Flavor,
    pub delimiter: Vec<u8>,
    /// A quote that is left open in a definition ends at the next table. One in a row may hold any text.
    pub is_in_definition: bool,
    /// That of the latest lexeme, without quotes or escapes.
    pub text: Vec<u8>,
    pub failure: Option<io::Error>,
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R) -> Self {
        let mut scanner = Self {
            input,
            buffer: Vec::new(),
            at: 0,
            has_ended: false,
            offset: 0,
            line: 1,
            last_byte: b'\n',
            starts_line: true,
            flavor: Flavor::Unknown,
            delimiter: b";".into(),
            is_in_definition: false,
            text: Vec::new(),
            failure: None,
        };
        scanner.flavor = Flavor::of(scanner.ahead(HEAD_BYTES));
        scanner
    }

    /// The next `count` bytes, or all that are left.
    #[inline]
    fn ahead(&mut self, count: usize) -> &[u8] {
        if self.at + count > self.buffer.len() && !self.has_ended {
            self.refill();
        }
        &self.buffer[self.at..self.buffer.len().min(self.at + count)]
    }

    #[cold]
    fn refill(&mut self) {
        self.buffer.drain(..self.at);
        self.at = 0;
        let outcome = self.input.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.buffer);
        self.has_ended = !outcome.as_ref().is_ok_and(|&count| count as u64 == CHUNK_BYTES);
        self.failure = outcome.err();
    }

    #[inline]
    fn peek(&mut self, distance: usize) -> Option<u8> {
        self.ahead(distance + 1).get(distance).copied()
    }

    fn is_at(&mut self, text: &[u8]) -> bool {
        self.ahead(text.len()).eq_ignore_ascii_case(text)
    }

    /// Passes bytes that have been looked at.
    fn skip(&mut self, count: usize) {
        for &byte in &self.buffer[self.at..self.at + count] {
            self.line =
                self.line.saturating_add(u32::from(byte == b'\r' || (byte == b'\n' && self.last_byte != b'\r')));
            self.last_byte = byte;
        }
        self.at += count;
        self.offset += count;
    }

    /// The same, and adds them to the text.
    fn keep(&mut self, count: usize) {
        let room = MAX_TEXT_BYTES - self.text.len();
        self.text.extend(&self.buffer[self.at..self.at + count.min(room)]);
        self.skip(count);
    }

    fn keep_while(&mut self, belongs: impl Fn(u8) -> bool) {
        while self.peek(0).is_some_and(&belongs) {
            let rest = &self.buffer[self.at..];
            self.keep(rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len()));
        }
    }

    pub fn is_text_cut(&self) -> bool {
        self.text.len() == MAX_TEXT_BYTES
    }

    /// Takes what is left of the line as the text.
    pub fn rest_of_line(&mut self) -> &[u8] {
        self.text.clear();
        self.keep_while(|byte| !is_line_end(byte));
        self.text.trim_ascii()
    }

    /// Whether the line holds nothing more than a count or a comment, as after `GO`.
    pub fn is_at_line_end(&mut self) -> bool {
        let rest = self.ahead(REACH);
        let end = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b';' | b'0'..=b'9'));
        end.is_none_or(|end| is_line_end(rest[end]) || rest[end..].starts_with(b"--"))
    }

    pub fn is_before(&mut self, words: &[&str]) -> bool {
        let next = self.ahead(REACH).trim_ascii_start().split(|&byte| !is_word_byte(byte)).next().unwrap_or_default();
        words.iter().any(|word| next.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Passes the rows of PostgreSQL's `COPY`, which are not SQL.
    pub fn skip_copied_rows(&mut self) {
        while self.rest_of_line() != b"\\." && self.peek(0).is_some() {
            self.skip(1);
        }
    }

    pub fn next(&mut self) -> Option<Lexeme> {
        loop {
            self.text.clear();
            let first = self.peek(0)?;
            if first.is_ascii_whitespace() {
                self.starts_line |= is_line_end(first);
                self.skip(1);
                continue;
            }
            let (start, line) = (self.offset, self.line);
            let Some((kind, quote_length)) = self.lexeme(first) else { continue };
            let range = start + quote_length..self.offset - quote_length;
            return Some(Lexeme { kind, range, line, starts_line: std::mem::take(&mut self.starts_line) });
        }
    }

    /// Its kind, and the length of each of its quotes. `None` for what counts as blank.
    fn lexeme(&mut self, first: u8) -> Option<(Kind, usize)> {
        if first == self.delimiter[0] && self.is_at_delimiter() {
            self.skip(self.delimiter.len());
            return Some((Kind::Delimiter, 0));
        }
        let second = self.peek(1).unwrap_or(b' ');
        let starts_hash_comment =
            self.flavor == Flavor::MySql || (self.flavor == Flavor::Unknown && (self.starts_line || second == b' '));
        match (first, second) {
            (b'-', b'-') => return Some(self.line_comment()),
            (b'#', _) if starts_hash_comment => return Some(self.line_comment()),
            (b'/', b'*') => return (!self.block_comment()).then_some((Kind::Unclosed, 0)),
            // The end of one of MySQL's comments that hold code.
            (b'*', b'/') => {
                self.skip(2);
                return None;
            }
            (b'\'', _) => return Some(self.quoted(Kind::String, b'\'', self.flavor == Flavor::MySql)),
            (b'e' | b'E' | b'n' | b'N', b'\'') => {
                self.skip(1);
                let escapes = self.flavor == Flavor::MySql || first.eq_ignore_ascii_case(&b'e');
                return Some((self.quoted(Kind::String, b'\'', escapes).0, 1));
            }
            (b'"', _) => return Some(self.quoted(Kind::Quoted, b'"', self.flavor == Flavor::MySql)),
            (b'`', _) => return Some(self.quoted(Kind::Quoted, b'`', false)),
            (b'[', _) if self.opens_name(second) => return Some(self.quoted(Kind::Quoted, b']', false)),
            _ => {}
        }
        if let Some(tag) = (first == b'$').then(|| self.dollar_tag()).flatten() {
            return Some(self.dollar_quoted(&tag));
        }
        if is_word_byte(first) {
            return Some((self.word(), 0));
        }
        self.skip(1);
        Some((Kind::Symbol(first), 0))
    }

    fn is_at_delimiter(&mut self) -> bool {
        self.ahead(self.delimiter.len());
        self.buffer[self.at..].starts_with(&self.delimiter)
    }

    fn word(&mut self) -> Kind {
        // `END$$` is a word and a delimiter.
        let stop = Some(self.delimiter[0]).filter(|byte| !byte.is_ascii_alphanumeric());
        self.keep(1);
        self.keep_while(|byte| is_word_byte(byte) && Some(byte) != stop);
        if !self.text.iter().all(u8::is_ascii_digit) {
            return Kind::Word;
        }
        self.keep_while(|byte| byte.is_ascii_digit() || byte == b'.');
        Kind::Number
    }

    fn line_comment(&mut self) -> (Kind, usize) {
        self.rest_of_line();
        (Kind::LineComment, 0)
    }

    /// Returns whether it is closed.
    fn block_comment(&mut self) -> bool {
        self.skip(2);
        if self.flavor == Flavor::MySql && self.peek(0) == Some(b'!') {
            self.skip(1);
            self.keep_while(|byte| byte.is_ascii_digit());
            return true;
        }
        let nests = matches!(self.flavor, Flavor::Postgres | Flavor::SqlServer);
        let mut depth = 1_usize;
        while depth > 0 {
            self.keep_while(|byte| !matches!(byte, b'*' | b'/'));
            let length;
            (depth, length) = match self.ahead(2) {
                [] => return false,
                b"*/" => (depth - 1, 2),
                b"/*" if nests => (depth + 1, 2),
                _ => (depth, 1),
            };
            self.skip(length);
        }
        true
    }

    /// Otherwise the bracket belongs to an array, as in `text[]`.
    fn opens_name(&self, second: u8) -> bool {
        match self.flavor {
            Flavor::SqlServer => true,
            Flavor::MySql | Flavor::Postgres => false,
            Flavor::Sqlite | Flavor::Unknown => second != b']' && !is_word_byte(self.last_byte),
        }
    }

    fn quoted(&mut self, kind: Kind, close: u8, has_escapes: bool) -> (Kind, usize) {
        self.skip(1);
        loop {
            self.keep_while(|byte| byte != close && byte != b'\\' && byte != b'\n');
            let Some(first) = self.peek(0) else { return (Kind::Unclosed, 0) };
            let second = self.peek(1);
            if first == b'\n' && self.is_in_definition && self.is_at(b"\nCREATE TABLE ") {
                return (Kind::Unclosed, 0);
            }
            if first == close && second != Some(close) {
                self.skip(1);
                return (kind, 1);
            }
            if first == close || (first == b'\\' && second.is_some() && (has_escapes || self.is_likely_escape(close))) {
                self.skip(1);
            }
            self.keep(1);
        }
    }

    /// In a script of no known flavor, `'it\'s'` goes on, and `'C:\',` ends.
    fn is_likely_escape(&mut self, close: u8) -> bool {
        let ends_value = |byte: u8| b",);'".contains(&byte) || byte.is_ascii_whitespace();
        match (self.flavor, self.ahead(3)) {
            (Flavor::Unknown, [_, b'\\', ..]) => true,
            (Flavor::Unknown, &[_, quote, after]) => quote == close && !ends_value(after),
            _ => false,
        }
    }

    /// `$$` or `$name$`.
    fn dollar_tag(&mut self) -> Option<Vec<u8>> {
        if !matches!(self.flavor, Flavor::Postgres | Flavor::Unknown) {
            return None;
        }
        let rest = self.ahead(REACH);
        let end = 1 + rest[1..].iter().position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')?;
        (rest[end] == b'$').then(|| rest[..=end].into())
    }

    fn dollar_quoted(&mut self, tag: &[u8]) -> (Kind, usize) {
        self.skip(tag.len());
        loop {
            self.keep_while(|byte| byte != b'$');
            if self.ahead(tag.len()) == tag {
                self.skip(tag.len());
                return (Kind::String, tag.len());
            }
            if self.peek(0).is_none() {
                return (Kind::Unclosed, 0);
            }
            self.keep(1);
        }
    }

    /// Follows MySQL's `DELIMITER`, whose word has just been read.
    pub fn read_delimiter(&mut self) {
        let word = self.rest_of_line().split(u8::is_ascii_whitespace).next().unwrap_or_default();
        if (1..REACH).contains(&word.len()) {
            self.delimiter = word.into();
        }
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A zero stands for the part of a migration's SQL that is computed.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | 0 | 0x80..)
}
