//! What operators work on: names, literals, and the members, indexes and calls that follow them.

use super::lexer::{self, Token, TokenKind};
use super::parser::{Context, Parser};
use super::tree::Mark;
use crate::{Kind, Role, Span, is_one_of};

/// What may stand before a path to say where it is looked up, as in `new java:java.io.File()`.
const PATH_PREFIXES: &[&str] = &["java", "class", "cfml", "cfc"];

impl Parser<'_> {
    /// An operand and what follows it, as in `a.b[c](d)`.
    pub fn chain(&mut self) {
        let mark = self.mark();
        self.operand();
        if self.tree.last().kind == Kind::Missing {
            return;
        }
        loop {
            match self.token.kind {
                TokenKind::DoubleColon if self.peek().kind == TokenKind::OpenBracket => _ = self.bump(),
                TokenKind::Dot | TokenKind::DoubleColon => self.member(mark),
                TokenKind::Question if self.at_safe_navigation() => {
                    self.bump();
                    self.member(mark);
                }
                TokenKind::OpenBracket => self.index(mark),
                TokenKind::OpenParen => {
                    self.set_role(Role::Callee);
                    self.arguments();
                    self.finish(mark, Kind::Call);
                }
                TokenKind::Colon if !self.context.before_colon && self.is_after_call() => return self.listener(mark),
                _ => return,
            }
        }
    }

    fn at_safe_navigation(&self) -> bool {
        let dot = self.peek();
        let is_fraction = dot.start() > self.token.end() && lexer::number_length(&self.text[dot.start()..]) > 1;
        dot.kind == TokenKind::Dot && !is_fraction
    }

    fn is_after_call(&self) -> bool {
        let last = *self.tree.last();
        matches!(last.kind, Kind::Call | Kind::New) && last.span.end == self.previous.end
    }

    /// Lucee runs `call():listener` on another thread.
    fn listener(&mut self, mark: Mark) {
        self.set_role(Role::Left);
        let colon = self.bump();
        self.expression_in(Role::Right);
        self.finish(mark, Kind::Binary).name = colon;
    }

    fn member(&mut self, mark: Mark) {
        self.set_role(Role::Receiver);
        let dot = self.bump();
        // Unlike a variable's name, a member's may begin with a digit.
        let has_name = matches!(self.token.kind, TokenKind::Word | TokenKind::Number) && !self.at_boundary();
        if !has_name {
            self.expected("a name");
            self.reach_next_token();
            self.finish(mark, Kind::Member).name = Span { start: dot.end, end: dot.end };
            return;
        }
        let name = self.take_bytes(lexer::word_length(self.rest()));
        self.name_or_call(mark, Kind::Member, name);
    }

    fn name_or_call(&mut self, mark: Mark, mut kind: Kind, name: Span) {
        if self.at(TokenKind::OpenParen) {
            self.arguments();
            kind = Kind::Call;
        }
        self.finish(mark, kind).name = name;
    }

    fn index(&mut self, mark: Mark) {
        self.set_role(Role::Receiver);
        self.bracketed(TokenKind::CloseBracket, |parser, bracket| {
            parser.expression_in(Role::Key);
            parser.skip_to_closer(bracket);
        });
        self.finish(mark, Kind::Index);
    }

    fn operand(&mut self) {
        match self.token.kind {
            TokenKind::Word if !self.at_boundary() => self.word(),
            TokenKind::Quote => self.string(),
            // To Lucee, a dot alone is the number 0.
            TokenKind::Number | TokenKind::Dot => {
                let number = self.take_bytes(lexer::number_length(self.rest()));
                self.leaf(Kind::Number, number);
            }
            TokenKind::OpenParen => self.arrow_function_or_parentheses(),
            TokenKind::OpenBracket => self.array(),
            TokenKind::OpenBrace => self.structure(),
            TokenKind::Hash => self.hashed_operand(),
            _ => {
                self.expected("a value");
                self.missing();
            }
        }
    }

    fn word(&mut self) {
        let mark = self.mark();
        if self.at_word("function") && self.peek().kind == TokenKind::OpenParen {
            return self.closure();
        }
        if self.at_word("new") && self.at_instantiation() {
            return self.instantiation();
        }
        if self.at_path_prefix() && self.dotted_name(self.after(self.peek())).1.kind == TokenKind::DoubleColon {
            self.bump();
            self.bump();
        }
        let name = self.bump();
        if self.at(TokenKind::Arrow) {
            self.leaf(Kind::Parameter, name).name = name;
            self.set_role(Role::Parameter);
            return self.arrow_body(mark);
        }
        let word = name.of(self.text);
        let has_more = matches!(self.token.kind, TokenKind::Dot | TokenKind::OpenBracket | TokenKind::OpenParen);
        if is_one_of(word, &["true", "false"]) {
            self.leaf(Kind::Boolean, name);
        } else if word.eq_ignore_ascii_case("null") && !has_more {
            self.leaf(Kind::Null, name);
        } else {
            self.name_or_call(mark, Kind::Identifier, name);
        }
    }

    pub fn parentheses(&mut self) {
        self.bracketed(TokenKind::CloseParen, |parser, bracket| {
            let mark = parser.mark();
            parser.expression();
            let nodes = parser.tree.len();
            parser.skip_to_closer(bracket);
            if parser.tree.len() > nodes {
                parser.finish(Mark { start: bracket.open.end as usize, ..mark }, Kind::Unknown);
            }
        });
    }

    /// `new` is also a name, which a model has for a method.
    fn at_instantiation(&self) -> bool {
        let next = self.peek();
        match next.kind {
            TokenKind::Quote => !next.starts_line,
            TokenKind::Word | TokenKind::Number if self.dotted_name(next).1.kind == TokenKind::OpenParen => true,
            TokenKind::Word => !next.starts_line && !self.is_word_operator(next) && !self.is_word(next, "in"),
            _ => false,
        }
    }

    fn instantiation(&mut self) {
        let mark = self.mark();
        self.bump();
        if self.at_word("component") && matches!(self.peek().kind, TokenKind::OpenBrace | TokenKind::Word) {
            self.in_context(Context::default(), Self::component);
            self.finish(mark, Kind::Unknown);
            return;
        }
        if self.at_path_prefix() {
            self.bump();
            self.bump();
        }
        let path = if self.at(TokenKind::Quote) { self.quoted_name(Role::Callee) } else { self.take_dotted_name() };
        if self.at(TokenKind::OpenParen) {
            self.arguments();
        } else {
            self.expected("`(`");
        }
        self.finish(mark, Kind::New).name = path;
    }

    fn at_path_prefix(&self) -> bool {
        self.text[self.token.end()..].starts_with(':')
            && is_one_of(self.text_of(self.token), PATH_PREFIXES)
            && self.peek().kind == TokenKind::Colon
    }

    /// The name `a.b.c` or the type `a.b[]` that begins with a token, and the token after it.
    pub fn dotted_name(&self, first: Token) -> (Span, Token) {
        let whole_word = |token: Token| {
            let end = token.start() + lexer::word_length(&self.text[token.start()..]);
            Token { span: Span::new(token.start(), end), ..token }
        };
        let is_word = |token: Token| matches!(token.kind, TokenKind::Word | TokenKind::Number);
        if !is_word(first) {
            return (Span::new(first.start(), first.start()), first);
        }
        let mut last = whole_word(first);
        loop {
            let next = self.after(last);
            last = match next.kind {
                TokenKind::Dot if is_word(self.after(next)) => whole_word(self.after(next)),
                TokenKind::OpenBracket if self.text[next.end()..].starts_with(']') => self.after(next),
                _ => return (Span { end: last.span.end, ..first.span }, next),
            };
        }
    }

    pub fn take_dotted_name(&mut self) -> Span {
        let (name, _) = self.dotted_name(self.token);
        if name.is_empty() {
            self.expected("a name");
            self.reach_next_token();
        }
        while self.token.span.start < name.end && !self.at_end() {
            match self.token.kind {
                TokenKind::Number => self.take_bytes(lexer::word_length(self.rest())),
                _ => self.bump(),
            };
        }
        name
    }
}
