use semantic::Callee;
use syntax::Function;
use wheels::Controller;

use super::responses;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "filter-without-response",
    severity: Severity::Warning,
    doc: "A filter returns `false` to turn a request away, but neither redirects nor renders. That skips only the \
          later filters, and the action still runs.",
    example: Example {
        within: "controller",
        wrong: "function config() {\n\tsuper.config();\n\tfilters(\"membersOnly\");\n}\n\
                private function membersOnly() {\n\tif (!StructKeyExists(session, \"member\")) {\n\t\treturn false;\n\t}\n}",
        right: "function config() {\n\tsuper.config();\n\tfilters(\"membersOnly\");\n}\n\
                private function membersOnly() {\n\tif (!StructKeyExists(session, \"member\")) {\n\t\tredirectTo(route=\"posts\");\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

#[rustfmt::skip]
const RESPONSES: &[&str] = &[
    "redirectTo", "renderView", "renderPage", "renderPartial", "renderText", "renderNothing", "renderWith", "sendFile",
    "setResponse", "location", "abort", "cfabort", "throw", "content", "include",
];

fn check(check: &Check, found: &mut Findings) {
    let returns = check.source.nodes_of(Kind::Return).filter(|_| matches!(check.kind, FileKind::Controller(_)));
    for refusal in returns.filter(|statement| may_refuse(*statement)) {
        let Some(function) = refusal.ancestors().find_map(Node::as_function) else { continue };
        let runs_it = |controller: &&std::sync::Arc<Controller>| {
            controller.filters.iter().any(|filter| !filter.is_after && filter.through.is(function.name()))
        };
        let Some(controller) = check.controllers().iter().find(runs_it) else { continue };
        if !prepares_after(function, refusal) && !run_before(refusal).any(|node| responds(check, controller, node)) {
            let message = "Returning `false` from a filter does not stop the action. Redirect or render first.";
            found.add(refusal.span(), message);
        }
    }
}

/// `return false`, or the return of a test.
fn may_refuse(statement: Node) -> bool {
    statement.child(Role::Value).is_some_and(|value| match value.kind() {
        Kind::Binary => is_one_of(value.name(), &["&&", "||", "and", "or", "==", "!=", "eq", "neq"]),
        Kind::Call => is_one_of(value.name(), &["structKeyExists", "isDefined", "keyExists"]),
        _ => value.boolean() == Some(false) && statement.is_conditional(),
    })
}

/// A filter that goes on to set variables for the action only leaves early when it has nothing to set.
fn prepares_after(function: Function, refusal: Node) -> bool {
    let is_local = |target: Node| target.path().is_some_and(|path| path[0].eq_ignore_ascii_case("local"));
    let is_shared = |node: Node| {
        node.kind() == Kind::Assign && !node.has_var() && node.child(Role::Target).is_some_and(|it| !is_local(it))
    };
    function.own_descendants().any(|node| node.span().start > refusal.span().start && is_shared(node))
}

/// What may have run on the way to a return. An earlier branch that ends in a return of its own has not.
fn run_before(statement: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let has_left = move |branch: Node| {
        let ends =
            branch.kind() == Kind::Return || branch.children().last().is_some_and(|it| it.kind() == Kind::Return);
        branch.is_branch() && !branch.span().contains(statement.span()) && ends
    };
    let is_other_branch = move |branch: Node| {
        let is_shared = branch.parent().is_some_and(|choice| choice.span().contains(statement.span()));
        branch.role() == Role::Then && is_shared && !branch.span().contains(statement.span())
    };
    let earlier = crate::built_ins::owner_of(statement).own_descendants();
    earlier
        .take_while(move |node| node.span().start < statement.span().end)
        .filter(move |node| !node.self_and_ancestors().any(|outer| has_left(outer) || is_other_branch(outer)))
}

fn responds(check: &Check, controller: &Controller, node: Node) -> bool {
    if matches!(node.kind(), Kind::Call | Kind::Tag | Kind::Identifier) && is_one_of(node.name(), RESPONSES) {
        return true;
    }
    let Some(call) = node.as_call().filter(|call| call.is_on_self()) else { return false };
    match check.callee(call) {
        Callee::App(own) => responses::may_respond(check, controller, own.function()),
        Callee::Unknown => !lucee::is_built_in(call.name()),
        _ => false,
    }
}
