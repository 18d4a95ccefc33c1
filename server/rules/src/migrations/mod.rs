//! Mistakes in migrations.

mod duplicate_definition;
mod duplicate_version;
mod foreign_key_on_sqlite;
mod ignored_migration;
mod ignored_null_argument;
mod now_in_sql;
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

/// What replaying the migrations found in this file.
fn problems(check: &super::Check, kind: wheels::SchemaProblemKind) -> Vec<wheels::SchemaProblem> {
    let is_here = |problem: &&wheels::SchemaProblem| problem.kind == kind && check.owns(&problem.place);
    check.snapshot.schema().problems.iter().filter(is_here).cloned().collect()
}

/// Whether a failure here is caught and dropped, as in a migration that may run on a database that is ahead.
fn is_tolerated(check: &super::Check, span: syntax::Span) -> bool {
    use syntax::Kind;
    let node = check.source.node_at(span.start as usize);
    let acts = |node: syntax::Node| matches!(node.kind(), Kind::Assign | Kind::Tag) || node.is_named("throw");
    let guard = node.ancestors().find(|outer| outer.kind() == Kind::Try);
    guard.is_some_and(|it| it.descendants().filter(|it| it.kind() == Kind::Catch).all(|it| !it.descendants().any(acts)))
}

/// Whether the code may run only for some databases.
fn is_chosen_by_adapter(node: syntax::Node) -> bool {
    use syntax::Kind;
    node.is_conditional() && node.ancestors().any(|it| matches!(it.kind(), Kind::If | Kind::Switch | Kind::Ternary))
}
