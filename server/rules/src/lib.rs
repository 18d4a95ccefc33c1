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
mod prelude;
mod presence;
mod queries;
mod requests;
mod routes;
mod rule;
mod safety;
mod security;
mod spelling;
pub mod steps;
mod suppression;
#[cfg(test)]
mod tests;
mod upgrades;
mod variables;
mod views;
mod words;

pub use baseline::{Baseline, Stale};
pub use checked::Checked;
pub use checker::{Cancelled, Checker};
pub use finding::{Finding, Fix, Severity, compatible_edits};
pub use identity::BareCode;
pub use limits::{Limit, Limits};
pub use rule::{Example, Rule, Runs, Weakness};
pub use safety::is_part_of_a_migration;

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
