use std::borrow::Cow;

use crate::node::view;
use crate::{Kind, Node, Role, Span};

view! {
    /// A string literal or an attribute value, with or without `#expression#` parts.
    Str, as_str, |node| node.kind() == Kind::String
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// Decoded text, and where it is written.
    Text(Cow<'a, str>, Span),
    Expression(Node<'a>),
}

impl<'a> Str<'a> {
    fn quote(self) -> Option<char> {
        self.text().chars().next().filter(|_| self.raw().marked)
    }

    /// What lies between the quotes.
    pub fn content_span(self) -> Span {
        let Some(quote) = self.quote() else { return self.span() };
        let closed = self.text().len() > 1 && self.text().ends_with(quote);
        Span { start: self.span().start + 1, end: self.span().end - u32::from(closed) }
    }

    /// What lies between the quotes, as written.
    pub fn raw_content(self) -> &'a str {
        self.content_span().of(self.file.text())
    }

    pub fn is_literal(self) -> bool {
        self.children().next().is_none()
    }

    /// The text with `##` and doubled quotes made single. An `#expression#` stays as written.
    pub fn value(self) -> Cow<'a, str> {
        self.decode(self.content_span())
    }

    pub fn parts(self) -> Vec<Part<'a>> {
        let mut parts = Vec::new();
        let mut start = self.content_span().start;
        let text =
            |start, end| (start < end).then(|| Part::Text(self.decode(Span { start, end }), Span { start, end }));
        for output in self.children() {
            parts.extend(text(start, output.span().start));
            parts.push(Part::Expression(output.child(Role::Value).unwrap_or(output)));
            start = output.span().end;
        }
        parts.extend(text(start, self.content_span().end));
        parts
    }

    /// The place in the file of a byte offset in [`Str::value`].
    pub fn file_offset(self, value_offset: usize) -> usize {
        let content = self.content_span();
        let mut offset = content.start as usize + value_offset;
        for dropped in self.dropped(content) {
            offset += usize::from(dropped <= offset);
        }
        offset.min(content.end as usize)
    }

    /// The place in the file of a range of bytes in [`Str::value`].
    pub fn file_span(self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.file_offset(range.start), self.file_offset(range.end))
    }

    /// The byte offset in [`Str::value`] of a place in the file.
    pub fn value_offset(self, file_offset: usize) -> Option<usize> {
        let content = self.content_span();
        let dropped = self.dropped(content).into_iter().filter(|&at| at < file_offset).count();
        content.touches(file_offset).then(|| file_offset - content.start as usize - dropped)
    }

    /// The items of a comma list, trimmed, each with its place. Empty items are left out.
    pub fn list_items(self) -> Vec<(String, Span)> {
        let mut items = Vec::new();
        let mut offset = 0;
        for item in self.value().split(',') {
            let start = offset + item.len() - item.trim_start().len();
            if !item.trim().is_empty() {
                items.push((item.trim().to_owned(), self.file_span(start..start + item.trim().len())));
            }
            offset += item.len() + 1;
        }
        items
    }

    /// The offset of the second character of each doubled one.
    fn dropped(self, span: Span) -> Vec<usize> {
        let (bytes, quote) = (self.file.text().as_bytes(), self.quote());
        let mut outputs = self.children().map(|output| output.span().range()).peekable();
        let mut dropped = Vec::new();
        let mut at = span.start as usize;
        while at + 1 < span.end as usize {
            if let Some(output) = outputs.next_if(|output| output.start <= at) {
                at = at.max(output.end);
            } else if bytes[at] == bytes[at + 1] && (bytes[at] == b'#' || Some(char::from(bytes[at])) == quote) {
                dropped.push(at + 1);
                at += 2;
            } else {
                at += 1;
            }
        }
        dropped
    }

    fn decode(self, span: Span) -> Cow<'a, str> {
        let (written, dropped) = (span.of(self.file.text()), self.dropped(span));
        if dropped.is_empty() {
            return written.into();
        }
        let kept = written.char_indices().filter(|(at, _)| dropped.binary_search(&(span.start as usize + at)).is_err());
        kept.map(|(_, c)| c).collect()
    }
}

impl<'a> Node<'a> {
    /// The text of a literal string, number or boolean, or of a concatenation or interpolation of those.
    pub fn constant(self) -> Option<Cow<'a, str>> {
        self.constant_with(&mut |_| None)
    }

    /// Like [`Node::constant`], asking `resolve` for the text of each part that is no literal.
    pub fn constant_with(self, resolve: &mut dyn FnMut(Node<'a>) -> Option<String>) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::String if Str(self).is_literal() => Some(Str(self).value()),
            Kind::String => (Str(self).parts().into_iter())
                .map(|part| match part {
                    Part::Text(text, _) => Some(text),
                    Part::Expression(expression) => expression.constant_with(resolve),
                })
                .collect::<Option<String>>()
                .map(Cow::Owned),
            Kind::Concat => {
                self.children().map(|part| part.constant_with(resolve)).collect::<Option<String>>().map(Cow::Owned)
            }
            Kind::Number | Kind::Boolean => Some(self.text().into()),
            Kind::Unary if self.name() == "-" && self.child(Role::Value)?.kind() == Kind::Number => {
                Some(format!("-{}", self.child(Role::Value)?.text()).into())
            }
            _ => resolve(self).map(Cow::Owned),
        }
    }

    /// A constant read as CFML reads a condition: `true`, `"yes"` and any number but 0 hold.
    pub fn boolean(self) -> Option<bool> {
        match self.constant()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            other => other.parse::<f64>().ok().map(|number| number != 0.0),
        }
    }

    /// A constant, or an unquoted word as in `extends=app.Base`.
    pub fn word(self) -> Option<Cow<'a, str>> {
        self.constant().or_else(|| self.path().map(|_| self.text().into()))
    }

    /// The expression of a string that is nothing but `"#expression#"`, or else this node.
    pub fn unquoted(self) -> Node<'a> {
        let whole = |output: &Node| self.as_str().is_some_and(|string| string.content_span() == output.span());
        self.children().next().filter(whole).and_then(|output| output.child(Role::Value)).unwrap_or(self)
    }
}
