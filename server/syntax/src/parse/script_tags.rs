//! Tags as script writes them: `cfhttp(url=a);`, `lock name="a" { ... }` and `include "a.cfm";`.

use super::{
    attributes::Values,
    lexer::{self, Token, TokenKind},
    parser::Parser,
    tags::{Body, Script, TagFacts},
    tree::Mark,
};
use crate::{Kind, Role, Span, is_one_of, raw::Implied};

/// Any other word after `param` is the type or the name of the variable.
const PARAM_ATTRIBUTES: &[&str] =
    &["name", "type", "default", "max", "min", "maxlength", "pattern", "attributecollection"];

impl Parser<'_> {
    /// Reads the tag that the next word begins, if it begins one. Most tags' names are common names of variables too.
    pub fn script_tag(&mut self) -> bool {
        let word = self.text_of(self.token);
        if lexer::starts_with(word, "cf") {
            return self.prefixed_tag(&word["cf".len()..]);
        }
        let custom = || word.starts_with('_').then_some(TagFacts { script: Script::Attributes, ..TagFacts::UNKNOWN });
        let Some(facts) = TagFacts::of(word).or_else(|| custom().filter(|_| self.is_given_value(self.peek()))) else {
            return false;
        };
        let next = self.peek();
        let is_alone =
            next.starts_line || matches!(next.kind, TokenKind::Semicolon | TokenKind::CloseBrace | TokenKind::EndTag);
        let is_tag = match facts.script {
            Script::Never => false,
            Script::Attributes => {
                self.is_attribute_name(next)
                    || matches!(next.kind, TokenKind::Semicolon | TokenKind::OpenBrace)
                    || (self.at_word("param") && next.kind == TokenKind::Quote)
            }
            Script::Value(_) if next.kind == TokenKind::OpenParen => return self.tag_before_parenthesis(facts),
            Script::Value(_) | Script::Bare if next.kind == TokenKind::Equals || next.kind == TokenKind::Dot => false,
            Script::Value(_) => is_alone || self.is_attribute_name(next) || is_literal_start(next),
            Script::Bare => is_alone,
        };
        if is_tag {
            self.bare_tag(facts);
        }
        is_tag
    }

    fn is_attribute_name(&self, token: Token) -> bool {
        token.kind == TokenKind::Word && !self.is_word_operator(token)
    }

    /// `throw(...)` takes the tag's attributes as arguments. In `include (path)` the parentheses are the value's.
    fn tag_before_parenthesis(&mut self, facts: TagFacts) -> bool {
        if self.at_word("throw") {
            let (mark, before) = (self.mark(), self.checkpoint());
            let name = self.bump();
            self.call_of(|parser| {
                let argument = parser.mark();
                parser.element(Role::Attribute);
                if parser.tree.last().kind != Kind::Pair {
                    parser.imply(argument, Implied::Message);
                }
            });
            if !self.at_statement_end() && !self.is_broken {
                self.rewind(before);
                return false;
            }
            self.finish_script_tag(mark, name, facts);
        } else if self.at_word("include") && self.peek().start() > self.token.end() {
            self.bare_tag(facts);
        } else {
            return false;
        }
        true
    }

    fn bare_tag(&mut self, facts: TagFacts) {
        let mark = self.mark();
        let name = self.bump();
        let word = name.of(self.text);
        match facts.script {
            Script::Value(Implied::Path) if !self.at_named_attribute() => return self.import(mark),
            Script::Value(unnamed) => {
                let may_be_alone = !matches!(unnamed, Implied::Template | Implied::Time | Implied::Charset);
                let lacks_value = self.at_named_attribute() || (may_be_alone && self.at_statement_end());
                if !lacks_value {
                    self.unnamed_attribute(unnamed);
                }
                while self.is_given_value(self.token) {
                    self.script_attribute(Values::Expressions, false);
                }
            }
            Script::Attributes => {
                if word.eq_ignore_ascii_case("param") {
                    self.param_shorthand();
                }
                while self.at(TokenKind::Word) && !self.at_boundary() && !self.at_next_statement() {
                    self.script_attribute(Values::Expressions, false);
                    self.eat(TokenKind::Comma);
                }
                if !word.eq_ignore_ascii_case("param") {
                    self.check_attributes_are_distinct(mark);
                }
                // A line's end does not end these.
                if !matches!(self.token.kind, TokenKind::Semicolon | TokenKind::OpenBrace)
                    && self.tree.len() > mark.node
                {
                    self.expected("an attribute, `;` or `{`");
                }
            }
            Script::Bare | Script::Never => {}
        }
        self.finish_script_tag(mark, name, facts);
    }

    fn at_named_attribute(&self) -> bool {
        self.at(TokenKind::Word) && self.peek().kind == TokenKind::Equals
    }

    /// Whether a token begins `name=` on the line of the token before it.
    fn is_given_value(&self, token: Token) -> bool {
        token.kind == TokenKind::Word && !token.starts_line && self.after(token).kind == TokenKind::Equals
    }

    /// Attributes may go on over several lines, but a line that begins with `a.b` or `a(` holds none.
    fn at_next_statement(&self) -> bool {
        self.token.starts_line && matches!(self.peek().kind, TokenKind::Dot | TokenKind::OpenParen)
    }

    /// `import a.b.*;` leaves no node.
    fn import(&mut self, mark: Mark) {
        if self.at(TokenKind::Quote) {
            self.string();
            self.tree.truncate(mark.node);
        } else {
            let rest = self.rest();
            self.take_bytes(rest.find(|end: char| end.is_ascii_whitespace() || end == ';').unwrap_or(rest.len()));
        }
        self.end_statement(mark.start);
    }

    /// The start of `param type name = default`.
    fn param_shorthand(&mut self) {
        let is_variable = |parser: &Self| {
            let (word, _) = parser.dotted_name(parser.token);
            parser.at(TokenKind::Word) && !is_one_of(word.of(parser.text), PARAM_ATTRIBUTES)
        };
        if self.at(TokenKind::Quote) {
            let mark = self.mark();
            self.string();
            self.imply(mark, Implied::Name);
        } else if is_variable(self) {
            let mut name = self.take_dotted_name();
            if is_variable(self) && !self.token.starts_line {
                self.keyword(Implied::Type, name);
                name = self.take_dotted_name();
            }
            self.keyword(Implied::Name, name);
        } else {
            return;
        }
        if self.eat(TokenKind::Equals) {
            self.unnamed_attribute(Implied::Default);
        }
        self.eat(TokenKind::Comma);
    }

    /// `cfname(a=1, b=2)`, or `cfname;`.
    fn prefixed_tag(&mut self, name: &str) -> bool {
        let is_custom = name.starts_with('_');
        let Some(facts) = TagFacts::of(name).or(is_custom.then_some(TagFacts::UNKNOWN)) else { return false };
        let has_own_grammar = matches!(facts.kind, Kind::If | Kind::Assign | Kind::Return);
        if has_own_grammar || !matches!(self.peek().kind, TokenKind::OpenParen | TokenKind::Semicolon) {
            return false;
        }
        let mark = self.mark();
        let word = self.bump();
        if self.at(TokenKind::OpenParen) {
            self.bracketed(TokenKind::CloseParen, |parser, _| parser.parenthesized_attributes());
            self.check_attributes_are_distinct(mark);
        }
        self.finish_script_tag(mark, Span { start: word.start + "cf".len() as u32, ..word }, facts);
        true
    }

    fn parenthesized_attributes(&mut self) {
        while !self.at_boundary() {
            if self.at(TokenKind::Word) {
                self.script_attribute(Values::Expressions, true);
                self.eat(TokenKind::Comma);
            } else if self.at(TokenKind::OpenBrace) {
                return;
            } else {
                self.expected("an attribute's name");
                self.skip();
            }
        }
    }

    fn finish_script_tag(&mut self, mark: Mark, name: Span, facts: TagFacts) {
        self.note_imported_prefix(mark, name);
        let has_block = self.at(TokenKind::OpenBrace);
        match facts.body {
            Body::Never if has_block && self.peek().kind == TokenKind::CloseBrace => self.body(mark, Role::Body),
            Body::Optional if has_block => self.body(mark, Role::Body),
            Body::Required => self.body(mark, Role::Body),
            // Lucee takes the next statement for its body.
            Body::Optional if !self.at_statement_end() && self.at(TokenKind::Word) && !self.is_broken => {}
            Body::Never | Body::Optional => self.end_statement(mark.start),
        }
        self.finish_tag(mark, name, facts.kind);
    }
}

fn is_literal_start(token: Token) -> bool {
    matches!(token.kind, TokenKind::Quote | TokenKind::Number | TokenKind::Hash | TokenKind::OpenBrace)
}
