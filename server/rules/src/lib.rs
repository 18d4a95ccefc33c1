//! Rules that find mistakes in an app, each in one file with its documentation, its example and its fix.
//!
//! Where the facts that a rule rests on are not complete, it reports only near misses. [`Checker`] runs the rules for
//! every front end.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod baseline;
mod built_ins;
mod check;
mod checked;
mod checker;
mod code;
mod controllers;
mod dictionary;
mod finding;
mod identity;
mod injection;
mod limits;
mod migrations;
mod models;
mod page;
mod presence;
mod queries;
mod routes;
mod safety;
mod security;
mod spelling;
mod suppression;
#[cfg(test)]
mod tests;
mod upgrades;
mod variables;
mod views;
mod words;

pub use baseline::{Baseline, Stale};
use check::Check;
pub use checked::Checked;
pub use checker::{Cancelled, Checker};
use finding::Findings;
pub use finding::{Finding, Fix, Severity, compatible_edits};
pub use identity::BareCode;
pub use limits::{Limit, Limits};
use project::WheelsVersion;
pub use safety::is_part_of_a_migration;
pub use upgrades::steps;

/// The rules by subject.
pub const GROUPS: &[(&str, &[Rule])] = &[
    ("Code", code::RULES),
    ("Variables", variables::RULES),
    ("Injection", injection::RULES),
    ("Routes", routes::RULES),
    ("Controllers", controllers::RULES),
    ("Views", views::RULES),
    ("Models", models::RULES),
    ("Queries", queries::RULES),
    ("Security", security::RULES),
    ("Migrations", migrations::RULES),
    ("Upgrades", upgrades::RULES),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter())
}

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
    reads_any_text: bool,
    check: fn(&Check, &mut Findings),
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
    const DEFAULT: Self = Self {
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

/// What every rule's file starts with.
mod prelude {
    pub(super) use project::nearest;
    pub(super) use syntax::{Call, Kind, Node, Role, Span, is_one_of};
    pub(super) use wheels::{ApiScope, FileKind, Intent};

    pub(super) use super::{
        Check, Example, Findings, Fix, Rule, Runs, Severity, Weakness,
        check::content_span,
        dictionary::Dictionary,
        presence::Presence,
        spelling::{near_miss, one_slip_from},
        steps::*,
    };
}
