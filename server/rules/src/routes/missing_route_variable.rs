use super::links;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-route-variable",
    doc: "A link, a form or a redirect leaves out a variable of its route, such as `key` or `postKey`, \
          and throws `Wheels.IncorrectRoutingArguments`.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#linkTo(route="editPost", id=post.id, text="Edit")#</cfoutput>"##,
        right: r##"<cfoutput>#linkTo(route="editPost", key=post.id, text="Edit")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(routes) = check.sound_routes() else { return };
    for link in links::all(check).filter(|link| link.shows_all_arguments()) {
        let is_missing = |variable: &&str| !is_one_of(variable, &["controller", "action"]) && !link.gives(variable);
        // Which of several routes is taken depends on the verb, so every one of them must lack something.
        if routes.named(&link.name).any(|route| !route.variables().iter().any(is_missing)) {
            continue;
        }
        let Some(route) = routes.named(&link.name).last() else { continue };
        let variables = route.variables();
        let missing: Vec<_> = variables.iter().copied().filter(is_missing).collect();
        let message = format!("The route `{}` ({}) needs `{}`.", route.name, route.pattern, missing.join("` and `"));
        let is_key_like = |name: &str| {
            let lower = name.to_lowercase();
            (lower == "id" || lower.ends_with("key") || name.ends_with("Id") || lower.ends_with("_id"))
                && !variables.iter().any(|variable| variable.eq_ignore_ascii_case(name))
        };
        let misnamed = link.call.arguments().find(|argument| argument.name().is_some_and(is_key_like));
        let fix = misnamed.and_then(|argument| argument.name_span()).filter(|_| missing.len() == 1);
        // Without URL rewriting, Wheels builds the link with the variable left out.
        let rewrites = !check.config.settings.text("URLRewriting").is_some_and(|it| it.eq_ignore_ascii_case("off"));
        found
            .add(content_span(link.argument), message)
            .lower_unless(rewrites && check.major >= 3, Severity::Warning)
            .related(&route.origin.place, "The route")
            .fix(fix.map(|span| Fix::likely(format!("Pass it as `{}`", missing[0])).replace(span, missing[0])));
    }
}
