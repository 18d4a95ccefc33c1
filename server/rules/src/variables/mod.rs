//! Variables and keys that are read where nothing has set them, or that leak.

mod function_without_call;
mod missing_var;
mod params_id;
mod undefined_variable;
mod unknown_key;
mod unset_view_variable;

use semantic::{Callee, Ending, Read, Scope, Target, stops_request};
use syntax::NodeId;

use crate::prelude::*;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    undefined_variable::RULE,
    unset_view_variable::RULE,
    unknown_key::RULE,
    params_id::RULE,
    function_without_call::RULE,
    missing_var::RULE,
];

/// Suggestions read every variable in reach, so only the first findings of a file get one.
const MOST_SUGGESTIONS: usize = 20;

/// Words of the language, what its tags leave behind, and what Wheels keeps in `variables`.
#[rustfmt::skip]
const GIVEN: &[&str] = &[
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

fn is_given(name: &str) -> bool {
    is_one_of(name, GIVEN) || is_one_of(name, CGI)
}

fn node_of<'a>(check: &Check<'a>, read: &Read) -> Node<'a> {
    check.source.node(read.node).unwrap_or(check.source.root())
}

fn name_of<'a>(check: &Check<'a>, read: &Read) -> &'a str {
    read.path.span.of(check.source.text())
}

fn is_plain(read: &Read) -> bool {
    matches!(read.path.variable.scope, Scope::Local | Scope::Variables)
}

fn names_function(check: &Check, name: &str) -> bool {
    check.surface(None).is_some_and(|surface| !matches!(check.callee_on(&surface, name), Callee::Unknown))
}

/// Whether a bare name may be a column: it stands in a loop over a query that has it, or whose columns are not known.
fn may_be_column(check: &Check, node: Node) -> bool {
    let loops = node.ancestors().filter(|outer| outer.as_tag().is_some_and(|tag| tag.attribute("query").is_some()));
    let is_known = |rows: &semantic::ModelType| rows.columns_known && check.snapshot.model(&rows.name).complete;
    let (loops, rows) = (loops.count(), check.rows_at(node));
    let is_listed = || check.mentions_of(node).iter().any(|mention| matches!(mention.target, Target::Column { .. }));
    node.kind() == Kind::Identifier && (rows.len() < loops || !rows.iter().all(is_known) || is_listed())
}

/// The variable in reach that the name misses by one slip.
fn meant_variable(check: &Check, node: Node, name: &str) -> Option<String> {
    let visible = check.variables_at(node);
    one_slip_from(name, visible.iter().map(|binding| binding.name.as_str())).map(String::from)
}

/// A path that leaves a variable unset.
struct Gap<'a> {
    /// The `catch`, or the `if`.
    place: Node<'a>,
    /// The whole `try` or `if`.
    statement: Node<'a>,
}

impl<'a> Gap<'a> {
    /// `None` for an `if` with an `else if` and no `else`, as its cases are usually all that there are.
    fn at(check: &Check<'a>, gap: NodeId) -> Option<Self> {
        let gap = check.source.node(gap)?;
        let place = gap.self_and_ancestors().take(2).find(|it| matches!(it.kind(), Kind::If | Kind::Catch))?;
        let is_link = |node: &Node| node.kind() == Kind::If && node.role() == Role::Else;
        let is_list_of_cases = place == gap && place.children().any(|child| is_link(&child));
        let mut around = place.self_and_ancestors();
        let statement = around.find(|it| matches!(it.kind(), Kind::If | Kind::Try) && !is_link(it))?;
        // `if (found) x = 1` inside another condition is often sure to hold, for reasons that only its author knows.
        (!is_list_of_cases).then_some(Self { place, statement })
    }

    /// Whether the path is sure to go on to a later place: no condition or way out stands between them.
    fn leads_to(&self, check: &Check, end: Span) -> bool {
        let after = Span { start: self.statement.span().end, end: end.start };
        let holds_end = |outer: &Node| outer.span().contains(end);
        let Some(common) = self.statement.ancestors().find(holds_end).filter(|_| after.start <= after.end) else {
            return false;
        };
        let leaves = |node: Node| {
            matches!(node.kind(), Kind::Return | Kind::Break | Kind::Continue)
                || stops_request(node)
                || check.ending_of(node) != Ending::Returns
        };
        let depends = |node: Node| node.is_branch() && node.span().contains(end);
        !common.descendants().any(|node| depends(node) || (after.contains(node.span()) && leaves(node)))
    }

    fn span(&self) -> Span {
        let start = self.place.span().start as usize;
        let text = self.place.text();
        Span::new(start, start + text.find(|it: char| !it.is_alphabetic() && it != '<').unwrap_or(text.len()))
    }

    fn in_words(&self) -> &'static str {
        if self.place.kind() == Kind::Catch { "this `catch`" } else { "one way through this `if`" }
    }
}
