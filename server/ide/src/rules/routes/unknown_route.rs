use project::inflect::uncapitalize;

use super::links;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-route",
    doc: "A link, a form or a redirect names a route that does not exist, and throws `Wheels.RouteNotFound`.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#linkTo(route="postsNew", text="Write")#</cfoutput>"##,
        right: r##"<cfoutput>#linkTo(route="newPost", text="Write")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(routes) = check.sound_routes() else { return };
    for link in links::all(check) {
        let name = &*link.name;
        // The framework adds routes of its own, which the table leaves out.
        if routes.named(name).next().is_some() || name.to_lowercase().starts_with("wheels") {
            continue;
        }
        let names = || routes.all.iter().map(|route| route.name.as_str()).filter(|name| !name.is_empty());
        let in_namespace = || names().find(|known| known.ends_with(&project::inflect::capitalize(name)));
        let meant =
            names().find(|known| words(check, known) == words(check, name) && !known.eq_ignore_ascii_case(name));
        let meant = meant.or(nearest(name, names())).or_else(in_namespace);
        let finding = found.add(content_span(link.argument), format!("There is no route named `{name}`."));
        match meant.and_then(|meant| routes.named(meant).next()) {
            Some(route) => finding.suggest(name, meant).related(&route.origin.place, "The nearest route"),
            None => finding.offer(resource(check, name).map(|name| Intent::GenerateRoute { name })),
        };
    }
}

/// The words of a name in the singular and in any order, so that `postsNew` and `new_post_path` are like `newPost`.
fn words(check: &Check, name: &str) -> Vec<String> {
    let spaced = project::inflect::hyphenize(name);
    let words = spaced.split(['-', '_', '.']).filter(|word| !matches!(*word, "path" | "url" | "show" | "index"));
    let mut words: Vec<_> = words.map(|word| check.config.inflector.singularize(word)).collect();
    words.sort();
    words
}

/// The resource whose routes would have this name.
fn resource(check: &Check, name: &str) -> Option<String> {
    let member = |prefix| name.strip_prefix(prefix).filter(|rest: &&str| rest.starts_with(char::is_uppercase));
    let name = member("new").or(member("edit")).unwrap_or(name);
    project::is_identifier(name).then(|| check.config.inflector.pluralize(&uncapitalize(name)))
}
