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
    let filters = own.filters.iter().map(|filter| &filter.through);
    let handlers = own.verifications.iter().filter_map(|verification| verification.handler.as_ref());
    for name in filters.chain(handlers).filter(|name| check.owns(&name.place)) {
        // A parent may leave the function to its children.
        if controllers.iter().any(|controller| check.controller_may_have(controller, &name.text)) {
            continue;
        }
        let meant = nearest(&name.text, own.class.functions().map(|function| function.name()));
        found
            .add(name.place.span, format!("`{}` has no function `{}`.", own.name, name.text))
            .suggest(&name.text, meant);
    }
}
