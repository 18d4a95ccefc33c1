//! Finds the quote, bracket or tag that an error comes from.
//!
//! An open quote or brace pairs with a later one, so the parser fails far from the mistake and misreads all between.
//! Line ends and indentation show what the writer meant. They are used only after an error, and only if reading the
//! file that way spoils no more of it, so valid code is never judged by its layout.

use memchr::memchr2;

use super::lexer;
use crate::{LineIndex, Problem, Span, SyntaxError, is_one_of};

/// How many of the strings before an error are doubted. With a quote left open, one of the next few fails.
const DOUBTED_STRINGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repair {
    /// What opens at one offset has no closer, and ends at the other.
    Unclosed { open: usize, end: usize },
    /// The closer at this offset has no opener.
    Stray(usize),
}

impl Repair {
    fn offset(self) -> usize {
        match self {
            Self::Unclosed { open, .. } | Self::Stray(open) => open,
        }
    }
}

/// A pair of braces, or a tag with its end tag.
#[derive(Clone, Copy)]
struct Enclosure {
    /// The start of the statement, whose line gives the indentation.
    owner: usize,
    open: usize,
    close: Option<usize>,
    /// The tag's name. It is empty for braces.
    name: Span,
}

/// What the parser has seen that may turn out to be the cause of an error. Each list is in the order of the ends.
#[derive(Default)]
pub struct Clues {
    /// From the opener to where the parser gave up.
    pub unclosed_brackets: Vec<Span>,
    /// The strings and `#expressions#` that span lines.
    quoted: Vec<Span>,
    enclosures: Vec<Enclosure>,
}

impl Clues {
    pub fn add_quoted(&mut self, span: Span, text: &str) {
        if memchr2(b'\n', b'\r', span.of(text).as_bytes()).is_some() {
            self.quoted.push(span);
        }
    }

    pub fn add_braces(&mut self, owner: usize, open: usize, close: Option<usize>) {
        self.enclosures.push(Enclosure { owner, open, close, name: Span::default() });
    }

    pub fn add_tags(&mut self, open: usize, name: Span, close: Option<usize>) {
        self.enclosures.push(Enclosure { owner: open, open, close, name });
    }

    pub fn forget_from(&mut self, offset: usize) {
        for spans in [&mut self.unclosed_brackets, &mut self.quoted] {
            while spans.pop_if(|span| span.start as usize >= offset).is_some() {}
        }
        while self.enclosures.pop_if(|enclosure| enclosure.open >= offset).is_some() {}
    }
}

/// One reading of a file, seen with its lines.
pub struct Layout<'a> {
    pub text: &'a str,
    pub lines: &'a LineIndex,
    pub clues: &'a Clues,
    pub comments: &'a [Span],
}

impl Layout<'_> {
    /// The repairs, not among `tried`, that may explain the first error that has any.
    pub fn next_repairs(&self, errors: &[SyntaxError], tried: &[Repair]) -> Option<Vec<Repair>> {
        const EXPLAINED_ERRORS: usize = 20;
        let is_new = |repair: &Repair| tried.iter().all(|old| old.offset() != repair.offset());
        let mut errors: Vec<_> = errors.iter().collect();
        // An unclosed block may follow from any other error.
        let is_unclosed = |error: &SyntaxError| matches!(error.problem, Problem::UnclosedBlock | Problem::UnclosedTag);
        errors.sort_by_key(|error| (is_unclosed(error), error.damage.end));
        let untried = |error| self.repairs_for(error).into_iter().filter(is_new).collect::<Vec<_>>();
        errors.into_iter().take(EXPLAINED_ERRORS).map(untried).find(|repairs| !repairs.is_empty())
    }

    fn repairs_for(&self, error: &SyntaxError) -> Vec<Repair> {
        let offset = error.span.start as usize;
        match error.problem {
            Problem::UnclosedBlock | Problem::UnclosedTag => {
                let mut repairs = Vec::from_iter(self.unclosed_enclosure(offset));
                repairs.extend(self.swallowing_strings(offset));
                repairs
            }
            Problem::StrayCloser | Problem::MisplacedTag => {
                let mut repairs = Vec::from_iter(self.stray_closer(error.span));
                repairs.extend(self.open_quotes(error));
                repairs
            }
            _ => {
                let mut repairs = self.open_quotes(error);
                repairs.extend(self.open_brackets(error));
                repairs
            }
        }
    }

    fn cut_at_line_end(&self, quoted: &Span) -> Repair {
        let open = quoted.start as usize;
        Repair::Unclosed { open, end: lexer::line_end(self.text, open) }
    }

    /// The strings over several lines that begin near an error, the earliest first.
    fn open_quotes(&self, error: &SyntaxError) -> Vec<Repair> {
        let before = self.clues.quoted.iter().filter(|quoted| quoted.start <= error.span.start);
        let mut doubted: Vec<_> = before.rev().take(DOUBTED_STRINGS).collect();
        let is_string = |quoted: Span| !quoted.of(self.text).starts_with('#');
        doubted
            .retain(|quoted| self.looks_swapped(**quoted) || (is_string(**quoted) && quoted.end >= error.damage.start));
        // With a quote too many or too few, the line goes wrong before its last quote opens a string.
        let is_later = |quoted: &&Span| error.span.start < quoted.start && quoted.start < error.damage.end;
        doubted.extend(self.clues.quoted.iter().filter(is_later).min());
        doubted.sort_unstable();
        doubted.into_iter().map(|quoted| self.cut_at_line_end(quoted)).collect()
    }

    /// A string that was left open can take a closer with it, and still end where another string may.
    fn swallowing_strings(&self, open: usize) -> Option<Repair> {
        let mut later = self.clues.quoted.iter().filter(|quoted| quoted.start as usize > open);
        later.find(|quoted| self.looks_swapped(**quoted)).map(|quoted| self.cut_at_line_end(quoted))
    }

    /// Whether the closing quote or `#` stands where one would open.
    fn looks_swapped(&self, quoted: Span) -> bool {
        let (inside, after) = (&self.text[..quoted.end as usize - 1], &self.text[quoted.end as usize..]);
        inside.trim_end().ends_with(['=', '(', ',', '[', ':', '&', '>']) || after.starts_with(char::is_alphanumeric)
    }

    fn open_brackets(&self, error: &SyntaxError) -> Vec<Repair> {
        let around = self.clues.unclosed_brackets.iter().filter(|bracket| error.damage.touches(bracket.start as usize));
        let repair = |bracket: &Span| {
            let open = bracket.start as usize;
            let end = self.end_by_indentation(open, open, bracket.end as usize)?;
            Some(Repair::Unclosed { open, end })
        };
        around.take(DOUBTED_STRINGS).filter_map(repair).collect()
    }

    /// A block without its closer takes that of the block around it, which takes the next, and so on outwards. This
    /// follows them back in, from the one that was left with none.
    fn unclosed_enclosure(&self, open: usize) -> Option<Repair> {
        let outermost = *self.clues.enclosures.iter().find(|own| own.open == open)?;
        let mut culprit = outermost;
        while let Some(inner) = self.like(outermost.name).find(|inner| self.took_closer_of(inner, &culprit)) {
            culprit = *inner;
        }
        // These hardly ever nest, so the next of its kind ends one.
        if is_one_of(outermost.name.of(self.text), &["function", "case", "catch"]) {
            let inner = self.like(outermost.name).map(|inner| inner.open).filter(|&inner| inner > open).min();
            return Some(Repair::Unclosed { open, end: inner? });
        }
        // The contents of a component or of a tag need not be indented.
        let first_word = &self.text[culprit.owner..][..lexer::word_length(&self.text[culprit.owner..])];
        let may_be_flat = !culprit.name.is_empty() || is_one_of(first_word, &["component", "interface"]);
        if culprit.open == outermost.open && may_be_flat {
            return None;
        }
        let end = self.end_by_indentation(culprit.owner, culprit.open, culprit.close.unwrap_or(self.text.len()));
        Some(Repair::Unclosed { open: culprit.open, end: end.or(culprit.close)? })
    }

    fn took_closer_of(&self, inner: &Enclosure, outer: &Enclosure) -> bool {
        let is_inside = |close: usize| outer.open < inner.open && outer.close.is_none_or(|end| close < end);
        inner.close.is_some_and(|close| {
            is_inside(close)
                && self.indentation(close) == self.indentation(outer.owner)
                && self.indentation(close) < self.indentation(inner.owner)
        })
    }

    /// A closer too many ends its block early, whose own closer ends the next, and so on outwards. This follows them
    /// back in, from the one that was left with nothing to close.
    fn stray_closer(&self, closer: Span) -> Option<Repair> {
        let name = match closer.of(self.text) {
            "}" => Span::default(),
            tag if lexer::starts_with(tag, "</cf") => Span { start: closer.start + "</cf".len() as u32, ..closer },
            _ => return None,
        };
        let mut stray = closer.start as usize;
        let closed_early = |own: &Enclosure, stray: usize| {
            let close = own.close.filter(|&close| close < stray)?;
            (self.indentation(own.owner) == self.indentation(stray)).then_some(close)
        };
        while let Some(close) = self.like(name).rev().find_map(|own| closed_early(own, stray)) {
            if self.indentation(close) <= self.indentation(stray) {
                break;
            }
            stray = close;
        }
        (stray != closer.start as usize).then_some(Repair::Stray(stray))
    }

    fn like(&self, name: Span) -> impl DoubleEndedIterator<Item = &Enclosure> {
        let name = name.of(self.text);
        self.clues.enclosures.iter().filter(move |own| own.name.of(self.text).eq_ignore_ascii_case(name))
    }

    /// The first code after the opener's line, and before `last`, that is indented no further than `owner`.
    fn end_by_indentation(&self, owner: usize, open: usize, last: usize) -> Option<usize> {
        let depth = self.indentation(owner);
        let is_brace = self.text[open..].starts_with('{');
        (self.lines.line(open) + 1..=self.lines.line(last)).find_map(|line| {
            let span = self.lines.line_span(self.text, line);
            let code = span.of(self.text).trim_ascii_start();
            let start = span.end as usize - code.len();
            let goes_on = code.starts_with([')', ']', ','])
                || (code.starts_with(['{', '}']) && (!is_brace || self.indentation(start) == depth))
                || ["case ", "default:", "<cfelse"].iter().any(|branch| lexer::starts_with(code, branch));
            let is_code = || !is_within(self.comments, start) && !is_within(&self.clues.quoted, start - 1);
            let ends = !code.is_empty() && !goes_on && self.indentation(start) <= depth && start <= last && is_code();
            ends.then_some(start)
        })
    }

    /// The width of the white space that begins the line of an offset.
    fn indentation(&self, offset: usize) -> usize {
        const TAB: usize = 4;
        const WIDEST: usize = 250;
        let line = self.lines.line_span(self.text, self.lines.line(offset)).of(self.text);
        let widths = line.bytes().take(WIDEST).map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(TAB),
            _ => None,
        });
        widths.sum()
    }
}

/// The spans must be in the order of their ends.
fn is_within(spans: &[Span], offset: usize) -> bool {
    let next = spans.partition_point(|span| span.end as usize <= offset);
    spans.get(next).is_some_and(|span| span.start as usize <= offset)
}
