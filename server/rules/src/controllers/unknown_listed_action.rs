use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-listed-action",
    severity: Severity::Warning,
    doc: "`only` or `except` names an action that does not exist, so the filter, check or layout misses the one that \
          was meant. In `except`, a name that is near no action is a hint.",
    example: Example {
        within: "controller",
        wrong: "function config() {\n\tsuper.config();\n\tfilters(through=\"requireLogin\", only=\"runn\");\n}",
        right: "function config() {\n\tsuper.config();\n\tfilters(through=\"requireLogin\", only=\"run\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let controllers = check.controllers();
    let Some(own) = controllers.first() else { return };
    let lists = (own.filters.iter().map(|it| &it.actions))
        .chain(own.verifications.iter().map(|it| &it.actions))
        .chain(own.layouts.iter().map(|it| &it.actions));
    for list in lists {
        for (items, is_only) in [(&list.only, true), (&list.except, false)] {
            for item in items.iter().filter(|item| check.owns(&item.place)) {
                let name = &item.text;
                let is_routed = |controller: &str| check.snapshot.routes().to_action(controller, name).next().is_some();
                let presence = controllers.iter().map(|it| check.action_presence(it, name)).max();
                if presence == Some(Presence::Found) || controllers.iter().any(|it| is_routed(&it.name)) {
                    continue;
                }
                // The base controller also runs the views that have no controller of their own.
                let presence = Presence::unsure_if(check.is_base() || presence == Some(Presence::Unsure));
                let actions: Vec<_> = controllers.iter().map(|it| Dictionary::of_actions(check.snapshot, it)).collect();
                let unlisted =
                    actions.iter().flat_map(|it| it.names()).filter(|it| !items.iter().any(|item| item.is(it)));
                let wanted = if is_one_of(name, &["destroy", "remove"]) { "delete" } else { name };
                let Some(meant) = presence.miss(wanted, unlisted).map(|miss| miss.meant) else { continue };
                found
                    .add(item.place.span, format!("`{}` has no action `{name}`.", own.name))
                    .lower_unless(is_only || meant.is_some(), Severity::Hint)
                    .suggest(name, meant);
            }
        }
    }
}
