use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-filter",
    doc: "`filters` or the `handler` of `verifies` names a function that the controller does not have. \
          Each action that it applies to throws.",
    example: Example {
        within: "controller",
        wrong: "function config() {\n\tsuper.config();\n\tfilters(\"requireLogn\");\n}",
        right: "function config() {\n\tsuper.config();\n\tfilters(\"requireLogin\");\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let controllers = check.controllers();
    let Some(own) = controllers.first() else { return };
    // A parent may declare some only for the children that ask for them, by an argument of `super.config()`.
    let filters = controllers.iter().flat_map(|it| &it.filters).map(|filter| &filter.through);
    let handlers = controllers.iter().flat_map(|it| &it.verifications).filter_map(|it| it.handler.as_ref());
    let mut seen = std::collections::HashSet::new();
    for name in filters.chain(handlers).filter(|name| check.owns(&name.place) && seen.insert(name.place.span)) {
        // A parent may leave the function to its children.
        let presence = controllers.iter().map(|controller| check.function_presence(controller, &name.text)).max();
        let Some(presence) = presence.filter(|presence| *presence != Presence::Found) else { continue };
        let classes: Vec<_> = check.classes_of(own).chain(controllers.iter().map(|it| it.class.clone())).collect();
        let known = classes.iter().flat_map(|class| class.functions()).map(|function| function.name());
        let Some(miss) = presence.miss(&name.text, known) else { continue };
        found
            .add(name.place.span, format!("`{}` has no function `{}`.", own.name, name.text))
            .lower_unless(miss.is_sure, Severity::Warning)
            .suggest(&name.text, miss.meant);
    }
}
