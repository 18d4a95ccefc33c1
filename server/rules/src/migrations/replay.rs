//! What went wrong in replaying a migration, and what excuses it.

use crate::check::Check;

/// What replaying the migrations found in this file.
pub(super) fn problems(check: &Check, kind: wheels::SchemaProblemKind) -> Vec<wheels::SchemaProblem> {
    let is_here = |problem: &&wheels::SchemaProblem| problem.kind == kind && check.owns(&problem.place);
    check.snapshot.schema().problems.iter().filter(is_here).cloned().collect()
}

/// Whether a failure here is caught and dropped, as in a migration that may run on a database that is ahead.
pub(super) fn is_tolerated(check: &Check, span: syntax::Span) -> bool {
    use syntax::Kind;
    let node = check.source.node_at(span.start as usize);
    let acts = |node: syntax::Node| matches!(node.kind(), Kind::Assign | Kind::Tag) || node.is_named("throw");
    let guard = node.ancestors().find(|outer| outer.kind() == Kind::Try);
    guard.is_some_and(|it| it.descendants().filter(|it| it.kind() == Kind::Catch).all(|it| !it.descendants().any(acts)))
}

/// Whether the code may run only for some databases.
pub(super) fn is_chosen_by_adapter(node: syntax::Node) -> bool {
    use syntax::Kind;
    node.is_conditional() && node.ancestors().any(|it| matches!(it.kind(), Kind::If | Kind::Switch | Kind::Ternary))
}
