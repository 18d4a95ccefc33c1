//! Script among tags, and tags in script.

use std::cell::LazyCell;

use memchr::memchr_iter;

use super::lexer::{self, TokenKind};
use super::markup::FENCE;
use super::parser::Parser;
use crate::Span;

impl Parser<'_> {
    /// What `<cfscript>` holds, which leaves no node of its own, and its end tag.
    pub fn script_body(&mut self, start: Span) {
        self.take(self.previous);
        let rest = self.rest();
        let has_end_tag = LazyCell::new(|| ends_before_next_script(rest));
        // Without an end tag, the script ends where a tag stands in the place of a statement.
        let is_over = |parser: &Self| {
            parser.at_end_of_script()
                || (matches!(parser.token.kind, TokenKind::Less | TokenKind::EndTag) && !*has_end_tag)
        };
        self.nested(|parser| parser.script(is_over));
        if self.at_end_of_script() {
            let name = self.peek();
            self.finish_end_tag(Span { end: name.span.end, ..self.token.span });
        } else if self.at(TokenKind::OpenComment) {
            self.open_comment(self.token.start());
        } else {
            self.reach_next_token();
            self.leave_code(self.previous);
            self.unclosed_tag(start, start.end);
        }
    }

    /// Tags between fences in script.
    pub fn island(&mut self) {
        let fence = self.token.span;
        self.leave_code(fence);
        self.markup(true);
        let end = self.offset();
        if self.text[end..].starts_with(FENCE) {
            self.take(Span::new(end, end + FENCE.len()));
        } else {
            self.error(fence, "These tags are never closed. Expected three backticks after them.");
            self.take(self.previous);
        }
    }
}

fn ends_before_next_script(rest: &str) -> bool {
    let mut tags = memchr_iter(b'<', rest.as_bytes()).map(|bracket| &rest[bracket + 1..]);
    let next = tags.find(|tag| lexer::starts_with(tag, "cfscript") || lexer::starts_with(tag, "/cfscript"));
    next.is_some_and(|tag| tag.starts_with('/'))
}
