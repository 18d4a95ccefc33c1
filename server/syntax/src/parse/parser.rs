//! The parser's state, and the steps that every part of the grammar is made of.

use std::{collections::HashSet, mem};

use super::{
    lexer::{self, Token, TokenKind},
    repair::{Clues, Repair},
    tree::{Mark, Tree},
};
use crate::{
    Kind, MAX_NESTING, Name, Role, Skipped, Span, SyntaxError,
    raw::{Implied, Raw},
};

/// Reading a byte is one step. Code that is tried one way and then another takes more, but real code under three.
const STEPS_PER_BYTE: usize = 32;

/// What the surroundings do to the meaning of a token.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// `>` ends a tag, and is no operator.
    pub in_tag: bool,
    /// `#` ends an expression.
    pub in_hash: bool,
    /// `:` ends a case or the middle of `? :`.
    pub before_colon: bool,
    /// Statements stand directly in a component, where `property` and modifiers are known.
    pub in_component: bool,
}

impl Context {
    /// Inside braces or hashes, only a tag around them still counts.
    pub fn inner(self) -> Self {
        Self { in_tag: self.in_tag, ..Self::default() }
    }
}

pub struct Parser<'s> {
    pub text: &'s str,
    /// The next token, which is not yet taken.
    pub token: Token,
    /// The last token that was taken. A node that is finished now ends with it.
    pub previous: Span,
    /// The parser sees nothing from here on.
    pub limit: usize,
    pub context: Context,
    pub tree: Tree,
    pub comments: Vec<Span>,
    pub errors: Vec<SyntaxError>,
    /// Whether the statement being read has an error. Further ones would follow from it.
    pub is_broken: bool,
    /// The prefixes that `cfimport` has declared.
    pub tag_prefixes: HashSet<Name>,
    /// Where the latest code that lacks its end was given up.
    pub unfinished_end: Option<usize>,
    /// The parts of the text that are script, or a tag's expression.
    pub code: Vec<Span>,
    pub repairs: &'s [Repair],
    pub clues: Clues,
    pub refusal: Option<Skipped>,
    depth: u32,
    steps_left: usize,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub token: Token,
    previous: Span,
    nodes: usize,
    pub errors: usize,
    pub is_broken: bool,
}

impl<'s> Parser<'s> {
    pub fn new(text: &'s str, repairs: &'s [Repair]) -> Self {
        Self {
            text,
            token: Token { kind: TokenKind::End, span: Span::default(), starts_line: true },
            previous: Span::default(),
            limit: text.len(),
            context: Context::default(),
            tree: Tree::default(),
            comments: Vec::new(),
            errors: Vec::new(),
            is_broken: false,
            tag_prefixes: HashSet::new(),
            unfinished_end: None,
            code: Vec::new(),
            repairs,
            clues: Clues::default(),
            refusal: None,
            depth: 0,
            // A short file gets the steps of a longer one, which take no time to speak of.
            steps_left: STEPS_PER_BYTE * text.len().max(64 * 1024),
        }
    }

    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    pub fn at_word(&self, word: &str) -> bool {
        self.is_word(self.token, word)
    }

    pub fn is_word(&self, token: Token, word: &str) -> bool {
        token.kind == TokenKind::Word && self.text_of(token).eq_ignore_ascii_case(word)
    }

    pub fn at_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::End | TokenKind::OpenComment)
    }

    pub fn text_of(&self, token: Token) -> &'s str {
        token.span.of(self.text)
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'s str {
        self.text.get(self.token.start()..self.limit).unwrap_or_default()
    }

    /// The end of what has been read.
    pub fn offset(&self) -> usize {
        self.previous.end as usize
    }

    pub fn after(&self, token: Token) -> Token {
        self.within_limit(lexer::token_at(self.text, token.end(), |_| {}), token.end())
    }

    pub fn peek(&self) -> Token {
        self.after(self.token)
    }

    fn within_limit(&self, token: Token, from: usize) -> Token {
        if token.start() < self.limit && self.refusal.is_none() {
            return token;
        }
        let end = self.limit.max(from);
        Token { kind: TokenKind::End, span: Span::new(end, end), starts_line: true }
    }

    /// Takes the next token.
    pub fn bump(&mut self) -> Span {
        self.take(self.token.span)
    }

    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        if is_there {
            self.bump();
        }
        is_there
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(TokenKind::Word)
    }

    /// Takes the first bytes of [`Parser::rest`] as one token.
    pub fn take_bytes(&mut self, length: usize) -> Span {
        self.take(Span::new(self.token.start(), self.token.start() + length))
    }

    /// Takes a piece of the text as one token, and goes on in code.
    pub fn take(&mut self, span: Span) -> Span {
        self.leave_code(span);
        let token = lexer::token_at(self.text, self.offset(), |comment| {
            self.comments.extend((comment.end as usize <= self.limit).then_some(comment));
        });
        self.token = self.within_limit(token, self.offset());
        self.spend(token.end() - self.offset());
        span
    }

    /// Takes a piece of the text as one token, after which comes a string's or a page's text.
    pub fn leave_code(&mut self, span: Span) {
        self.previous = span;
        while self.comments.pop_if(|comment| comment.start >= span.end).is_some() {}
    }

    /// Reads `parse` as if the text ended at `limit`.
    pub fn up_to<T>(&mut self, limit: usize, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.limit;
        self.limit = limit.min(outer);
        let result = parse(self);
        self.limit = outer;
        result
    }

    pub fn in_context<T>(&mut self, context: Context, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.context, context);
        let result = parse(self);
        self.context = outer;
        result
    }

    /// Guards a step that may lead back to itself. Past the limit every token is the end, so that all steps return.
    pub fn nested(&mut self, parse: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.refuse(Skipped::TooDeep);
        }
        parse(self);
        self.depth -= 1;
    }

    /// Counts work that could be done more than once for the same text.
    pub fn spend(&mut self, steps: usize) {
        match self.steps_left.checked_sub(steps) {
            Some(left) => self.steps_left = left,
            None => self.refuse(Skipped::TooTangled),
        }
    }

    pub fn refuse(&mut self, reason: Skipped) {
        self.refusal.get_or_insert(reason);
        self.token.kind = TokenKind::End;
    }

    pub fn checkpoint(&self) -> Checkpoint {
        let Self { token, previous, is_broken, .. } = *self;
        Checkpoint { token, previous, is_broken, nodes: self.tree.len(), errors: self.errors.len() }
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.tree.truncate(checkpoint.nodes);
        self.errors.truncate(checkpoint.errors);
        self.clues.forget_from(checkpoint.token.start());
        self.is_broken = checkpoint.is_broken;
        self.leave_code(checkpoint.token.span);
        (self.token, self.previous) = (checkpoint.token, checkpoint.previous);
        if let Some(reason) = self.refusal {
            self.refuse(reason);
        }
    }

    /// Begins a node at the next token.
    pub fn mark(&self) -> Mark {
        self.mark_at(self.token.start())
    }

    pub fn mark_at(&self, start: usize) -> Mark {
        Mark { node: self.tree.len(), start }
    }

    /// Ends a node with the last token that was taken.
    pub fn finish(&mut self, mark: Mark, kind: Kind) -> &mut Raw {
        let end = self.offset();
        let node = self.tree.add(mark, kind, end);
        node.is_unfinished |= self.unfinished_end == Some(end);
        node
    }

    pub fn leaf(&mut self, kind: Kind, span: Span) -> &mut Raw {
        self.tree.add(self.mark_at(span.start as usize), kind, span.end as usize)
    }

    /// Says what the last node is to the one that will be its parent.
    pub fn set_role(&mut self, role: Role) {
        self.tree.last_mut().role = role;
    }

    /// Makes the last node the value of an attribute whose name is not written.
    pub fn imply(&mut self, mark: Mark, name: Implied) {
        self.set_role(Role::Value);
        let span = self.tree.last().span;
        let pair = self.tree.add(Mark { start: span.start as usize, ..mark }, Kind::Pair, span.end as usize);
        (pair.role, pair.implied) = (Role::Attribute, Some(name));
    }

    /// Adds an attribute that script writes as one bare word.
    pub fn keyword(&mut self, name: Implied, word: Span) {
        let mark = self.mark();
        self.leaf(Kind::String, word);
        self.imply(mark, name);
    }
}

impl Parser<'_> {
    pub fn repaired_end(&self, offset: usize) -> Option<usize> {
        self.repairs.iter().find_map(|repair| match *repair {
            Repair::Unclosed { open, end } if open == offset => Some(end),
            _ => None,
        })
    }

    /// How far what opens at an offset may reach.
    pub fn end_of(&self, offset: usize) -> usize {
        self.repaired_end(offset).unwrap_or(self.limit)
    }

    pub fn is_repaired_stray(&self, offset: usize) -> bool {
        self.repairs.contains(&Repair::Stray(offset))
    }
}
