//! What commas separate: arguments, and the contents of arrays and structs.

use super::lexer::TokenKind;
use super::parser::Parser;
use super::recovery::{Bracket, closer_text};
use super::tree::Mark;
use crate::{Kind, Role, Span};

impl Parser<'_> {
    pub fn arguments(&mut self) {
        self.call_of(|parser| parser.element(Role::Argument));
    }

    /// The parentheses of a call.
    pub fn call_of(&mut self, argument: impl FnMut(&mut Self)) {
        self.bracketed(TokenKind::CloseParen, |parser, bracket| {
            let last_comma = parser.separated(bracket, argument);
            if let Some(comma) = last_comma {
                parser.error(comma, "Expected an argument after this comma. A call cannot end with one.");
            }
        });
    }

    /// `[a, b]`, or the ordered structs `[a: 1]` and `[:]`.
    pub fn array(&mut self) {
        let mark = self.mark();
        let mut kind = Kind::Array;
        self.bracketed(TokenKind::CloseBracket, |parser, bracket| {
            let has_separator = matches!(parser.token.kind, TokenKind::Colon | TokenKind::Equals);
            if has_separator && parser.peek().kind == TokenKind::CloseBracket {
                parser.bump();
                kind = Kind::Struct;
            }
            parser.separated(bracket, |parser| {
                let is_first = parser.tree.len() == mark.node;
                parser.element(Role::Item);
                let own = *parser.tree.last();
                if is_first && own.kind == Kind::Pair {
                    kind = Kind::Struct;
                } else if (own.kind == Kind::Pair) != (kind == Kind::Struct) && own.kind != Kind::Unknown {
                    parser.error(own.span, "Expected a name for each of the values in `[ ]`, or for none.");
                }
            });
        });
        self.finish(mark, kind);
    }

    pub fn structure(&mut self) {
        let mark = self.mark();
        self.bracketed(TokenKind::CloseBrace, |parser, bracket| {
            parser.separated(bracket, |parser| {
                parser.element(Role::Item);
                // Lucee 7 reads `{a}` as `{a: a}`.
                if !matches!(parser.tree.last().kind, Kind::Pair | Kind::Identifier | Kind::Unknown) {
                    parser.expected("`=` or `:` and a value");
                }
            });
        });
        let close = (self.previous.of(self.text) == "}").then_some(self.previous.start as usize);
        self.clues.add_braces(mark.start, mark.start, close);
        self.finish(mark, Kind::Struct);
    }

    /// Reads up to the bracket's closer. Returns the comma that stands right before that, if one does.
    pub fn separated(&mut self, bracket: Bracket, mut element: impl FnMut(&mut Self)) -> Option<Span> {
        // A `#` after a comma opens an element, unless the element finds that it does not.
        while !self.at_boundary() || self.at(TokenKind::Hash) {
            element(self);
            while !self.at(TokenKind::Comma) {
                // A body shows that the list has ended, as in `if (a(b) {`.
                if self.at_boundary() || (self.at(TokenKind::OpenBrace) && bracket.closer == TokenKind::CloseParen) {
                    return None;
                }
                self.expected(&format!("`,` or {}", closer_text(bracket.closer)));
                let start = self.token.start();
                if self.at_expression() {
                    element(self);
                }
                if self.token.start() == start {
                    self.bump();
                }
            }
            let comma = self.bump();
            if self.at(bracket.closer) {
                return Some(comma);
            }
        }
        None
    }

    /// A value, with or without a name.
    pub fn element(&mut self, role: Role) {
        let mark = self.mark();
        self.nested(|parser| {
            if parser.eat(TokenKind::Ellipsis) {
                parser.expression();
                parser.finish(mark, Kind::Unknown);
            } else if parser.at_word("var") && parser.peek().kind == TokenKind::Word {
                parser.expression();
            } else {
                parser.conditional();
                match parser.token.kind {
                    TokenKind::Equals | TokenKind::Colon => parser.pair(mark),
                    _ => parser.assignment(mark, false),
                }
            }
        });
        self.set_role(role);
    }

    /// Makes the expression that began at the mark the key of a pair.
    fn pair(&mut self, mark: Mark) {
        if self.at(TokenKind::Equals) {
            self.check_target();
        }
        let key = *self.tree.last();
        let is_spelled_out = |kind| matches!(kind, Kind::Identifier | Kind::Member | Kind::Number | Kind::Boolean);
        let is_plain = key.span.start as usize == mark.start
            && (matches!(key.kind, Kind::Null)
                || self.tree.since(mark.node).iter().all(|node| is_spelled_out(node.kind)));
        let name = if key.kind == Kind::String {
            self.string_as_name(mark, Role::Key)
        } else if is_plain {
            self.tree.truncate(mark.node);
            key.span
        } else {
            self.set_role(Role::Key);
            key.span
        };
        self.bump();
        self.expression_in(Role::Value);
        self.finish(mark, Kind::Pair).name = name;
    }
}
