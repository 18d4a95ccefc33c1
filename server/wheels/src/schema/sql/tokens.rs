//! Ways to take a statement apart, so that `sqlparser` gets each part alone. It refuses many whole statements that
//! the databases' own tools write, for the sake of a clause that says nothing of columns.

use sqlparser::{
    dialect::GenericDialect,
    parser::Parser,
    tokenizer::{Token, TokenWithSpan},
};
use syntax::is_one_of;

/// A part with more is not given to the parser, whose trees are as deep as a chain of operators is long.
const MAX_PARSED_TOKENS: usize = 1000;
const MAX_PARSED_DEPTH: usize = 12;

/// What is left of a statement, or of a part of one.
#[derive(Clone, Copy)]
pub struct Tokens<'a>(pub &'a [TokenWithSpan]);

impl<'a> Tokens<'a> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn get(self, position: usize) -> &'a Token {
        self.0.get(position).map_or(&Token::EOF, |token| &token.token)
    }

    /// The word at this position, unless it is in quotes.
    pub fn word(self, position: usize) -> &'a str {
        match self.get(position) {
            Token::Word(word) if word.quote_style.is_none() => &word.value,
            _ => "",
        }
    }

    pub fn starts_with_any(self, words: &[&str]) -> bool {
        is_one_of(self.word(0), words)
    }

    pub fn next(&mut self) -> Option<&'a TokenWithSpan> {
        self.0.split_off_first()
    }

    /// Passes these words, which are separated by spaces, if they all come next.
    pub fn eat(&mut self, words: &str) -> bool {
        let count = words.split(' ').count();
        let are_next = words.split(' ').enumerate().all(|(at, word)| self.word(at).eq_ignore_ascii_case(word));
        if are_next {
            self.0 = &self.0[count..];
        }
        are_next
    }

    pub fn eat_token(&mut self, token: &Token) -> bool {
        self.get(0) == token && self.next().is_some()
    }

    /// Each position that is outside all brackets. An opening bracket is, and its closing one is not.
    pub fn top_level(self) -> impl Iterator<Item = usize> + 'a {
        let mut depth = 0_usize;
        (0..self.0.len()).filter(move |&at| {
            let before = depth;
            match self.get(at) {
                Token::LParen | Token::LBracket => depth += 1,
                Token::RParen | Token::RBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            before == 0
        })
    }

    /// Passes one token, or a bracket with all that it holds.
    pub fn skip(&mut self) {
        self.0 = &self.0[self.top_level().nth(1).unwrap_or(self.0.len())..];
    }

    /// Passes a pair of parentheses, and gives what it holds and whether it is closed.
    pub fn group(&mut self) -> Option<(Self, bool)> {
        let all = self.0;
        (*self.get(0) == Token::LParen).then(|| self.skip())?;
        let inside = Self(&all[1..all.len() - self.0.len()]);
        let is_closed = inside.top_level().last().is_some_and(|last| *inside.get(last) == Token::RParen);
        Some((Self(&inside.0[..inside.0.len() - usize::from(is_closed)]), is_closed))
    }

    /// Passes all before the first of these words that is outside brackets, and gives it.
    pub fn until(&mut self, words: &[&str]) -> Self {
        let end = self.top_level().find(|&at| is_one_of(self.word(at), words)).unwrap_or(self.0.len());
        let before;
        (before, self.0) = self.0.split_at(end);
        Self(before)
    }

    /// The parts between its commas. Empty ones are left out.
    pub fn parts(self) -> impl Iterator<Item = Self> + 'a {
        let ends = self.top_level().filter(move |&at| *self.get(at) == Token::Comma).chain([self.0.len()]);
        let mut start = 0;
        let parts = ends.map(move |end| Self(&self.0[std::mem::replace(&mut start, end + 1)..end]));
        parts.filter(|part| !part.is_empty())
    }

    /// Lets `sqlparser` read from here, and passes what it has read.
    pub fn parse<T>(&mut self, read: impl FnOnce(&mut Parser) -> Option<T>) -> Option<T> {
        let tokens = self.0[..self.0.len().min(MAX_PARSED_TOKENS)].to_vec();
        let mut parser =
            Parser::new(&GenericDialect).with_recursion_limit(MAX_PARSED_DEPTH).with_tokens_with_locations(tokens);
        let value = read(&mut parser)?;
        self.0 = &self.0[parser.index().min(self.0.len())..];
        Some(value)
    }
}
