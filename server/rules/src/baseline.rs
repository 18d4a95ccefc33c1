//! The findings that an app had when it adopted the check.
//!
//! An entry is a file, a rule and the reported text, so that it survives code moving up or down.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use syntax::Span;
use wheels::{InvalidFile, Snapshot};

use super::Finding;

type Counts = BTreeMap<String, usize>;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Baseline {
    files: BTreeMap<String, BTreeMap<String, Counts>>,
}

impl Baseline {
    pub const FILE: &str = project::BASELINE_FILE;

    pub(super) fn of(snapshot: &Snapshot) -> Result<Arc<Self>, InvalidFile> {
        let read = snapshot.derive("", |snapshot| {
            let Some(source) = snapshot.source(Self::FILE) else { return Ok(Arc::<Self>::default()) };
            serde_json::from_str(source.text()).map(Arc::new).map_err(|error| {
                let line: Span = source.lines().line_span(source.text(), error.line().saturating_sub(1) as u32);
                InvalidFile { place: source.place(line), reason: error.to_string() }
            })
        });
        Result::clone(&read)
    }

    /// The text of the file that accepts these findings.
    pub fn text<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
        let mut baseline = Self::default();
        for finding in findings {
            let rules = baseline.files.entry(finding.source.path.to_string()).or_default();
            *rules.entry(finding.rule.into()).or_default().entry(key(finding)).or_default() += 1;
        }
        serde_json::to_string_pretty(&baseline).expect("maps of text are JSON") + "\n"
    }

    /// Takes the accepted ones out of one file's findings, and counts them.
    pub(super) fn hide(&self, findings: &mut Vec<Finding>) -> usize {
        let Some(rules) = findings.first().and_then(|first| self.files.get(&*first.source.path)) else { return 0 };
        let mut left = rules.clone();
        let is_accepted = |finding: &mut Finding| {
            let count = left.get_mut(finding.rule).and_then(|counts| counts.get_mut(&key(finding)));
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        findings.extract_if(.., is_accepted).count()
    }
}

fn key(finding: &Finding) -> String {
    finding.text().lines().next().unwrap_or_default().trim().chars().take(60).collect()
}
