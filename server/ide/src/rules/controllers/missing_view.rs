use project::index::{Controller, Definition};

use super::responses;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-view",
    severity: Severity::Warning,
    doc: "An action that a URL reaches neither renders nor redirects, and has no view. \
          A request for it throws `Wheels.ViewNotFound`.",
    example: Example {
        within: "controller",
        wrong: "function total() {\n\tcount = model(\"Post\").count();\n}",
        right: "function total() {\n\trenderText(model(\"Post\").count());\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    // The actions of a parent have their views in the folders of its children.
    let [controller] = check.controllers() else { return };
    if !controller.complete || !controller.class.complete || !controller.formats.is_empty() || check.is_base() {
        return;
    }
    for action in controller.actions().filter(|action| action.source.path == check.source.path) {
        let (name, function) = (action.name(), action.function());
        if check.has_view(&controller.name, name)
            || !check.is_reachable(&controller.name, name)
            || !check.api.named(name).is_empty()
            || is_helper(check, controller, action)
            || responses::may_respond(check, controller, function)
            || responses::filter_always_responds(check, controller, name)
        {
            continue;
        }
        let path = check.snapshot.template_path(&controller.name, name);
        found
            .add(function.name_span(), format!("`{name}` renders nothing itself, and {path} does not exist."))
            .offer(Intent::view(&controller.name, name));
    }
}

/// A function that is public by oversight, and is not meant to be requested.
fn is_helper(check: &Check, controller: &Controller, action: &Definition) -> bool {
    let (name, function) = (action.name(), action.function());
    let mentions = |node: Node| match node.as_str() {
        Some(list) => node.argument_of().is_some_and(|(call, argument, _)| {
            is_one_of(call.name(), "filters verifies usesLayout")
                && !argument.is("only")
                && !argument.is("except")
                && list.list_items().iter().any(|(item, _)| item.eq_ignore_ascii_case(name))
        }),
        None => node.as_call().is_some_and(|call| call.is_on_self() && call.is_named(name)),
    };
    let mut users = check.snapshot.templates_of(&controller.name);
    users.extend(controller.class.lineage.iter().map(|path| path.to_string()));
    let is_routed = check.snapshot.routes().to_action(&controller.name, name).next().is_some();
    let is_used =
        || users.iter().filter_map(|path| check.snapshot.source(path)).any(|it| it.root().descendants().any(mentions));
    !is_routed && (super::takes_or_gives_values(function) || is_used())
}
