//! A finding as the commands report it.

use std::{ops::Range, sync::Arc};

use registry::secrets::Secrets;
use rules::{Checked, Finding, Severity};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::Value;
use syntax::Span;
use wheels::Source;

use crate::Offer;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub rule: &'static str,
    #[serde(serialize_with = "by_name")]
    #[schemars(with = "String")]
    pub severity: Severity,
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub message: String,
    /// Whether a plain `fix` puts it right.
    pub fixable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<FixRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Related>,
    /// The way that a value takes to here, from its source on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Related>,
    /// The arguments of the `generate` call that makes what is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generate: Option<Value>,
    #[serde(skip)]
    pub excerpt: Excerpt,
    #[serde(skip)]
    pub source: Arc<Source>,
    #[serde(skip)]
    pub span: Span,
}

/// A finding's first line, or the part of a very long one that is around it.
pub struct Excerpt {
    pub code: String,
    /// The finding's bytes in `code`.
    pub range: Range<usize>,
    pub starts_line: bool,
}

impl Excerpt {
    /// On each side of where the finding starts. A minified file may have thousands of findings on its one line.
    const REACH: usize = 300;

    fn new(finding: &Finding, line: Span, secrets: &Secrets) -> Self {
        let (text, span) = (finding.source.text(), finding.span.range());
        let start = text.ceil_char_boundary(span.start.saturating_sub(Self::REACH)).max(line.start as usize);
        let end = text.floor_char_boundary(span.start + Self::REACH).min(line.end as usize).max(start);
        let within = |offset: usize| offset.clamp(start, end) - start;
        Self {
            code: if span.is_empty() { String::new() } else { secrets.masked(start..end) },
            range: within(span.start)..within(span.end),
            starts_line: start == line.start as usize,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct FixRow {
    pub title: String,
    pub safe: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Related {
    pub path: String,
    pub line: u32,
    pub message: String,
}

impl Related {
    fn new(place: &wheels::Place, message: &str) -> Self {
        Self { path: place.path.to_string(), line: place.line, message: message.into() }
    }
}

pub fn by_name<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(severity.name())
}

impl Row {
    /// A crash is wanted whatever the filter, because any rule may have had something to say.
    pub fn all(files: &[Checked], is_wanted: impl Fn(&Finding) -> bool) -> Vec<Self> {
        let mut rows = Vec::new();
        for file in files.iter().filter(|file| !file.findings.is_empty()) {
            let secrets = Secrets::of(&file.source.path, file.source.text());
            let wanted = file.findings.iter().filter(|finding| file.has_crashed() || is_wanted(finding));
            rows.extend(wanted.map(|finding| Self::new(finding, &secrets)));
        }
        rows
    }

    fn new(finding: &Finding, secrets: &Secrets) -> Self {
        let (source, span) = (&finding.source, finding.span);
        let (text, lines) = (source.text(), source.lines());
        let [start, end] = [span.start, span.end].map(|offset| lines.position(text, offset as usize));
        Self {
            rule: finding.rule,
            severity: finding.severity,
            path: source.path.to_string(),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
            message: secrets.masked_in(&finding.message, span.range()),
            fixable: finding.fix.as_ref().is_some_and(|fix| fix.safe),
            fix: finding.fix.as_ref().map(|fix| FixRow { title: fix.title.clone(), safe: fix.safe }),
            related: finding.related.as_ref().map(|(place, what)| Related::new(place, what)),
            trace: finding.trace.iter().map(|step| Related::new(&step.place, &step.text)).collect(),
            generate: finding.offer.clone().map(|intent| Offer::from(intent).arguments),
            excerpt: Excerpt::new(finding, lines.line_span(text, start.line), secrets),
            source: source.clone(),
            span,
        }
    }

    pub fn is_about_security(&self) -> bool {
        rules::all().any(|rule| rule.name == self.rule && rule.weakness.is_some())
    }
}
