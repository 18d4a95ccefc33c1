use std::collections::HashMap;

use project::inflect::uncapitalize;
use wheels::{Config, Snapshot};

use super::links;
use crate::{prelude::*, spelling::differ_in_number};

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

/// The routes of the framework's own pages in Wheels 2 to 4, which the table leaves out.
#[rustfmt::skip]
const OF_WHEELS: &[&str] = &[
    "testbox", "wheels", "wheelsAiDocs", "wheelsApiDocs", "wheelsAssets", "wheelsBuild", "wheelsCli", "wheelsCliPost",
    "wheelsCliTests", "wheelsConsoleEval", "wheelsDocs", "wheelsGuideImage", "wheelsGuides", "wheelsGuidesWildCard",
    "wheelsInfo", "wheelsLegacy", "wheelsMcp", "wheelsMcpPost", "wheelsMigrator", "wheelsMigratorCommand",
    "wheelsMigratorSQL", "wheelsMigratorTemplates", "wheelsMigratorTemplatesCreate", "wheelsPackageEntry",
    "wheelsPackageList", "wheelsPackages", "wheelsPluginEntry", "wheelsPluginPost", "wheelsPlugins", "wheelsRoutes",
    "wheelsRouteTester", "wheelsRunner", "wheelsTestbox", "wheelsTests", "wheelsWheelsPackages",
];

fn check(check: &Check, found: &mut Findings) {
    for link in links::all(check) {
        let (name, routes) = (&*link.name, check.snapshot.routes());
        if routes.named(name).next().is_some() || is_one_of(name, OF_WHEELS) {
            continue;
        }
        let is_hidden = check.intended_routes().is_none() || routes.gaps.iter().any(|gap| gap.may_hold(name));
        let known = Dictionary::of_routes(check.snapshot);
        // A plural is how a resource names its routes, and a broken block may have taken one of the two away.
        if is_hidden && known.near_miss(name).is_none_or(|meant| differ_in_number(name, meant)) {
            continue;
        }
        let aliases = check.snapshot.derive("", Aliases::of);
        let meant = aliases.by_words.get(&words(&check.config, name)).map(String::as_str);
        let in_namespace = aliases.by_ending.get(&project::inflect::capitalize(name)).map(String::as_str);
        let meant = meant.or_else(|| known.nearest(name)).or(in_namespace);
        let finding = found.add(content_span(link.argument), format!("There is no route named `{name}`."));
        finding.lower_unless(routes.complete && !is_hidden, Severity::Warning);
        match meant.and_then(|meant| routes.named(meant).next()) {
            Some(route) => finding.suggest(name, meant).related(&route.origin.place, "The nearest route"),
            None => finding.offer(resource(check, name).map(|name| Intent::GenerateRoute { name })),
        };
    }
}

/// The first route name for each of the other ways to write one.
#[derive(Default)]
struct Aliases {
    by_words: HashMap<Vec<String>, String>,
    /// `adminUsers` is under `Users`.
    by_ending: HashMap<String, String>,
}

impl Aliases {
    fn of(snapshot: &Snapshot) -> Self {
        let (config, mut aliases) = (snapshot.config(), Self::default());
        for name in snapshot.routes().names() {
            aliases.by_words.entry(words(&config, name)).or_insert_with(|| name.into());
            for (start, _) in name.match_indices(char::is_uppercase) {
                aliases.by_ending.entry(name[start..].into()).or_insert_with(|| name.into());
            }
        }
        aliases
    }
}

/// The words of a name in the singular and in any order, so that `postsNew` and `new_post_path` are like `newPost`.
fn words(config: &Config, name: &str) -> Vec<String> {
    let spaced = project::inflect::hyphenize(name);
    let words = spaced.split(['-', '_', '.']).filter(|word| !matches!(*word, "path" | "url" | "show" | "index"));
    let mut words: Vec<_> = words.map(|word| config.inflector.singularize(word)).collect();
    words.sort();
    words
}

/// The resource whose routes would have this name.
fn resource(check: &Check, name: &str) -> Option<String> {
    let member = |prefix| name.strip_prefix(prefix).filter(|rest: &&str| rest.starts_with(char::is_uppercase));
    let name = member("new").or(member("edit")).unwrap_or(name);
    project::is_identifier(name).then(|| check.config.inflector.pluralize(&uncapitalize(name)))
}
