//! Script's components, and what is declared in them.

use super::{
    attributes::Values,
    lexer::TokenKind,
    parser::{Context, Parser},
};
use crate::{Kind, Span, is_one_of, raw::Implied};

impl Parser<'_> {
    /// Reads the declaration that the next word begins, if it begins one.
    pub fn declaration(&mut self) -> bool {
        if self.context.in_component && self.at_word("property") && self.peek().kind == TokenKind::Word {
            self.property();
        } else if self.at_function_declaration() {
            self.function_declaration();
        } else if self.context.in_component && self.at_word("function") && self.peek().kind == TokenKind::OpenParen {
            self.error(self.token.span, "Expected a name after `function`.");
            self.closure();
        } else if self.at_component() {
            self.component();
        } else if self.at_word("static") && self.peek().kind == TokenKind::OpenBrace {
            let keyword = self.bump();
            self.members(keyword.start as usize);
        } else {
            return false;
        }
        true
    }

    pub fn at_component(&self) -> bool {
        let has_modifier = self.at_word("abstract") || self.at_word("final");
        let keyword = if has_modifier { self.peek() } else { self.token };
        if !is_one_of(self.text_of(keyword), &["component", "interface"]) {
            return false;
        }
        let next = self.after(keyword);
        // At the start of a file, it can be nothing else.
        self.previous.is_empty()
            || next.kind == TokenKind::OpenBrace
            || (next.kind == TokenKind::Word && !self.is_word_operator(next))
    }

    pub fn component(&mut self) {
        let mark = self.mark();
        if self.at_modifier() {
            self.bump();
        }
        self.bump();
        while self.at(TokenKind::Word) && !self.at_boundary() {
            self.script_attribute(Values::Words, false);
            self.eat(TokenKind::Comma);
        }
        if !self.at(TokenKind::OpenBrace) {
            self.expected("an attribute or `{`");
            while !self.at(TokenKind::OpenBrace) && !self.at_statement_end() {
                self.bump();
            }
        }
        if self.at(TokenKind::OpenBrace) {
            self.members(mark.start);
        } else {
            // Its members are still its own, up to a `}` that would have closed it.
            while !self.at_block_end() && !self.at(TokenKind::CloseBrace) {
                self.in_context(Context { in_component: true, ..Context::default() }, Self::statement);
            }
            self.eat(TokenKind::CloseBrace);
        }
        let name = self.declared_name(mark);
        self.finish(mark, Kind::Component).name = name;
    }

    /// The contents of a component or of its `static` block, which become the component's own children.
    fn members(&mut self, owner: usize) {
        let context = Context { in_component: true, ..Context::default() };
        self.in_context(context, |parser| parser.braces(owner, Self::statement));
    }

    /// `property type name attribute="value";`, where attributes may also give the type and the name.
    fn property(&mut self) {
        let mark = self.mark();
        let keyword = self.bump();
        let mut words: Vec<Span> = Vec::new();
        while words.len() < 2 && self.at_bare_word() {
            words.push(self.take_dotted_name());
        }
        match words[..] {
            [type_name, name] => {
                self.keyword(Implied::Type, type_name);
                self.keyword(Implied::Name, name);
            }
            [type_name] if self.at_word("name") => self.keyword(Implied::Type, type_name),
            [name] => self.keyword(Implied::Name, name),
            _ => {}
        }
        while self.at(TokenKind::Word) && !self.at_boundary() && !self.at_next_property() {
            self.script_attribute(Values::Words, false);
        }
        let name = self.declared_name(mark);
        if name.is_empty() && self.attribute_text(mark.node, "name").is_none() {
            self.error(keyword, "Expected a name for this property.");
        }
        if !self.at(TokenKind::Semicolon) && !self.at_next_property() {
            self.expected("an attribute or `;`");
        }
        self.end_statement(mark.start);
        self.finish(mark, Kind::Property).name = name;
    }

    fn at_bare_word(&self) -> bool {
        let next = self.dotted_name(self.token).1;
        let is_bare = matches!(next.kind, TokenKind::Word | TokenKind::Semicolon) || next.starts_line;
        self.at(TokenKind::Word) && is_bare && !self.at_boundary() && !self.at_next_property()
    }

    fn at_next_property(&self) -> bool {
        self.token.starts_line && self.at_word("property") && self.peek().kind == TokenKind::Word
    }
}
