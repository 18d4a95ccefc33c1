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
            None => finding.offer(generator(check, &link)),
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

/// What makes a route of this name: a resource where the name and the link look like one's, or else a single route.
fn generator(check: &Check, link: &links::Link) -> Option<Intent> {
    let name = &*link.name;
    if !project::is_identifier(name) {
        return None;
    }
    let page = existing_page(check, name);
    if let Some(name) = resource(check, link).filter(|_| page.is_none()) {
        return Some(Intent::GenerateRoute { name });
    }
    let own = check.kind.controller().filter(|own| !own.is_empty());
    let controller = page.unwrap_or_else(|| own.unwrap_or("main").into());
    let sends_form = link.call.is_named("startFormTag") || link.call.is_named("buttonTo");
    let given = link.call.named("method").and_then(Node::constant).unwrap_or_default();
    let method = ["get", "post", "put", "patch", "delete"].into_iter().find(|known| given.eq_ignore_ascii_case(known));
    let method = method.unwrap_or(if sends_form { "post" } else { "get" });
    Some(Intent::GenerateNamedRoute { name: name.into(), to: format!("{}#{name}", uncapitalize(&controller)), method })
}

/// A controller with an action or a view of this name, the file's own before any other.
fn existing_page(check: &Check, name: &str) -> Option<String> {
    let snapshot = check.snapshot;
    let has_it = |it: &&str| snapshot.controller(it).action(name).is_some() || snapshot.view(it, name).is_some();
    let own = check.kind.controller().filter(has_it).map(String::from);
    own.or_else(|| snapshot.derive_stable("", Pages::of_app).0.get(&name.to_lowercase()).cloned())
}

/// The first controller that has each action or view, by its name in lower case. An edit seldom changes it.
#[derive(PartialEq)]
struct Pages(HashMap<String, String>);

impl Pages {
    fn of_app(snapshot: &Snapshot, _: &str) -> Self {
        let names = snapshot.controller_names();
        let each = names.iter().rev().map(|name| snapshot.derive_stable(name, Self::of_controller));
        Self(each.flat_map(|pages| pages.0.clone()).collect())
    }

    fn of_controller(snapshot: &Snapshot, name: &str) -> Self {
        let controller = snapshot.controller(name);
        let actions = controller.actions().map(|action| action.name().to_lowercase());
        let views = snapshot.templates_of(name).into_iter().filter_map(|path| match snapshot.kind_of(&path) {
            FileKind::View { action, .. } => Some(action.to_lowercase()),
            _ => None,
        });
        Self(actions.chain(views).map(|page| (page, name.into())).collect())
    }
}

/// The resource whose routes would have the link's name.
fn resource(check: &Check, link: &links::Link) -> Option<String> {
    let (name, inflector) = (&*link.name, &check.config.inflector);
    let member = |prefix| name.strip_prefix(prefix).filter(|rest: &&str| rest.starts_with(char::is_uppercase));
    let member = member("new").or(member("edit"));
    let subject = uncapitalize(member.unwrap_or(name));
    let (singular, plural) = (inflector.singularize(&subject), inflector.pluralize(&subject));
    let is_collection = member.is_none() && subject == plural && subject != singular;
    let is_member = subject == singular && (member.is_some() || link.call.named("key").is_some());
    // A resource that is there already would not gain the name by being declared again.
    let is_new = check.snapshot.routes().named(&plural).next().is_none();
    (is_new && (is_collection || is_member)).then_some(plural)
}
