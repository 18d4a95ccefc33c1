use std::{cell::LazyCell, collections::HashSet};

use wheels::{Controller, Definition};

use super::{actions::takes_or_gives_values, responses};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-view",
    severity: Severity::Warning,
    doc: "An action that a URL reaches neither renders nor redirects, and has no view. \
          Doing so only in a `catch`, or only to turn a request away, is not enough. \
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
    let used = LazyCell::new(|| used_functions(check, controller));
    for action in controller.actions().filter(|action| action.source.path == check.source.path) {
        let (name, function) = (action.name(), action.function());
        if check.has_view(&controller.name, name)
            || !check.is_reachable(&controller.name, name)
            || !check.api.named(name).is_empty()
            || is_helper(check, controller, action, |name| used.contains(&name.to_lowercase()))
            || responses::may_respond(check, controller, function)
            || responses::filter_always_responds(check, controller, name)
        {
            continue;
        }
        let path = check.snapshot.template_path(&controller.name, name);
        found
            .add(function.name_span(), format!("`{name}` ends without rendering anything, and {path} does not exist."))
            .offer(Intent::view(&controller.name, name));
    }
}

/// A function that is public by oversight, and is not meant to be requested.
fn is_helper(check: &Check, controller: &Controller, action: &Definition, is_used: impl Fn(&str) -> bool) -> bool {
    let is_routed = check.snapshot.routes().to_action(&controller.name, action.name()).next().is_some();
    !is_routed && (takes_or_gives_values(action.function()) || is_used(action.name()))
}

/// The names, in lower case, that the controller and its views call or list as a filter or a handler.
fn used_functions(check: &Check, controller: &Controller) -> HashSet<String> {
    let mut users = check.snapshot.templates_of(&controller.name);
    users.extend(controller.class.lineage.iter().map(|path| path.to_string()));
    let mut used = HashSet::new();
    for source in users.iter().filter_map(|path| check.snapshot.source(path)) {
        for call in source.calls() {
            used.extend(call.is_on_self().then(|| call.name().to_lowercase()));
            if is_one_of(call.name(), &["filters", "verifies", "usesLayout"]) {
                let lists = call.arguments().filter(|it| !it.is("only") && !it.is("except"));
                let items = lists.filter_map(|it| it.value().as_str()).flat_map(|list| list.list_items());
                used.extend(items.map(|(item, _)| item.to_lowercase()));
            }
        }
    }
    used
}
