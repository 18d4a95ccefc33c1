//! What stands between `<cf` and `>`.

use super::{
    lexer::{self, TokenKind},
    parser::{Context, Parser},
    tags::TagFacts,
    tree::Mark,
};
use crate::{Kind, Name, Role, Span, raw::Implied};

/// How a start tag ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Open,
    /// `/>`
    Closed,
}

impl<'s> Parser<'s> {
    /// The name of the CFML tag at an offset, which is just after `<` or `</`. It is given without `cf`.
    pub fn tag_name(&self, offset: usize) -> Option<Span> {
        let rest = &self.text[offset..];
        let is_name = |name: &str| name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        let is_imported = || {
            let (prefix, after) = rest.split_at(lexer::tag_word_length(rest, false));
            after.starts_with(':') && self.tag_prefixes.contains(&Name::new(prefix))
        };
        let start = if !self.tag_prefixes.is_empty() && is_imported() {
            offset
        } else if lexer::starts_with(rest, "cf") && is_name(&rest["cf".len()..]) {
            offset + "cf".len()
        } else {
            return None;
        };
        Some(Span::new(start, offset + lexer::tag_word_length(rest, true)))
    }

    /// Whether the next token is the `<` of a known tag, and so no operator.
    pub fn at_start_tag(&self) -> bool {
        self.at(TokenKind::Less)
            && self.tag_name(self.token.end()).is_some_and(|name| {
                let ends_name = |next: char| next.is_ascii_whitespace() || next == '>';
                TagFacts::of(name.of(self.text)).is_some() && self.text[name.end as usize..].starts_with(ends_name)
            })
    }

    /// Reads what follows a tag's name, and the `>`.
    pub fn start_tag(&mut self, mark: Mark, name: Span, facts: TagFacts) -> Ending {
        let context = Context { in_tag: true, ..Context::default() };
        self.isolated(mark.start, |parser| {
            // A repair of the tag as a whole has the offset of its `<`, and one of its start that of its name.
            parser.up_to(parser.end_of(name.start as usize), |parser| {
                parser.take(Span::new(mark.start, name.end as usize));
                parser.in_context(context, |parser| {
                    parser.tag_contents(mark, name, facts);
                    if matches!(facts.kind, Kind::Assign | Kind::If | Kind::Return)
                        && name.end < parser.token.span.start
                    {
                        parser.code.push(Span::new(name.end as usize + 1, parser.token.start()));
                    }
                    parser.tag_ending(name)
                })
            })
        })
    }

    fn tag_contents(&mut self, mark: Mark, name: Span, facts: TagFacts) {
        let is = |own: &str| name.of(self.text).eq_ignore_ascii_case(own);
        let has_attribute = self.at(TokenKind::Word) && self.peek().kind == TokenKind::Equals;
        match facts.kind {
            Kind::Assign | Kind::Return | Kind::If if self.at_tag_ending() => {}
            Kind::Assign => self.expression(),
            Kind::Return => self.expression_in(Role::Value),
            Kind::If if is("else") => {}
            Kind::If => self.expression_in(Role::Condition),
            Kind::Loop if is("while") && !has_attribute && !self.at_tag_ending() => {
                self.unnamed_attribute(Implied::Condition);
            }
            _ => {
                if matches!(facts.kind, Kind::Break | Kind::Continue) && self.at(TokenKind::Quote) {
                    self.unnamed_attribute(Implied::Label);
                }
                self.tag_attributes();
                self.check_attributes_are_distinct(mark);
                self.note_imported_prefix(mark, name);
            }
        }
    }

    fn tag_attributes(&mut self) {
        while !self.at_tag_ending() && !self.at_next_tag() {
            if self.at(TokenKind::Word) {
                self.tag_attribute();
            } else {
                self.expected("an attribute or `>`");
                if self.token.starts_line {
                    return;
                }
                self.skip();
            }
        }
    }

    fn at_tag_ending(&self) -> bool {
        matches!(self.token.kind, TokenKind::Greater | TokenKind::SelfClose)
    }

    fn at_next_tag(&self) -> bool {
        self.at_end() || matches!(self.token.kind, TokenKind::Less | TokenKind::EndTag)
    }

    fn tag_ending(&mut self, name: Span) -> Ending {
        if !self.at_tag_ending() {
            self.expected("the `>` of this tag");
            self.clues.unclosed_brackets.push(Span { end: self.token.span.start, ..name });
        }
        while !self.at_tag_ending() && !self.at_next_tag() && !self.token.starts_line {
            self.skip();
        }
        match self.token.kind {
            TokenKind::Greater => self.leave_code(Span::new(self.token.start(), self.token.start() + 1)),
            TokenKind::SelfClose => self.leave_code(self.token.span),
            _ => {
                self.reach_next_token();
                self.leave_code(self.previous);
            }
        }
        if self.at(TokenKind::SelfClose) { Ending::Closed } else { Ending::Open }
    }

    /// After `<cfimport prefix="ui">`, `<ui:name>` is a CFML tag.
    pub fn note_imported_prefix(&mut self, mark: Mark, name: Span) {
        if name.of(self.text).eq_ignore_ascii_case("import") {
            let prefix = self.attribute_text(mark.node, "prefix");
            self.tag_prefixes.extend(prefix.filter(|prefix| !prefix.is_empty()).map(Name::new));
        }
    }

    /// Declarations take their name from an attribute.
    pub fn finish_tag(&mut self, mark: Mark, name: Span, kind: Kind) {
        let name = match kind {
            Kind::Function | Kind::Parameter | Kind::Property | Kind::Component => self.declared_name(mark),
            Kind::Return | Kind::Break | Kind::Continue => Span::new(mark.start, mark.start),
            _ => name,
        };
        self.finish(mark, kind).name = name;
    }
}
