//! Syntax errors.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A `#` in a string or in page text has no partner.
    UnclosedHash,
    UnclosedBlock,
    UnclosedTag,
    OpenComment,
    /// A closing bracket, or an `else`, that belongs to nothing.
    StrayCloser,
    /// An end tag that ends nothing, or a tag outside the one that it belongs in.
    MisplacedTag,
    /// A `.cfc` file holds no component.
    NoComponent,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub problem: Problem,
    /// The token at fault, or the one after which something is missing.
    pub span: Span,
    /// The code that may have been misread: the statement or the tag, without its body.
    pub damage: Span,
    /// Whole sentences, which say what was expected.
    pub message: String,
    /// How far the parser had read when it found the error.
    pub(crate) found_at: u32,
}

impl SyntaxError {
    pub(crate) fn new(problem: Problem, span: Span, message: impl Into<String>) -> Self {
        Self { problem, span, damage: Span::default(), message: message.into(), found_at: 0 }
    }

    /// A mistake that hides behind another this way shows once that one is mended.
    fn follows_from(&self, earlier: &Self, text: &str) -> bool {
        let is_on_same_line = !Span { start: earlier.span.start, end: self.span.start }.of(text).contains(['\n', '\r']);
        match (earlier.problem, self.problem) {
            (Problem::UnclosedHash, Problem::UnclosedHash) => false,
            _ if is_on_same_line => true,
            // Its opener was lost with the earlier statement.
            (Problem::Other | Problem::UnclosedBlock | Problem::StrayCloser, Problem::StrayCloser) => true,
            // Without its start tag, what a tag holds is out of place, and so is its end tag.
            (Problem::MisplacedTag, Problem::MisplacedTag) => !earlier.span.of(text).starts_with("</"),
            // Its end tag is misspelt.
            (Problem::UnclosedTag, Problem::MisplacedTag) => true,
            // A broken statement without an end leaves its other lines to be read as statements, which break too.
            (Problem::Other, Problem::Other) => {
                let between = Span::new(earlier.damage.end as usize, self.damage.start as usize).of(text);
                let has_end = earlier.damage.of(text).ends_with([';', '>', '#']);
                self.damage.start < earlier.damage.end || (!has_end && between.trim_ascii().is_empty())
            }
            _ => false,
        }
    }
}

/// The errors that do not follow from another, in the order of the text.
pub(crate) fn causes(mut errors: Vec<SyntaxError>, text: &str) -> Vec<SyntaxError> {
    errors.sort_by_key(|error| error.span);
    errors.dedup_by_key(|error| error.span);
    // Where the code stops short, all that is open around the innermost error is unclosed too.
    let comment = errors.iter().find(|error| error.problem == Problem::OpenComment);
    let code = comment.map_or(text, |comment| &text[..comment.span.start as usize]);
    let is_at_end = |error: &SyntaxError| error.found_at.max(error.damage.end) as usize >= code.trim_ascii_end().len();
    if let Some(innermost) = errors.iter().rfind(|error| is_at_end(error)).map(|error| error.span) {
        errors.retain(|error| !is_at_end(error) || error.span == innermost);
    }
    errors.dedup_by(|error, earlier| {
        let follows = error.follows_from(earlier, text);
        if follows && error.problem == Problem::Other {
            earlier.damage.start = earlier.damage.start.min(error.damage.start);
            earlier.damage.end = earlier.damage.end.max(error.damage.end);
        }
        follows
    });
    errors
}
