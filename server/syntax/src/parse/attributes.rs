//! Attributes, of tags and of script's declarations.

use super::{
    lexer::{self, TokenKind},
    parser::{Context, Parser},
    strings::without_quotes,
    tree::Mark,
};
use crate::{
    Kind, Role, Span,
    raw::{Implied, Raw},
};

/// How a value without quotes is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Expressions,
    /// As text, up to the next white space.
    Words,
}

impl<'s> Parser<'s> {
    /// Where a colon may stand for the `=`, it cannot be part of the name.
    pub fn script_attribute(&mut self, values: Values, colon_separates: bool) {
        let mark = self.mark();
        let name = self.take_bytes(lexer::tag_word_length(self.rest(), !colon_separates));
        let has_value = self.eat(TokenKind::Equals) || (colon_separates && self.eat(TokenKind::Colon));
        match values {
            _ if !has_value => self.no_value(),
            Values::Expressions => self.expression(),
            Values::Words => self.word_value(|rest| rest.starts_with([';', '{'])),
        }
        self.finish_attribute(mark, name);
    }

    pub fn tag_attribute(&mut self) {
        let mark = self.mark();
        let name = self.take_bytes(lexer::tag_word_length(self.rest(), true));
        // The lexer knows no tags, and sees an arrow in `<cfa b=>`.
        if self.rest().starts_with('=') {
            self.take_bytes(1);
            // Between the value's quotes or hashes, `>` is an operator again.
            self.in_context(Context::default(), |parser| {
                parser.word_value(|rest| rest.starts_with('>') || rest.starts_with("/>"));
            });
        } else {
            self.no_value();
        }
        self.finish_attribute(mark, name);
    }

    /// Reads an expression as the value of an attribute whose name is not written.
    pub fn unnamed_attribute(&mut self, name: Implied) {
        let mark = self.mark();
        self.expression();
        self.imply(mark, name);
    }

    fn finish_attribute(&mut self, mark: Mark, name: Span) {
        self.set_role(Role::Value);
        let attribute = self.finish(mark, Kind::Pair);
        (attribute.name, attribute.role) = (name, Role::Attribute);
    }

    fn no_value(&mut self) {
        self.leaf(Kind::String, Span::new(self.offset(), self.offset()));
    }

    /// A string, a `#value#`, or text up to white space or to where `ends_value` holds.
    fn word_value(&mut self, ends_value: impl Fn(&str) -> bool) {
        match self.token.kind {
            TokenKind::Quote => return self.string(),
            TokenKind::Hash => return self.hashed_operand(),
            _ => {}
        }
        let rest = if self.at_end() { "" } else { self.rest() };
        let is_end = |&(offset, character): &(usize, char)| {
            character.is_ascii_whitespace() || matches!(character, '"' | '\'' | '#') || ends_value(&rest[offset..])
        };
        match rest.char_indices().find(is_end).map_or(rest.len(), |(offset, _)| offset) {
            0 => self.no_value(),
            length => {
                let word = self.take_bytes(length);
                self.leaf(Kind::String, word);
            }
        }
    }

    /// The attributes from a node on, the last one first, each with its value.
    fn attributes_since(&self, first: usize) -> impl Iterator<Item = (&'s str, Raw)> {
        let nodes = self.tree.since(0);
        let attributes = self.tree.roots(first).filter(|&root| nodes[root].role == Role::Attribute);
        attributes.map(|root| (nodes[root].name(self.text), nodes[root - 1]))
    }

    fn attribute_span(&self, first: usize, name: &str) -> Option<Span> {
        let (_, value) = self.attributes_since(first).find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(without_quotes(value.span, self.text))
    }

    /// The value, as written but without quotes, of an attribute that was read since the node at `first`.
    pub fn attribute_text(&self, first: usize, name: &str) -> Option<&'s str> {
        Some(self.attribute_span(first, name)?.of(self.text))
    }

    /// The name that a declaration gives itself with an attribute.
    pub fn declared_name(&self, mark: Mark) -> Span {
        self.attribute_span(mark.node, "name").unwrap_or(Span::new(mark.start, mark.start))
    }

    pub fn check_attributes_are_distinct(&mut self, mark: Mark) {
        let nodes = self.tree.since(0);
        let written = self.tree.roots(mark.node).map(|root| nodes[root]).filter(|node| node.role == Role::Attribute);
        let mut names: Vec<Span> = written.filter(|node| node.implied.is_none()).map(|node| node.name).collect();
        let letters = |name: &Span| name.of(self.text).bytes().map(|byte| byte.to_ascii_lowercase());
        names.sort_unstable_by(|first, second| letters(first).cmp(letters(second)).then(first.cmp(second)));
        if let Some(&[_, again]) = names.windows(2).find(|pair| letters(&pair[0]).eq(letters(&pair[1]))) {
            self.error(again, format!("Expected each attribute once, but `{}` is given again.", again.of(self.text)));
        }
    }
}
