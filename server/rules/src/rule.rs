//! How a rule is declared.

use project::WheelsVersion;

use crate::{
    check::Check,
    finding::{Findings, Severity},
};

pub struct Rule {
    /// Stable: configuration, comments and baselines use it.
    pub name: &'static str,
    /// That of a finding which is certain. The rule may give a lower one.
    pub severity: Severity,
    /// Markdown. The first sentence stands alone.
    pub doc: &'static str,
    pub example: Example,
    pub runs: Runs,
    /// Set for the rules about security.
    pub weakness: Option<Weakness>,
    /// Whether it also looks at files that do not parse, and at files that are not CFML.
    pub(crate) reads_any_text: bool,
    pub(crate) check: fn(&Check, &mut Findings),
}

/// Code that the rule reports and the same code put right. The tests run both.
pub struct Example {
    /// `action`, `controller`, `model`, `view`, `routes` or `migration`, or the path of a whole file.
    pub within: &'static str,
    pub wrong: &'static str,
    pub right: &'static str,
}

/// How code scanning services class and rank a finding.
#[derive(Debug, Clone, Copy)]
pub struct Weakness {
    /// The number in the Common Weakness Enumeration.
    pub cwe: u16,
    /// From 0 to 10. Medium starts at 4, high at 7 and critical at 9.
    pub score: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runs {
    Always,
    /// It also finds what breaks on the way to one of these versions of Wheels.
    AlsoOnUpgradeTo(&'static [WheelsVersion]),
    OnlyOnUpgradeTo(&'static [WheelsVersion]),
}

impl Rule {
    pub(crate) const DEFAULT: Self = Self {
        name: "",
        severity: Severity::Error,
        doc: "",
        example: Example { within: "", wrong: "", right: "" },
        runs: Runs::Always,
        weakness: None,
        reads_any_text: false,
        check: |_, _| {},
    };

    pub fn headline(&self) -> &'static str {
        self.doc.split_inclusive(". ").next().unwrap_or_default().trim_end()
    }
}
