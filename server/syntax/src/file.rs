use std::sync::OnceLock;

use crate::{Kind, LineIndex, Name, Skipped, Span, SyntaxError, by_kind::ByKind, is_word_character, raw::Raw};

/// A parsed file. It owns its text.
#[derive(Debug)]
pub struct File {
    pub(crate) text: Box<str>,
    /// Each node comes before its descendants, which follow it without a gap.
    pub(crate) nodes: Box<[Raw]>,
    pub(crate) by_kind: OnceLock<ByKind>,
    /// The name of each node.
    pub(crate) keys: OnceLock<Box<[Name]>>,
    pub(crate) comments: Box<[Span]>,
    pub(crate) code: Box<[Span]>,
    pub(crate) errors: Box<[SyntaxError]>,
    pub(crate) skipped: Option<Skipped>,
    pub(crate) lines: OnceLock<LineIndex>,
}

impl File {
    pub(crate) fn new(text: &str, nodes: Box<[Raw]>) -> Self {
        Self {
            text: text.into(),
            by_kind: OnceLock::new(),
            keys: OnceLock::new(),
            nodes,
            comments: [].into(),
            code: [].into(),
            errors: [].into(),
            skipped: None,
            lines: OnceLock::new(),
        }
    }

    /// Stands for a file that was not parsed: it is empty, and [`File::has_errors`] holds.
    pub fn unparsed(reason: Skipped) -> Self {
        let root = Raw { end: 1, ..Raw::new(Kind::File, Span::default()) };
        Self { skipped: Some(reason), ..Self::new("", [root].into()) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// Whether an offset is in script, or where `<cfset>`, `<cfif>` or `<cfreturn>` has its expression.
    pub fn is_code_at(&self, offset: usize) -> bool {
        self.code.iter().any(|code| code.touches(offset))
    }

    /// CFML comments with their delimiters, in order. HTML comments are page text.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// In the order of the text, without those that follow from another.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// Whether a span touches code that a syntax error may have spoiled.
    pub fn is_damaged(&self, span: Span) -> bool {
        self.errors.iter().any(|error| error.damage.start <= span.end && span.start <= error.damage.end)
    }

    /// Whether such code has this word in it, in any letter case.
    pub fn has_in_damage(&self, word: &str) -> bool {
        let mut words =
            self.errors.iter().flat_map(|error| error.damage.of(&self.text).split(|next| !is_word_character(next)));
        !word.is_empty() && words.any(|own| own.eq_ignore_ascii_case(word))
    }

    /// Whether the text ends in the middle of a construct.
    pub fn stops_short(&self) -> bool {
        self.errors.iter().any(|error| error.found_at as usize >= self.text.trim_ascii_end().len())
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty() || self.skipped.is_some()
    }

    pub fn skipped(&self) -> Option<Skipped> {
        self.skipped
    }

    pub(crate) fn keys(&self) -> &[Name] {
        self.keys.get_or_init(|| {
            let nameless = Name::new("");
            let names = self.nodes.iter().map(|node| node.name(&self.text));
            names.map(|name| if name.is_empty() { nameless } else { Name::new(name) }).collect()
        })
    }
}
