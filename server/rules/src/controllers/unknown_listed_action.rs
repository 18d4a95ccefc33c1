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
    let Some(own) = controllers.first().filter(|_| !check.is_base()) else { return };
    let lists = (own.filters.iter().map(|it| &it.actions))
        .chain(own.verifications.iter().map(|it| &it.actions))
        .chain(own.layouts.iter().map(|it| &it.actions));
    for list in lists {
        for (items, is_only) in [(&list.only, true), (&list.except, false)] {
            for item in items.iter().filter(|item| check.owns(&item.place)) {
                let name = &item.text;
                let is_routed = |controller: &str| check.snapshot.routes().to_action(controller, name).next().is_some();
                if controllers.iter().any(|it| check.may_have_action(it, name) || is_routed(&it.name)) {
                    continue;
                }
                let views = check.snapshot.templates_of(&own.name);
                let views = views.iter().filter_map(|path| path.rsplit('/').next()?.split('.').next());
                let unlisted: Vec<_> = (own.actions().map(|action| action.name()).chain(views))
                    .filter(|action| !items.iter().any(|item| item.is(action)))
                    .collect();
                let wanted = if is_one_of(name, &["destroy", "remove"]) { "delete" } else { name };
                let meant = nearest(wanted, unlisted);
                found
                    .add(item.place.span, format!("`{}` has no action `{name}`.", own.name))
                    .lower_unless(is_only || meant.is_some(), Severity::Hint)
                    .suggest(name, meant);
            }
        }
    }
}
