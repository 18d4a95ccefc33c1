//! Mistakes in migrations.

mod duplicate_definition;
mod duplicate_version;
mod foreign_key_on_sqlite;
mod ignored_migration;
mod ignored_null_argument;
mod now_in_sql;
mod replay;
mod unapplied_table;
mod unknown_migration_target;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unapplied_table::RULE,
    duplicate_definition::RULE,
    unknown_migration_target::RULE,
    ignored_null_argument::RULE,
    foreign_key_on_sqlite::RULE,
    now_in_sql::RULE,
    duplicate_version::RULE,
    ignored_migration::RULE,
];
