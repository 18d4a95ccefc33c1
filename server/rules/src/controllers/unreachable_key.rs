use wheels::{Controller, Route, Routes};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unreachable-key",
    severity: Severity::Warning,
    doc: "`verifies` demands `key` of an action whose routes have none, and which does not read it. Every request \
          for that action then fails the check. Usually a new action is missing from `except`.",
    example: Example {
        within: "app/controllers/Comments.cfc",
        wrong: "component extends=\"Controller\" {\n\tfunction config() {\n\t\tsuper.config();\n\t\tverifies(params=\"key\");\n\t}\n\
                \tfunction index() {\n\t\trenderText(\"All\");\n\t}\n}",
        right: "component extends=\"Controller\" {\n\tfunction config() {\n\t\tsuper.config();\n\t\tverifies(params=\"key\", except=\"index\");\n\t}\n\
                \tfunction index() {\n\t\trenderText(\"All\");\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.is_base() || !check.source.calls().any(|call| call.is_named("verifies")) {
        return;
    }
    let (Some(controller), Some(routes)) = (check.controllers().first(), check.sound_routes()) else { return };
    for verification in controller.verifications.iter().filter(|it| check.owns(&it.place)) {
        let is_settled = check.call_at(verification.place.span).is_some_and(|call| !call.is_conditional());
        if !is_settled || !controller.complete || !verification.params.iter().any(|param| param.is("key")) {
            continue;
        }
        let actions = check.action_names(controller);
        let mut actions: Vec<&String> = actions.iter().filter(|action| verification.actions.includes(action)).collect();
        actions.retain(|action| {
            keyless_route(&routes, controller, action).is_some() && !reads_key(check, controller, action)
        });
        actions.sort_by_key(|action| action.to_lowercase());
        actions.dedup_by_key(|action| action.to_lowercase());
        let Some(route) = actions.first().and_then(|action| keyless_route(&routes, controller, action)) else {
            continue;
        };
        let names = actions.iter().map(|action| format!("`{action}`")).collect::<Vec<_>>().join(", ");
        let way_out =
            if verification.actions.only.is_empty() { "Add that to `except`" } else { "Take that out of `only`" };
        found
            .add(verification.place.span, format!("This demands `key`, but no route to {names} has one. {way_out}."))
            .related(&route.origin.place, "The route");
    }
}

/// The first route to the action, if none of them has a key.
fn keyless_route<'r>(routes: &'r Routes, controller: &Controller, action: &str) -> Option<&'r Route> {
    let own = || routes.to_action(&controller.name, action);
    own().next().filter(|_| !own().any(|route| is_one_of("key", &route.variables())))
}

/// Code that reads the key expects it from the query string or from a form.
fn reads_key(check: &Check, controller: &Controller, action: &str) -> bool {
    let is_read = |node: Node| {
        node.kind() == Kind::Member
            && node.is_named("key")
            && node.child(Role::Receiver).is_some_and(|it| it.is_named("params"))
    };
    let filters = controller.filters_for(action).filter(|filter| !filter.actions.only.is_empty());
    let names = filters.map(|filter| filter.through.text.as_str()).chain([action]);
    let view = check.snapshot.view(&controller.name, action).and_then(|path| check.snapshot.source(&path));
    names.filter_map(|name| controller.class.function(name)).any(|it| it.function().descendants().any(is_read))
        || view.is_some_and(|view| view.nodes_of(Kind::Member).any(is_read))
}
