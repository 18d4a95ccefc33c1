//! The part of `missing-action` that looks at controllers: a function that was meant to be an action of another name.

use semantic::Use;
use wheels::Controller;

use crate::prelude::*;

pub fn check(check: &Check, found: &mut Findings) {
    let [controller] = check.controllers() else { return };
    let own = controller.actions().filter(|action| action.source.path == check.source.path);
    let mut expected = None;
    for action in own {
        let name = action.name();
        let expected = expected.get_or_insert_with(|| expected_actions(check, controller));
        let Some(meant) = expected.near_miss(name) else { continue };
        if !is_used(check, controller, name) {
            let message = format!("No route, view or link has the name `{name}`, and `{meant}` has no function.");
            found
                .add(action.function().name_span(), message)
                .lower_unless(false, Severity::Warning)
                .suggest(name, Some(meant));
        }
    }
}

/// The actions that a view or a route names, and that have no function.
fn expected_actions(check: &Check, controller: &Controller) -> Dictionary {
    let mut names = check.action_names(controller);
    names.extend(check.snapshot.routes().to_controller(&controller.name).map(|route| route.target().1));
    names.retain(|name| controller.class.function(name).is_none() && !controller.class.may_hide(name));
    Dictionary::from_iter(names)
}

fn is_used(check: &Check, controller: &Controller, name: &str) -> bool {
    check.has_view(&controller.name, name)
        || check.snapshot.routes().to_action(&controller.name, name).next().is_some()
        || semantic::anywhere(check.snapshot, name, &[Use::Linked, Use::Quoted, Use::CalledOn], |kind| {
            *kind != check.kind
        })
        || crate::words::count_word(check.source.text(), name) > 1
        || check
            .snapshot
            .templates_of(&controller.name)
            .iter()
            .any(|path| check.snapshot.source(path).is_some_and(|view| view.calls().any(|call| call.is_named(name))))
}
