//! Whether a function answers the request itself, so that no view is needed.

use semantic::{Ending, RENDERERS, stops_request};
use syntax::Function;
use wheels::Controller;

use crate::prelude::*;

/// Whether anything that the function runs when all goes well could render, redirect or stop the request.
pub fn may_respond(check: &Check, controller: &Controller, function: Function) -> bool {
    responds(check, controller, function, &|node| !is_off_main_path(check, node), &mut Vec::new())
}

/// Whether the node is in a `catch`, or in a guard that turns the request away before the function does its work.
fn is_off_main_path(check: &Check, node: Node) -> bool {
    let leaves =
        |last: Node| last.kind() == Kind::Return || stops_request(last) || check.ending_of(last) == Ending::Stops;
    let is_guard = |outer: Node| {
        let is_followed = outer.parent().is_some_and(|block| block.last_statement().kind() != Kind::If);
        let then = outer.child(Role::Then).filter(|_| outer.is_statement() && outer.child(Role::Else).is_none());
        is_followed && outer.role() != Role::Else && then.is_some_and(|then| leaves(then.last_statement()))
    };
    node.ancestors().any(|outer| outer.kind() == Kind::Catch || (outer.kind() == Kind::If && is_guard(outer)))
}

/// Whether a filter answers in the action's place. One that only turns some requests away does not count.
pub fn filter_always_responds(check: &Check, controller: &Controller, action: &str) -> bool {
    let is_the_rule = |node: Node| !node.is_conditional();
    controller.filters_for(action).filter(|filter| !filter.is_after).any(|filter| {
        let definition = controller.class.function(&filter.through.text);
        definition.is_some_and(|it| responds(check, controller, it.function(), &is_the_rule, &mut Vec::new()))
    })
}

fn responds(
    check: &Check,
    controller: &Controller,
    function: Function,
    counts: &dyn Fn(Node) -> bool,
    seen: &mut Vec<String>,
) -> bool {
    let may_matter = |node: &Node| matches!(node.kind(), Kind::Call | Kind::Tag | Kind::Identifier);
    function.descendants().filter(may_matter).filter(|node| counts(*node)).any(|node| match node.as_call() {
        Some(call) => call_responds(check, controller, call, counts, seen),
        None if node.kind() == Kind::Tag => {
            is_one_of(node.name(), &["abort", "location", "content", "include", "invoke", "exit"])
                || (is_one_of(node.name(), &["throw", "dump"]) && !node.is_conditional())
        }
        None => node.is_identifier("cfabort") || (node.is_identifier("this") && node.role() != Role::Receiver),
    })
}

fn call_responds(
    check: &Check,
    controller: &Controller,
    call: Call,
    counts: &dyn Fn(Node) -> bool,
    seen: &mut Vec<String>,
) -> bool {
    let name = call.name().to_lowercase();
    let is_on_super = call.receiver().is_some_and(|receiver| receiver.is_identifier("super"));
    let is_response = is_one_of(&name, RENDERERS)
        || is_one_of(&name, &["renderSSE", "renderPageToString"])
        || is_one_of(
            &name,
            &["redirectTo", "sendFile", "setResponse", "initSSEStream", "subscribeToChannel", "location", "abort"],
        )
        || is_one_of(&name, &["invoke", "evaluate", "getPageContext", "writeDump", "dump"])
        || (name == "throw" && !call.is_conditional());
    if is_response || is_on_super || name.is_empty() {
        return true;
    }
    if !call.is_on_self() || seen.contains(&name) {
        return false;
    }
    seen.push(name.clone());
    let (globals, helpers) = (check.snapshot.globals(), check.snapshot.helpers(&controller.name));
    let classes = [&controller.class, &globals].into_iter().chain(&helpers);
    match classes.into_iter().find_map(|class| class.function(&name)) {
        Some(definition) => responds(check, controller, definition.function(), counts, seen),
        None => check.api.named(&name).is_empty() && !lucee::is_built_in(&name),
    }
}
