//! Reporting an error, and going on after it.
//!
//! No step fails. One that does not find what it needs reports that, leaves the token to the steps around it, and makes
//! its node from what is there. Only a statement's first error is kept.

use std::mem;

use super::{
    lexer::{self, TokenKind},
    parser::Parser,
};
use crate::{Kind, MAX_ERRORS, Problem, Role, Skipped, Span, SyntaxError};

/// An opening bracket that has been taken.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub open: Span,
    pub closer: TokenKind,
}

impl Parser<'_> {
    /// Reads one statement or tag, which an error in it does not outlast.
    pub fn isolated<T>(&mut self, start: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let (first_node, first_error) = (self.tree.len(), self.errors.len());
        let outer = mem::replace(&mut self.is_broken, false);
        let result = parse(self);
        self.is_broken = outer;
        if self.errors.len() > first_error {
            self.note_damage(start, first_node, first_error);
        }
        result
    }

    /// The damage of an error in the head of an `if` or of a function ends where the body begins.
    fn note_damage(&mut self, start: usize, first_node: usize, first_error: usize) {
        self.spend(self.errors.len() - first_error);
        for index in first_error..self.errors.len() {
            let SyntaxError { span, damage, .. } = self.errors[index];
            if damage.is_empty() {
                self.spend(self.tree.len() - first_node);
                let blocks = self
                    .tree
                    .since(first_node)
                    .iter()
                    .filter(|node| node.kind == Kind::Block && node.role != Role::Item);
                let body = blocks.map(|block| block.span.start).filter(|&start| start >= span.end).min();
                let end = self.text[..body.unwrap_or(self.previous.end) as usize].trim_ascii_end().len();
                self.errors[index].damage = Span::new(start.min(span.start as usize), end.max(span.end as usize));
            }
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        if !mem::replace(&mut self.is_broken, true) {
            self.report(SyntaxError::new(Problem::Other, span, message));
        }
    }

    /// Reports that the next token goes on with a statement that never began.
    pub fn stray(&mut self, message: String) {
        self.report(SyntaxError::new(Problem::StrayCloser, self.token.span, message));
        self.is_broken = true;
    }

    /// Adds an error, whatever came before it.
    pub fn report(&mut self, error: SyntaxError) {
        if self.refusal.is_none() {
            self.errors.push(SyntaxError { found_at: self.previous.end, ..error });
        }
        if self.errors.len() > MAX_ERRORS {
            self.refuse(Skipped::TooBroken);
        }
    }

    /// Reports that the next token is not what must come here.
    pub fn expected(&mut self, what: &str) {
        if self.is_broken {
            return;
        }
        if self.at_comparison_in_tag() {
            return self
                .error(self.token.span, format!("Expected {what}, but found `>`. Among tags, compare with `gt`."));
        }
        // What is missing at the end of a line is missing there, and not where the next line begins.
        if self.token.starts_line || self.at_end() {
            let previous = self.previous.of(self.text).trim_ascii_end();
            let span = Span { end: self.previous.start + previous.len() as u32, ..self.previous };
            self.error(span, format!("Expected {what} after {}.", quoted(previous)));
        } else {
            self.unexpected(what);
        }
    }

    /// A `>` that is spaced as an operator, where it cannot be one.
    pub fn at_comparison_in_tag(&self) -> bool {
        let is_spaced =
            || self.text[..self.token.start()].ends_with(' ') && self.text[self.token.end()..].starts_with(' ');
        self.context.in_tag && self.at(TokenKind::Greater) && is_spaced()
    }

    /// Like [`Parser::expected`], where the next token is itself at fault.
    pub fn unexpected(&mut self, what: &str) {
        let found = match self.token.kind {
            TokenKind::Quote => "a string".into(),
            _ => quoted(self.text_of(self.token)),
        };
        self.error(self.token.span, format!("Expected {what}, but found {found}."));
    }

    pub fn expect(&mut self, kind: TokenKind, what: &str) -> bool {
        let is_there = self.eat(kind);
        if !is_there {
            self.expected(what);
        }
        is_there
    }

    /// Adds a node in the place of an expression that is not there.
    pub fn missing(&mut self) {
        let mark = self.mark_at(self.token.start().max(self.offset()));
        self.reach_next_token();
        self.finish(mark, Kind::Missing);
    }

    /// Lets the unfinished nodes cover the white space before the next token, where the cursor may be.
    pub fn reach_next_token(&mut self) {
        self.previous.end = self.previous.end.max(self.token.span.start);
        self.unfinished_end = Some(self.offset());
    }

    /// Reads the bracket at the next token, its contents and its closer.
    pub fn bracketed(&mut self, closer: TokenKind, contents: impl FnOnce(&mut Self, Bracket)) {
        let bracket = Bracket { open: self.token.span, closer };
        let end = self.repaired_end(self.token.start());
        self.up_to(end.unwrap_or(self.limit), |parser| {
            parser.bump();
            contents(parser, bracket);
            if !parser.eat(closer) {
                parser.never_closed(bracket);
            }
        });
        if end.is_some() {
            let ends_line = self.token.starts_line;
            self.take(self.previous);
            self.token.starts_line |= ends_line;
        }
    }

    fn never_closed(&mut self, bracket: Bracket) {
        let (opener, closer) = (bracket.open.of(self.text), closer_text(bracket.closer));
        if self.at_end() {
            self.error(bracket.open, format!("This `{opener}` is never closed. Expected {closer}."));
        } else {
            self.expected(closer);
        }
        self.clues.unclosed_brackets.push(Span { start: bracket.open.start, end: self.token.span.start });
        self.reach_next_token();
    }

    /// Passes over what stands between the contents of a bracket and its closer.
    pub fn skip_to_closer(&mut self, bracket: Bracket) {
        while !self.at(bracket.closer) && !self.at_boundary() && !self.at(TokenKind::OpenBrace) {
            self.expected(closer_text(bracket.closer));
            self.skip();
        }
    }

    /// Whether the next token ends or begins something larger than an expression. Recovery never takes one.
    pub fn at_boundary(&self) -> bool {
        use TokenKind::*;
        match self.token.kind {
            End | OpenComment | Semicolon | CloseParen | CloseBracket | CloseBrace | EndTag | Fence => true,
            Greater | SelfClose => self.context.in_tag,
            Hash => self.context.in_hash,
            Less => self.context.in_hash || self.context.in_tag || self.at_start_tag(),
            Word => self.token.starts_line && self.at_function_declaration(),
            _ => false,
        }
    }

    /// Passes over a token that has no place here. Code that it begins is kept, in an unknown node.
    pub fn skip(&mut self) {
        let mark = self.mark();
        if self.at_expression() {
            self.expression_in(Role::Item);
            self.finish(mark, Kind::Unknown);
        }
        if self.token.start() == mark.start {
            self.bump();
        }
    }

    /// Reports a comment that takes the rest of the file with it.
    pub fn open_comment(&mut self, start: usize) {
        let (opener, closer) = if self.text[start..].starts_with('<') { ("<!---", "--->") } else { ("/*", "*/") };
        let span = Span::new(start, start + opener.len());
        let damage = Span::new(start, self.text.len());
        let message = format!("This comment is never closed. Expected `{closer}`.");
        self.report(SyntaxError { damage, ..SyntaxError::new(Problem::OpenComment, span, message) });
        self.leave_code(damage);
        self.comments.push(damage);
    }
}

pub fn closer_text(closer: TokenKind) -> &'static str {
    match closer {
        TokenKind::CloseParen => "`)`",
        TokenKind::CloseBracket => "`]`",
        _ => "`}`",
    }
}

/// A token for a message. One that cannot be seen, or be set in backticks, is given by its code.
fn quoted(token: &str) -> String {
    const LONGEST: usize = 40;
    let token = token.trim_ascii();
    match token.chars().next() {
        Some(first) if !(first.is_ascii_graphic() || crate::is_word_character(first)) || first == '`' => {
            format!("the character U+{:04X}", u32::from(first))
        }
        _ => format!("`{}`", &token[..token.floor_char_boundary(lexer::line_end(token, 0).min(LONGEST))]),
    }
}
