//! What else a name that is read could be.

use semantic::{Callee, Read, Scope, Target};

use crate::prelude::*;

/// Suggestions read every variable in reach, so only the first findings of a file get one.
pub(super) const MOST_SUGGESTIONS: usize = 20;

/// Words of the language, what its tags leave behind, and what Wheels keeps in `variables`.
#[rustfmt::skip]
pub(super) const GIVEN: &[&str] = &[
    "yes", "no", "null", "currentRow", "recordCount", "columnList", "cfhttp", "cffile", "file", "cfftp", "cfquery",
    "cfstoredproc", "cfthread", "cflock", "cferror", "error", "cfdocument", "cfexecute", "cfschedule", "cluster",
    "wheels", "core", "$class", "$instance", "$wheels",
];

/// The engine looks for a bare name in `cgi` too.
#[rustfmt::skip]
const CGI: &[&str] = &[
    "http_host", "http_referer", "http_user_agent", "path_info", "query_string", "remote_addr", "remote_host",
    "request_method", "script_name", "server_name", "server_port",
];

pub(super) fn is_given(name: &str) -> bool {
    is_one_of(name, GIVEN) || is_one_of(name, CGI)
}

pub(super) fn node_of<'a>(check: &Check<'a>, read: &Read) -> Node<'a> {
    check.source.node(read.node).unwrap_or(check.source.root())
}

pub(super) fn name_of<'a>(check: &Check<'a>, read: &Read) -> &'a str {
    read.path.span.of(check.source.text())
}

pub(super) fn is_plain(read: &Read) -> bool {
    matches!(read.path.variable.scope, Scope::Local | Scope::Variables)
}

pub(super) fn names_function(check: &Check, name: &str) -> bool {
    check.surface(None).is_some_and(|surface| !matches!(check.callee_on(&surface, name), Callee::Unknown))
}

/// Whether a bare name may be a column: it stands in a loop over a query that has it, or whose columns are not known.
pub(super) fn may_be_column(check: &Check, node: Node) -> bool {
    let loops = node.ancestors().filter(|outer| outer.as_tag().is_some_and(|tag| tag.attribute("query").is_some()));
    let is_known = |rows: &semantic::ModelType| rows.columns_known && check.snapshot.model(&rows.name).complete;
    let (loops, rows) = (loops.count(), check.rows_at(node));
    let is_listed = || check.mentions_of(node).iter().any(|mention| matches!(mention.target, Target::Column { .. }));
    node.kind() == Kind::Identifier && (rows.len() < loops || !rows.iter().all(is_known) || is_listed())
}

/// The variable in reach that the name misses by one slip.
pub(super) fn meant_variable(check: &Check, node: Node, name: &str) -> Option<String> {
    let visible = check.variables_at(node);
    one_slip_from(name, visible.iter().map(|binding| binding.name.as_str())).map(String::from)
}
