use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "destroy-action",
    severity: Severity::Warning,
    doc: "The controller of a resource has `destroy`, as in Rails. Wheels sends DELETE requests to `delete`.",
    example: Example {
        within: "app/controllers/Comments.cfc",
        wrong: "component extends=\"Controller\" {\n\tfunction destroy() {\n\t\tredirectTo(back=true);\n\t}\n}",
        right: "component extends=\"Controller\" {\n\tfunction delete() {\n\t\tredirectTo(back=true);\n\t}\n}",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(function) = check.source.function("destroy") else { return };
    let (Some(routes), Some(controller)) = (check.sound_routes(), check.controllers().first()) else { return };
    let is_unrouted =
        controller.action("destroy").is_some() && routes.to_action(&controller.name, "destroy").count() == 0;
    if let Some(route) = routes.to_action(&controller.name, "delete").next()
        && is_unrouted
        && !check.may_have_action(controller, "delete")
    {
        found
            .add(function.name_span(), "The resource's DELETE route does not lead to `destroy`.")
            .suggest("destroy", Some("delete"))
            .related(&route.origin.place, "The resource");
    }
}
