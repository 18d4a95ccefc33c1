//! Script's statements and blocks.

use super::lexer::{self, TokenKind};
use super::parser::{Context, Parser};
use super::tree::Mark;
use crate::{Kind, Problem, Role, Span, SyntaxError};

impl Parser<'_> {
    /// The statements of a file or of `<cfscript>`, until `is_over` holds or the text ends.
    pub fn script(&mut self, is_over: impl Fn(&Self) -> bool) {
        let start = self.offset();
        self.in_context(Context::default(), |parser| {
            while !parser.at_end() && !is_over(parser) {
                if parser.at(TokenKind::CloseBrace) {
                    parser.stray_brace();
                } else {
                    parser.statement();
                }
            }
        });
        self.code.push(Span::new(start, self.token.start()));
    }

    /// Reads `{ ... }`. `owner` is where the statement begins that the braces belong to.
    pub fn braces(&mut self, owner: usize, mut item: impl FnMut(&mut Self)) {
        let open = self.token.span;
        let end = self.repaired_end(self.token.start());
        let is_closed = self.up_to(end.unwrap_or(self.limit), |parser| {
            parser.bump();
            while !parser.at_block_end() {
                if parser.at(TokenKind::CloseBrace) {
                    parser.stray_brace();
                } else {
                    item(parser);
                }
            }
            let is_closed = parser.eat(TokenKind::CloseBrace);
            if !is_closed {
                parser.reach_next_token();
            }
            is_closed
        });
        if end.is_some() {
            self.take(self.previous);
            self.token.starts_line = true;
        }
        self.clues.add_braces(owner, open.start as usize, is_closed.then_some(self.previous.start as usize));
        if !is_closed {
            let error = SyntaxError::new(Problem::UnclosedBlock, open, "This `{` is never closed. Expected `}`.");
            self.report(SyntaxError { damage: open, ..error });
        }
    }

    pub fn at_block_end(&self) -> bool {
        match self.token.kind {
            TokenKind::CloseBrace => !self.is_repaired_stray(self.token.start()),
            _ => self.at_end() || self.at_end_of_script(),
        }
    }

    pub fn at_end_of_script(&self) -> bool {
        self.at(TokenKind::EndTag) && lexer::starts_with(self.text[self.token.end()..].trim_ascii_start(), "cfscript")
    }

    fn stray_brace(&mut self) {
        let brace = self.bump();
        let error = SyntaxError::new(Problem::StrayCloser, brace, "This `}` closes nothing. Expected a `{` before it.");
        self.report(SyntaxError { damage: brace, ..error });
    }

    pub fn block(&mut self, owner: usize) {
        let mark = self.mark();
        self.in_context(self.context.inner(), |parser| parser.braces(owner, Self::statement));
        self.finish(mark, Kind::Block);
    }

    /// The block or the single statement that belongs to an `if`, a loop or the like. A lone `;` leaves no node.
    pub fn body(&mut self, owner: Mark, role: Role) {
        let mark = self.mark();
        if self.at(TokenKind::OpenBrace) {
            self.nested(|parser| parser.block(owner.start));
        } else if self.at_block_end() || self.at(TokenKind::CloseBrace) {
            self.expected("`{` or a statement");
        } else if self.is_broken {
            self.skip_statement(owner.start);
        } else {
            self.in_context(self.context.inner(), Self::statement);
        }
        match self.tree.roots(mark.node).take(2).count() {
            0 => {}
            1 => self.set_role(role),
            _ => self.finish(mark, Kind::Block).role = role,
        }
    }

    /// Takes at least one token.
    pub fn statement(&mut self) {
        let start = self.token.start();
        self.nested(|parser| {
            parser.isolated(start, |parser| {
                parser.dispatch();
                if parser.token.start() == start && !parser.at_end() {
                    parser.bump();
                    parser.skip_statement(start);
                }
            });
        });
    }

    fn dispatch(&mut self) {
        match self.token.kind {
            TokenKind::Semicolon => _ = self.bump(),
            TokenKind::OpenBrace => self.block(self.token.start()),
            TokenKind::Fence => self.island(),
            TokenKind::Word => {
                let is_read = self.control_statement() || self.declaration() || self.script_tag();
                if !is_read {
                    self.expression_statement();
                }
            }
            TokenKind::Dot if self.peek().kind == TokenKind::Word => self.unexpected("a statement"),
            _ if self.at_expression() => self.expression_statement(),
            TokenKind::CloseParen | TokenKind::CloseBracket => {
                self.stray(format!("This `{}` closes nothing. Expected a statement.", self.text_of(self.token)));
            }
            _ => self.unexpected("a statement"),
        }
    }

    fn expression_statement(&mut self) {
        let start = self.token.start();
        if self.context.in_component {
            while self.at_modifier() && self.peek().kind == TokenKind::Word {
                self.bump();
            }
        }
        self.expression();
        self.end_statement(start);
    }

    pub fn at_statement_end(&self) -> bool {
        self.token.starts_line
            || matches!(self.token.kind, TokenKind::Semicolon | TokenKind::CloseBrace)
            || self.at_block_end()
    }

    pub fn end_statement(&mut self, start: usize) {
        if !self.at_statement_end() {
            self.expected("`;` or the end of the line");
            self.skip_statement(start);
        } else {
            self.eat(TokenKind::Semicolon);
        }
    }

    /// Passes over the rest of a broken statement. A block in it is read as usual, so that braces stay paired.
    pub fn skip_statement(&mut self, start: usize) {
        while !self.at_statement_end() {
            if self.at(TokenKind::OpenBrace) && !matches!(self.previous.of(self.text), "=" | ":" | "," | "(" | "[") {
                self.nested(|parser| parser.block(start));
            } else if self.at_function_declaration() {
                return;
            } else {
                self.skip();
            }
        }
        self.eat(TokenKind::Semicolon);
    }
}
