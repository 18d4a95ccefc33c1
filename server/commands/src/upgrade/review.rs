//! What an upgrade could not settle.

use std::cmp::Reverse;

use registry::secrets::Secrets;
use rules::{Finding, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Style, Text};

#[derive(Clone, Serialize, JsonSchema)]
pub struct Item {
    path: String,
    line: u32,
    reason: String,
    #[serde(serialize_with = "crate::check::by_name")]
    #[schemars(with = "String")]
    severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
}

#[derive(Default)]
pub struct Review(Vec<Item>);

impl Review {
    /// Something that is broken until it is done.
    pub fn must(&mut self, path: &str, line: u32, reason: impl Into<String>) {
        self.0.push(Item { path: path.into(), line, reason: reason.into(), severity: Severity::Error, rule: None });
    }

    /// Something that may be broken.
    pub fn look(&mut self, path: &str, line: u32, reason: impl Into<String>) {
        self.0.push(Item { path: path.into(), line, reason: reason.into(), severity: Severity::Warning, rule: None });
    }

    pub fn add_findings<'a>(&mut self, findings: impl Iterator<Item = &'a Finding>) {
        let findings: Vec<_> = findings.collect();
        for in_file in findings.chunk_by(|one, other| one.source.path == other.source.path) {
            let source = &in_file[0].source;
            let secrets = Secrets::of(&source.path, source.text());
            self.0.extend(in_file.iter().map(|finding| Item {
                path: source.path.to_string(),
                line: source.place(finding.span).line,
                reason: secrets.masked_in(&finding.message, finding.span.range()) + about_zip(&source.path, finding),
                severity: finding.severity,
                rule: Some(finding.rule),
            }));
        }
    }

    /// The gravest first. A rule may have found the same before and after the framework was swapped.
    pub fn sorted(mut self) -> Vec<Item> {
        let key =
            |item: &Item| (item.path.clone(), item.line, item.rule, item.rule.is_none().then(|| item.reason.clone()));
        self.0.sort_by_cached_key(|item| (key(item), Reverse(item.severity)));
        self.0.dedup_by_key(|item| key(item));
        self.0.sort_by_key(|item| Reverse(item.severity));
        self.0
    }
}

fn about_zip(path: &str, finding: &Finding) -> &'static str {
    match wheels::in_zipped_plugin(path) {
        Some(_) if finding.severity == Severity::Error => {
            " Wheels unpacks the plugin when it starts. Then delete the zip, and edit and commit the folder."
        }
        _ => "",
    }
}

impl Item {
    pub fn write(&self, text: &mut Text) {
        let (style, label) = match self.severity {
            Severity::Error => (Style::Bad, "  mend    "),
            Severity::Warning => (Style::Warning, "  check   "),
            Severity::Hint => (Style::Faint, "  note    "),
        };
        text.span(style, label).line(Style::Plain, format!("{}:{}: {}", self.path, self.line, self.reason));
    }
}

/// The line of an offset, from 1.
pub fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].matches('\n').count() as u32 + 1
}
