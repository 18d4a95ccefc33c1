//! What a rule reports, and how to put it right.

use std::{collections::HashSet, sync::Arc};

use project::text::TextEdit;
use syntax::Span;
use wheels::{Intent, Located, Place, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Style.
    Hint,
    /// Very likely wrong or unsafe.
    Warning,
    /// It throws or does nothing, for certain.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub source: Arc<Source>,
    pub span: Span,
    pub message: String,
    /// Another place that explains it, and what is there.
    pub related: Option<(Place, String)>,
    /// The way that a value takes to here, from its source on.
    pub trace: Vec<Located>,
    pub fix: Option<Fix>,
    /// The generator that makes what is missing.
    pub offer: Option<Intent>,
}

#[derive(Debug, Clone)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
    /// Whether it can be applied unread: see [`Fix::safe`].
    pub safe: bool,
    /// The file to edit, when it is not that of the finding.
    pub elsewhere: Option<Arc<Source>>,
}

impl Fix {
    /// A fix that changes nothing which works today. Either the code does the same afterwards, or it was sure to
    /// throw and can have meant only one thing. Code that is ignored, or gives a wrong result, works in this sense.
    pub(super) fn safe(title: impl Into<String>) -> Self {
        Self { title: title.into(), edits: Vec::new(), safe: true, elsewhere: None }
    }

    /// A fix that someone should look at.
    pub(super) fn likely(title: impl Into<String>) -> Self {
        Self { safe: false, ..Self::safe(title) }
    }

    pub(super) fn safe_if(is_safe: bool, title: impl Into<String>) -> Self {
        Self { safe: is_safe, ..Self::safe(title) }
    }

    /// Whether two fixes to one file cannot be applied together.
    pub fn touches(&self, other: &Self) -> bool {
        let touch =
            |one: &TextEdit, other: &TextEdit| one.range.start <= other.range.end && other.range.start <= one.range.end;
        self.edits.iter().any(|edit| other.edits.iter().any(|others| touch(edit, others)))
    }

    pub(super) fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push(TextEdit { range: span.range(), text: text.into() });
        self
    }

    pub(super) fn insert(self, offset: u32, text: impl Into<String>) -> Self {
        self.replace(Span { start: offset, end: offset }, text)
    }
}

impl Finding {
    pub fn text(&self) -> &str {
        self.span.of(self.source.text())
    }

    /// The file that the fix edits.
    pub fn fixed_source(&self) -> &Arc<Source> {
        self.fix.as_ref().and_then(|fix| fix.elsewhere.as_ref()).unwrap_or(&self.source)
    }

    pub(super) fn lower_unless(&mut self, is_sure: bool, severity: Severity) -> &mut Self {
        if !is_sure {
            self.severity = self.severity.min(severity);
        }
        self
    }

    pub(super) fn related(&mut self, place: &Place, what: &str) -> &mut Self {
        self.related = Some((place.clone(), what.into()));
        self
    }

    /// A value that is used where it enters has no way to show.
    pub(super) fn trace(&mut self, taint: semantic::Taint) -> &mut Self {
        let is_here = |step: &Located| step.place.path == self.source.path && self.span.contains(step.place.span);
        if !taint.trace.iter().all(is_here) {
            self.trace = taint.trace;
        }
        self
    }

    pub(super) fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    pub(super) fn offer(&mut self, intent: impl Into<Option<Intent>>) -> &mut Self {
        self.offer = intent.into();
        self
    }

    /// Names what was probably meant by `written`, and offers it where that is the very text of the finding.
    pub(super) fn suggest(&mut self, written: &str, meant: Option<impl AsRef<str>>) -> &mut Self {
        if let Some(meant) = meant.as_ref().map(AsRef::as_ref) {
            self.message += &format!(" Did you mean `{meant}`?");
            if self.text().eq_ignore_ascii_case(written) {
                self.fix(Fix::likely(format!("Change to `{meant}`")).replace(self.span, meant));
            }
        }
        self
    }
}

/// Collects the findings of one rule in one file.
pub(super) struct Findings<'a> {
    pub rule: &'static str,
    /// The rule's own.
    pub severity: Severity,
    pub source: &'a Arc<Source>,
    pub all: Vec<Finding>,
}

impl Findings<'_> {
    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        let (rule, severity, source) = (self.rule, self.severity, self.source.clone());
        let message = message.into();
        self.all.push(Finding {
            rule,
            severity,
            source,
            span,
            message,
            related: None,
            trace: Vec::new(),
            fix: None,
            offer: None,
        });
        self.all.last_mut().expect("just pushed")
    }

    /// A habit that runs through a file is one warning, and hints for the rest.
    pub fn lower_repeats(&mut self) {
        let mut seen = HashSet::new();
        for finding in self.all.iter_mut().filter(|finding| finding.severity == Severity::Warning) {
            let is_first = seen.insert(finding.message.clone());
            finding.lower_unless(is_first, Severity::Hint);
        }
    }
}

/// The edits of as many of these fixes to one file as do not touch each other, and the number of those fixes.
pub fn compatible_edits<'a>(fixes: impl IntoIterator<Item = &'a Fix>) -> (Vec<TextEdit>, usize) {
    let mut taken: Vec<&Fix> = Vec::new();
    for fix in fixes {
        if !taken.iter().any(|other| fix.touches(other)) {
            taken.push(fix);
        }
    }
    (taken.iter().flat_map(|fix| fix.edits.iter().cloned()).collect(), taken.len())
}
