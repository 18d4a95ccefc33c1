//! Script's functions, closures and their parameters.

use std::mem;

use super::{attributes::Values, lexer::TokenKind, parser::Parser, tree::Mark};
use crate::{Kind, Role, Span, is_one_of, raw::Implied};

const ACCESS_LEVELS: &[&str] = &["public", "private", "package", "remote"];
const MODIFIERS: &[&str] = &["public", "private", "package", "remote", "static", "final", "abstract"];
/// An access level, a modifier and a type may stand before `function`.
const MOST_WORDS_BEFORE: usize = 3;

impl Parser<'_> {
    pub fn at_modifier(&self) -> bool {
        self.at(TokenKind::Word) && is_one_of(self.text_of(self.token), MODIFIERS)
    }

    /// Whether modifiers and a type, if any, lead to `function` and a name.
    pub fn at_function_declaration(&self) -> bool {
        let mut token = self.token;
        for _ in 0..=MOST_WORDS_BEFORE {
            if token.kind != TokenKind::Word {
                return false;
            }
            let (word, next) = self.dotted_name(token);
            if word.of(self.text).eq_ignore_ascii_case("function") && next.kind == TokenKind::Word {
                // Not a parameter whose type is `function`.
                return !matches!(
                    self.after(next).kind,
                    TokenKind::Comma | TokenKind::CloseParen | TokenKind::Equals | TokenKind::Colon
                );
            }
            // A word that ends its line is the end of another statement, unless it is a modifier.
            let is_first = token.start() == self.token.start();
            if is_first && next.starts_line && !is_one_of(word.of(self.text), MODIFIERS) {
                return false;
            }
            token = next;
        }
        false
    }

    pub fn function_declaration(&mut self) {
        let mark = self.mark();
        let (mut has_type, mut has_access) = (false, false);
        while !self.at_function_keyword() && self.at(TokenKind::Word) {
            let role = if self.at_modifier() { Implied::Access } else { Implied::ReturnType };
            let word = self.take_dotted_name();
            // A second level of access is the name of a type.
            let is_level = is_one_of(word.of(self.text), ACCESS_LEVELS);
            let is_type = role == Implied::ReturnType || (is_level && mem::replace(&mut has_access, true));
            if is_type && mem::replace(&mut has_type, true) {
                self.error(word, "Expected `function` here. A function has one level of access and one return type.");
            }
            self.keyword(role, word);
        }
        self.bump();
        let name = self.take_dotted_name();
        self.function_rest(mark);
        self.finish(mark, Kind::Function).name = name;
    }

    /// The first word of `function function name()` is the return type.
    fn at_function_keyword(&self) -> bool {
        let is_type = || self.is_word(self.peek(), "function") && self.after(self.peek()).kind == TokenKind::Word;
        self.at_word("function") && !is_type()
    }

    pub fn closure(&mut self) {
        let mark = self.mark();
        self.bump();
        self.function_rest(mark);
        self.finish(mark, Kind::Closure);
    }

    /// The parameters, attributes and body.
    fn function_rest(&mut self, mark: Mark) {
        if self.at(TokenKind::OpenParen) {
            self.parameters();
        } else {
            self.expected("`(`");
        }
        let attributes = self.tree.len();
        while self.at(TokenKind::Word) && !self.at_boundary() {
            self.script_attribute(Values::Expressions, true);
        }
        self.check_attributes_are_distinct(mark);
        if !self.at(TokenKind::OpenBrace) && !self.at(TokenKind::Semicolon) {
            self.expected("`{`");
        }
        let is_java = self.attribute_text(attributes, "type").is_some_and(|own| own.eq_ignore_ascii_case("java"));
        if is_java && self.at(TokenKind::OpenBrace) {
            self.java_body();
        } else {
            self.body(mark, Role::Body);
        }
    }

    fn java_body(&mut self) {
        let (mark, open) = (self.mark(), self.token.span);
        let length = java_block_length(self.rest());
        if length.is_none() {
            self.error(open, "This `{` is never closed. Expected `}`.");
        }
        self.take_bytes(length.unwrap_or(self.rest().len()));
        self.finish(mark, Kind::Block).role = Role::Body;
    }

    fn parameters(&mut self) {
        self.bracketed(TokenKind::CloseParen, |parser, bracket| {
            parser.separated(bracket, Self::parameter);
        });
    }

    /// `required type name = default attribute="value"`
    fn parameter(&mut self) {
        let mark = self.mark();
        if !self.at(TokenKind::Word) {
            return self.expected("a parameter's name");
        }
        if self.at_word("required") && self.peek().kind == TokenKind::Word {
            let word = self.bump();
            self.keyword(Implied::Required, word);
        }
        if self.dotted_name(self.token).1.kind == TokenKind::Word {
            let word = self.take_dotted_name();
            self.keyword(Implied::Type, word);
        }
        let name = self.bump();
        if self.eat(TokenKind::Equals) || self.eat(TokenKind::Colon) {
            self.unnamed_attribute(Implied::Default);
        }
        while self.at(TokenKind::Word) && !self.at_boundary() {
            self.script_attribute(Values::Expressions, true);
        }
        let parameter = self.finish(mark, Kind::Parameter);
        (parameter.name, parameter.role) = (name, Role::Parameter);
    }

    /// Only the arrow tells `(a = 1) => a` from `(a = 1)`, so the first is tried, and undone if no arrow follows.
    pub fn arrow_function_or_parentheses(&mut self) {
        if self.may_be_parameters() {
            let (mark, before) = (self.mark(), self.checkpoint());
            self.parameters();
            if self.at(TokenKind::Arrow) {
                return self.arrow_body(mark);
            }
            self.rewind(before);
        }
        self.parentheses();
    }

    fn may_be_parameters(&self) -> bool {
        let first = self.peek();
        let next = self.dotted_name(first).1;
        match (first.kind, next.kind) {
            (TokenKind::CloseParen | TokenKind::Word, TokenKind::CloseParen) => {
                self.after(next).kind == TokenKind::Arrow
            }
            (TokenKind::Word, TokenKind::Word) => !self.is_word(first, "not") && !self.is_word_operator(next),
            (TokenKind::Word, TokenKind::Comma | TokenKind::Equals | TokenKind::Colon) => true,
            _ => false,
        }
    }

    pub fn arrow_body(&mut self, mark: Mark) {
        self.bump();
        if self.at(TokenKind::OpenBrace) {
            self.body(mark, Role::Body);
        } else {
            self.eat_word("return");
            self.expression_in(Role::Body);
        }
        self.finish(mark, Kind::Closure).name = Span::new(mark.start, mark.start);
    }
}

/// The length of the block of Java that `rest` starts with, if it ends.
fn java_block_length(rest: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0, None);
    let mut bytes = rest.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(own), _) if own == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'{') => depth += 1,
            (None, b'}') if depth == 1 => return Some(offset + 1),
            (None, b'}') => depth -= 1,
            _ => {}
        }
    }
    None
}
