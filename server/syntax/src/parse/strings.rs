//! Strings, and the `#expression#` in them, in page text and in code.

use memchr::{memchr2, memchr3};

use super::lexer::{self, TokenKind};
use super::parser::{Context, Parser};
use super::tree::Mark;
use crate::{Kind, Problem, Role, Span, SyntaxError};

const UNCLOSED_HASH: &str = "This `#` opens an expression that is never closed. Expected `#`.";

impl Parser<'_> {
    pub fn string(&mut self) {
        let (mark, before) = (self.mark(), self.checkpoint());
        let quote = self.token.span;
        if self.up_to(self.end_of(mark.start), |parser| parser.string_contents(quote)) {
            self.clues.add_quoted(Span::new(mark.start, self.offset()), self.text);
        } else {
            self.rewind(before);
            let message = format!("This string is never closed. Expected `{}`.", quote.of(self.text));
            self.error(quote, message);
            let end = self.likely_end_of_string(mark.start);
            self.up_to(end, |parser| parser.string_contents(quote));
            self.unfinished_end = Some(self.offset());
        }
        self.take(self.previous);
        self.finish(mark, Kind::String).marked = true;
    }

    /// Reads up to the closing quote, or else to the limit. Returns whether there is such a quote.
    fn string_contents(&mut self, open: Span) -> bool {
        let bytes = &self.text.as_bytes()[..self.limit];
        let quote = self.text.as_bytes()[open.start as usize];
        let mut offset = open.end as usize;
        while let Some(length) = bytes.get(offset..).and_then(|rest| memchr2(quote, b'#', rest)) {
            self.spend(length + 1);
            offset += length;
            if self.refusal.is_some() {
                break;
            } else if bytes.get(offset + 1) == Some(&bytes[offset]) {
                offset += 2;
            } else if bytes[offset] == quote {
                self.leave_code(Span::new(offset, offset + 1));
                return true;
            } else {
                self.output(offset, Context { in_hash: true, ..self.context.inner() });
                offset = self.offset();
            }
        }
        self.spend(self.limit.saturating_sub(offset));
        self.leave_code(Span::new(open.start as usize, self.limit.max(offset)));
        false
    }

    /// Where a string without a closing quote is taken to end: on its line, before what closes the code around it.
    fn likely_end_of_string(&mut self, start: usize) -> usize {
        let line = &self.text[start..lexer::line_end(self.text, start).min(self.limit).max(start + 1)];
        self.spend(line.len());
        let mut open_parentheses = 0;
        for (offset, byte) in line.bytes().enumerate() {
            match byte {
                b'(' => open_parentheses += 1,
                b')' if open_parentheses > 0 => open_parentheses -= 1,
                b')' => return start + offset,
                b'<' if line[offset..].starts_with("</") => return start + offset,
                _ => {}
            }
        }
        let endings: &[&str] = if self.context.in_hash { &["#"] } else { &[";", "/>", ">"] };
        start + endings.iter().find_map(|ending| line.strip_suffix(ending)).unwrap_or(line).len()
    }

    /// Reads the `#expression#` that begins at an offset in a string or in page text.
    pub fn output(&mut self, start: usize, context: Context) {
        let (mark, hash) = (self.mark_at(start), Span::new(start, start + 1));
        let (before, is_closed) = self.up_to(self.end_of(start), |parser| {
            parser.take(hash);
            let before = parser.checkpoint();
            parser.in_context(context, |parser| {
                parser.expression_in(Role::Value);
                if before.token.kind != TokenKind::Quote {
                    parser.skip_to_closing_hash();
                }
            });
            let opens_next =
                || parser.token.starts_line && parser.text[parser.token.end()..].starts_with(char::is_alphabetic);
            let is_unfinished = parser.errors.len() > before.errors && opens_next();
            (before, parser.at(TokenKind::Hash) && !is_unfinished)
        });
        if is_closed {
            self.leave_code(self.token.span);
            self.clues.add_quoted(Span::new(start, self.offset()), self.text);
            self.finish(mark, Kind::Output);
            return;
        }
        // In `href="#"`, the quote closes something, and opens no string.
        if before.token.kind == TokenKind::Quote {
            self.rewind(before);
        }
        let holds_call = self.tree.since(mark.node).iter().any(|node| node.kind == Kind::Call);
        if !(holds_call && self.errors.len() > before.errors) {
            self.errors.truncate(before.errors);
            self.is_broken = before.is_broken;
            self.unclosed_hash(hash);
        }
        self.leave_code(self.previous);
        self.unfinished_end = Some(self.offset());
        self.finish(mark, Kind::Output);
    }

    /// Passes over the rest of a broken expression, if the next `#` on its line looks like its end.
    fn skip_to_closing_hash(&mut self) {
        if self.at(TokenKind::Hash) || self.at_end() || self.token.starts_line {
            return;
        }
        let (start, rest) = (self.token.start(), self.rest());
        let length = memchr3(b'#', b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        self.spend(length);
        let (before, Some(after)) = (&rest[..length], rest[length..].strip_prefix('#')) else { return };
        let ends_value = before
            .ends_with(|last| crate::is_word_character(last) || matches!(last, ')' | ']' | '.' | '('))
            || (before.ends_with(['"', '\'']) && !after.starts_with(['"', '\'']));
        if ends_value && !after.starts_with(crate::is_word_character) {
            self.expected("`#`");
            self.take(Span::new(start, start + length));
        }
    }

    /// Each one is reported, since a page's colours are so many mistakes and not one.
    fn unclosed_hash(&mut self, hash: Span) {
        if !self.is_broken {
            self.report(SyntaxError::new(Problem::UnclosedHash, hash, UNCLOSED_HASH));
        }
    }

    /// In code, the hashes of `#expression#` do no more than parentheses.
    pub fn hashed_operand(&mut self) {
        let before = self.checkpoint();
        let hash = self.bump();
        let context = Context { in_hash: true, ..Context::default() };
        self.in_context(context, Self::expression);
        let is_sound = self.at(TokenKind::Hash) && self.is_broken == before.is_broken;
        if self.context.in_hash && !is_sound {
            // So it is the one that closes the expression around this one, as in `#linkTo(#`.
            self.rewind(before);
            self.expected("a value");
            self.missing();
        } else if !self.eat(TokenKind::Hash) {
            self.error(hash, UNCLOSED_HASH);
        }
    }

    /// Reads a string that stands for a name, and returns the name.
    pub fn quoted_name(&mut self, role: Role) -> Span {
        let mark = self.mark();
        self.string();
        self.string_as_name(mark, role)
    }

    /// Returns what lies between the last string's quotes. Its node stays only if the name is computed.
    pub fn string_as_name(&mut self, mark: Mark, role: Role) -> Span {
        let span = self.tree.last().span;
        if self.tree.len() == mark.node + 1 {
            self.tree.truncate(mark.node);
        } else {
            self.set_role(role);
        }
        without_quotes(span, self.text)
    }
}

pub fn without_quotes(span: Span, text: &str) -> Span {
    match span.of(text).as_bytes() {
        [first @ (b'"' | b'\''), .., last] if first == last => Span { start: span.start + 1, end: span.end - 1 },
        _ => span,
    }
}
