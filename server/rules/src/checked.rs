//! The result for one file.

use std::sync::Arc;

use syntax::Span;
use wheels::Source;

use crate::{Finding, Severity, identity::Entry};

#[derive(Clone)]
pub struct Checked {
    pub source: Arc<Source>,
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// Those that the baseline hides.
    pub baselined: Vec<Finding>,
    /// The baseline's entries for this file that stand for none of them.
    pub(crate) unmatched: Vec<Entry>,
}

impl Checked {
    /// Stands where a finding has its rule's name. No setting, comment or baseline hides it.
    pub const CRASH: &'static str = "internal-error";
    pub const CRASH_MESSAGE: &'static str =
        "This file was not checked, because wheels-lsp hit a bug. Please report it, with the file if you can.";

    /// The result for a file whose check panicked: one error that says so.
    pub fn crash(path: &str) -> Self {
        let source = Arc::new(Source::new(path, ""));
        let finding = Finding {
            rule: Self::CRASH,
            severity: Severity::Error,
            source: source.clone(),
            span: Span::default(),
            message: Self::CRASH_MESSAGE.into(),
            related: None,
            trace: Vec::new(),
            fix: None,
            offer: None,
        };
        Self::new(source, vec![finding])
    }

    pub(crate) fn new(source: Arc<Source>, findings: Vec<Finding>) -> Self {
        Self { source, findings, baselined: Vec::new(), unmatched: Vec::new() }
    }

    pub fn has_crashed(&self) -> bool {
        self.findings.first().is_some_and(|finding| finding.rule == Self::CRASH)
    }
}
