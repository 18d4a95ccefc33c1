//! The tokens of script, and of the expressions in tags.
//!
//! What a character means depends on whether it stands in code, in a string or in page text. So the parser asks for
//! one token at a time, and reads strings and page text itself.

use crate::is_word_character;
use memchr::{memchr2, memmem};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// CFML reserves no word, so keywords and operators such as `eq` are words too.
    Word,
    Number,
    /// The `"` or `'` that opens a string.
    Quote,
    Hash,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Semicolon,
    Dot,
    Ellipsis,
    Colon,
    DoubleColon,
    Question,
    Equals,
    /// `+=` and its like.
    CompoundEquals,
    Arrow,
    Or,
    And,
    Not,
    /// Every comparison that can neither begin nor end a tag.
    Comparison,
    Less,
    /// `>` or `>=`.
    Greater,
    Ampersand,
    /// `+` or `-`.
    Sign,
    /// `++` or `--`.
    Increment,
    Percent,
    /// `*`, `/` or `\`.
    Product,
    Caret,
    /// `</`
    EndTag,
    /// `/>`
    SelfClose,
    /// The three backticks around tags in script.
    Fence,
    /// A character that has no meaning in code.
    Other,
    /// A comment without an end, and with it the rest of the file.
    OpenComment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// Whether a line ends between the previous token and this one.
    pub starts_line: bool,
}

impl Token {
    pub fn start(self) -> usize {
        self.span.start as usize
    }

    pub fn end(self) -> usize {
        self.span.end as usize
    }
}

/// The first token from `offset` on. The comments before it are passed to `on_comment`.
pub fn token_at(text: &str, mut offset: usize, mut on_comment: impl FnMut(Span)) -> Token {
    let bytes = text.as_bytes();
    let mut starts_line = false;
    loop {
        let rest = &bytes[offset..];
        let comment_length = match rest {
            [byte, ..] if byte.is_ascii_whitespace() => {
                starts_line |= matches!(byte, b'\n' | b'\r');
                offset += 1;
                continue;
            }
            [b'/', b'/', ..] => Some(line_end(text, offset) - offset),
            [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map(|length| length + "/**/".len()),
            [b'<', b'!', b'-', b'-', b'-', ..] => tag_comment_length(rest),
            _ => {
                let (kind, length) = classify(&text[offset..]);
                return Token { kind, span: Span::new(offset, offset + length), starts_line };
            }
        };
        let Some(length) = comment_length else {
            return Token { kind: TokenKind::OpenComment, span: Span::new(offset, text.len()), starts_line };
        };
        on_comment(Span::new(offset, offset + length));
        offset += length;
    }
}

fn classify(rest: &str) -> (TokenKind, usize) {
    use TokenKind::*;
    match rest.as_bytes() {
        [] => (End, 0),
        [b'0'..=b'9', ..] => (Number, number_length(rest)),
        [b'"' | b'\'', ..] => (Quote, 1),
        [b'#', ..] => (Hash, 1),
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b':', b':', ..] => (DoubleColon, 2),
        [b':', ..] => (Colon, 1),
        [b'?', ..] => (Question, 1),
        [b'=' | b'!', b'=', b'=', ..] => (Comparison, 3),
        [b'=' | b'!' | b'<', b'=', ..] | [b'<', b'>', ..] => (Comparison, 2),
        [b'=', b'>', ..] => (Arrow, 2),
        [b'=', ..] => (Equals, 1),
        [b'!', ..] => (Not, 1),
        [b'|', b'|', ..] => (Or, 2),
        [b'&', b'&', ..] => (And, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Increment, 2),
        [b'+' | b'-' | b'*' | b'/' | b'\\' | b'%' | b'&', b'=', ..] => (CompoundEquals, 2),
        [b'<', b'/', ..] => (EndTag, 2),
        [b'<', ..] => (Less, 1),
        [b'>', b'=', ..] => (Greater, 2),
        [b'>', ..] => (Greater, 1),
        [b'&', ..] => (Ampersand, 1),
        [b'+' | b'-', ..] => (Sign, 1),
        [b'%', ..] => (Percent, 1),
        [b'/', after @ ..] => match after.trim_ascii_start() {
            [b'>', after_tag @ ..] => (SelfClose, rest.len() - after_tag.len()),
            _ => (Product, 1),
        },
        [b'*' | b'\\', ..] => (Product, 1),
        [b'^', ..] => (Caret, 1),
        [b'`', b'`', b'`', ..] => (Fence, 3),
        _ => match word_length(rest) {
            0 => (Other, rest.ceil_char_boundary(1)),
            length => (Word, length),
        },
    }
}

pub fn word_length(rest: &str) -> usize {
    let ascii = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    rest.len() - rest[ascii..].trim_start_matches(is_word_character).len()
}

/// The length of a tag's or an attribute's name, which may hold a `-`, and in most places a `:`.
pub fn tag_word_length(rest: &str, may_hold_colon: bool) -> usize {
    let belongs = |character| is_word_character(character) || character == '-' || (may_hold_colon && character == ':');
    rest.find(|character| !belongs(character)).unwrap_or(rest.len())
}

pub fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let after_digits = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = after_digits(0);
    if bytes.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => after_digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => after_digits(end + 2),
        _ => end,
    }
}

/// The length of the `<!--- --->` comment that `rest` starts with, if it ends. Such comments nest.
pub fn tag_comment_length(rest: &[u8]) -> Option<usize> {
    let (mut depth, mut offset) = (0, 0);
    loop {
        offset += memchr2(b'<', b'-', &rest[offset..])?;
        if rest[offset..].starts_with(b"<!---") {
            depth += 1;
            offset += "<!---".len();
        } else if rest[offset..].starts_with(b"--->") {
            depth -= 1;
            offset += "--->".len();
            if depth == 0 {
                return Some(offset);
            }
        } else {
            offset += 1;
        }
    }
}

pub fn line_end(text: &str, offset: usize) -> usize {
    memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |length| offset + length)
}

/// Whether the text starts with these ASCII letters, in any case.
pub fn starts_with(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
}
