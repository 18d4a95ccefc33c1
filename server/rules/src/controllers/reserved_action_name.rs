use super::actions::takes_or_gives_values;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "reserved-action-name",
    doc: "An action has the name of a Wheels function, so a request for it throws `Wheels.ActionNotAllowed`. \
          From 3.0 to 4.0.2 it runs, but replaces that function, which is a warning.",
    example: Example {
        within: "controller",
        wrong: "function flash() {\n\trenderText(\"News\");\n}",
        right: "function newsFlash() {\n\trenderText(\"News\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let controllers = check.controllers();
    let Some(controller) = controllers.first().filter(|_| !check.is_base()) else { return };
    for action in controller.actions().filter(|action| action.source.path == check.source.path) {
        let (name, function) = (action.name(), action.function());
        if check.api.function(check.kind.scopes(), name).is_none() || name.eq_ignore_ascii_case("onDIcomplete") {
            continue;
        }
        // Otherwise it overrides the framework's function on purpose.
        let is_action = check.has_view(&controller.name, name)
            || check.snapshot.routes().to_action(&controller.name, name).next().is_some()
            || !takes_or_gives_values(function);
        if is_action {
            let is_refused = check.major < 3 || check.config.at_least(4, 0, 3);
            let effect = if is_refused { "it is refused as an action" } else { "this action replaces it" };
            found
                .add(function.name_span(), format!("`{name}` is a Wheels function, so {effect}. Choose another name."))
                .lower_unless(is_refused, Severity::Warning);
        }
    }
}
