//! Script's branches, loops, `try` and `return`.

use super::lexer::TokenKind;
use super::parser::{Context, Parser};
use super::recovery::Bracket;
use super::tree::Mark;
use crate::{Kind, Role, is_one_of};

impl Parser<'_> {
    /// Reads the statement that the next word begins, if that is one of these.
    pub fn control_statement(&mut self) -> bool {
        let word = self.text_of(self.token);
        if word.len() > "finally".len() && !self.text[self.token.end()..].trim_ascii_start().starts_with(':') {
            return false;
        }
        let next = self.peek();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let has_head = next.kind == TokenKind::OpenParen;
        let has_body = matches!(next.kind, TokenKind::OpenBrace | TokenKind::Word);
        if has_head && is("if") {
            self.if_statement();
        } else if has_head && is("for") {
            self.for_statement();
        } else if has_head && is("while") {
            self.while_statement();
        } else if has_head && is("switch") {
            self.switch_statement();
        } else if has_body && is("do") {
            self.do_statement();
        } else if has_body && is("try") {
            self.try_statement();
        } else if is("return") {
            self.return_statement();
        } else if next.kind == TokenKind::Colon && is_one_of(self.text_of(self.after(next)), &["for", "while", "do"]) {
            // A loop's label, which `break` and `continue` may name.
            self.bump();
            self.bump();
            self.statement();
        } else if has_body && is("else") {
            let mark = self.mark();
            self.stray("This `else` follows no `if`. Expected a statement.".into());
            self.bump();
            self.body(mark, Role::Item);
        } else {
            return false;
        }
        true
    }

    /// `(condition)`
    fn condition(&mut self) {
        self.parentheses();
        self.set_role(Role::Condition);
    }

    /// A chain of `else if` is read in a loop, since it may be longer than code may be deep.
    fn if_statement(&mut self) {
        let mut branches = Vec::new();
        loop {
            let mark = self.mark();
            branches.push(mark);
            self.bump();
            self.condition();
            self.body(mark, Role::Then);
            if self.at_word("elseif") && self.peek().kind == TokenKind::OpenParen {
                continue;
            }
            if !self.at_word("else") || matches!(self.peek().kind, TokenKind::Equals | TokenKind::Dot) {
                break;
            }
            self.bump();
            if !(self.at_word("if") && self.peek().kind == TokenKind::OpenParen) {
                self.body(mark, Role::Else);
                break;
            }
        }
        for mark in branches.into_iter().rev() {
            self.finish(mark, Kind::If).role = Role::Else;
        }
        self.set_role(Role::Item);
    }

    fn while_statement(&mut self) {
        let mark = self.mark();
        self.bump();
        self.condition();
        self.body(mark, Role::Body);
        self.finish(mark, Kind::Loop);
    }

    fn do_statement(&mut self) {
        let mark = self.mark();
        self.bump();
        self.body(mark, Role::Body);
        if self.at_word("while") && self.peek().kind == TokenKind::OpenParen {
            self.bump();
            self.condition();
            self.eat(TokenKind::Semicolon);
        } else {
            self.expected("the `while (...)` of `do`");
        }
        self.finish(mark, Kind::Loop);
    }

    fn for_statement(&mut self) {
        let mark = self.mark();
        self.bump();
        let mut declares_target = false;
        self.bracketed(TokenKind::CloseParen, |parser, bracket| declares_target = parser.for_head(bracket));
        self.body(mark, Role::Body);
        self.finish(mark, Kind::Loop).marked = declares_target;
    }

    /// Returns whether it is `var item in items`.
    fn for_head(&mut self, bracket: Bracket) -> bool {
        if !self.at(TokenKind::Semicolon) {
            let has_var = self.eat_var();
            let mark = self.mark();
            self.conditional();
            if self.eat_word("in") {
                self.set_role(Role::Target);
                self.expression_in(Role::Value);
                self.skip_to_closer(bracket);
                return has_var;
            }
            self.assignment(mark, has_var);
            self.set_role(Role::Init);
        }
        for (role, end) in [(Role::Condition, TokenKind::Semicolon), (Role::Step, TokenKind::CloseParen)] {
            if !self.at(TokenKind::Semicolon) {
                self.expected(if role == Role::Condition { "`;` or `in`" } else { "`;`" });
                self.skip_to_closer(bracket);
            }
            if self.eat(TokenKind::Semicolon) && !self.at(end) {
                self.expression_in(role);
            }
        }
        self.skip_to_closer(bracket);
        while self.is_broken && !self.token.starts_line && self.eat(TokenKind::Semicolon) {
            self.skip_to_closer(bracket);
        }
        false
    }

    fn switch_statement(&mut self) {
        let mark = self.mark();
        self.bump();
        self.condition();
        if self.at(TokenKind::OpenBrace) {
            let body = self.mark();
            self.in_context(self.context.inner(), |parser| parser.braces(mark.start, Self::case));
            self.finish(body, Kind::Block).role = Role::Body;
        } else {
            self.expected("`{`");
        }
        self.finish(mark, Kind::Switch);
    }

    fn at_case(&self) -> bool {
        let is_variable = || matches!(self.peek().kind, TokenKind::Equals | TokenKind::Dot | TokenKind::OpenBracket);
        (self.at_word("case") && !is_variable()) || (self.at_word("default") && self.peek().kind == TokenKind::Colon)
    }

    fn case(&mut self) {
        let mark = self.mark();
        self.isolated(mark.start, |parser| {
            if !parser.at_case() {
                return parser.unexpected("`case` or `default:`");
            }
            if parser.bump().of(parser.text).eq_ignore_ascii_case("case") {
                let context = Context { before_colon: true, ..parser.context };
                parser.in_context(context, |parser| parser.expression_in(Role::Value));
            }
            parser.expect(TokenKind::Colon, "`:`");
        });
        let first = self.token.start();
        let body = self.mark();
        while !self.at_case() && !self.at_block_end() && !self.at(TokenKind::CloseBrace) {
            self.statement();
        }
        self.finish(Mark { start: first.min(self.offset()), ..body }, Kind::Block).role = Role::Body;
        self.finish(mark, Kind::Case);
    }

    fn try_statement(&mut self) {
        let mark = self.mark();
        let keyword = self.bump();
        self.body(mark, Role::Body);
        let nodes = self.tree.len();
        while self.at_word("catch") && self.peek().kind == TokenKind::OpenParen {
            self.catch_clause();
        }
        if self.at_word("finally") && matches!(self.peek().kind, TokenKind::OpenBrace | TokenKind::Word) {
            let clause = self.mark();
            self.bump();
            self.body(clause, Role::Body);
            self.finish(clause, Kind::Finally);
        }
        if self.tree.len() == nodes {
            self.error(keyword, "Expected a `catch (...)` or a `finally` after the body of this `try`.");
        }
        self.finish(mark, Kind::Try);
    }

    /// `catch (type name)`, or `catch (name)`.
    fn catch_clause(&mut self) {
        let mark = self.mark();
        self.bump();
        self.bracketed(TokenKind::CloseParen, |parser, bracket| {
            if parser.at(TokenKind::Quote) {
                parser.quoted_name(Role::Item);
                if parser.at(TokenKind::CloseParen) {
                    return;
                }
            } else if parser.dotted_name(parser.token).1.kind == TokenKind::Word {
                parser.take_dotted_name();
            }
            parser.eat_var();
            parser.expression_in(Role::Target);
            parser.skip_to_closer(bracket);
        });
        self.body(mark, Role::Body);
        self.finish(mark, Kind::Catch);
    }

    /// Unlike other statements, this one does not end with its line.
    fn return_statement(&mut self) {
        let mark = self.mark();
        self.bump();
        let is_bare = matches!(self.token.kind, TokenKind::Semicolon | TokenKind::CloseBrace) || self.at_block_end();
        if !is_bare {
            self.expression_in(Role::Value);
        }
        self.end_statement(mark.start);
        self.finish(mark, Kind::Return);
    }
}
