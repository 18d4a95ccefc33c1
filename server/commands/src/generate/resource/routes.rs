//! Gives a controller its REST routes, and checks that requests will reach it.

use codegen::{conventions::Conventions, names::ComponentName, routes_file};
use project::{App, inflect::hyphenize, plan::Plan};
use wheels::{Route, Routes};

use super::naming::lower_camel;
use crate::{Code, Error, Result};

pub const PAGE_ACTIONS: &[&str] = &["index", "new", "create", "show", "edit", "update", "delete"];
pub const API_ACTIONS: &[&str] = &["index", "create", "show", "update", "delete"];
const REWRITE_FILES: &[&str] = &["rewrite.config", "public/urlrewrite.xml", "urlrewrite.xml"];

/// Adds the routes that `actions` lack.
pub fn plan(
    plan: &mut Plan,
    controller: &ComponentName,
    model: &str,
    actions: &[&str],
    conventions: &Conventions,
) -> Result<()> {
    let routes = conventions.snapshot.routes();
    let missing: Vec<_> =
        actions.iter().copied().filter(|action| find(&routes, controller, action).is_none()).collect();
    if let Some(route) = find(&routes, controller, "index").filter(|_| missing.is_empty()) {
        plan.skip(&route.origin.place.path, format!("already has the resource {}", route.pattern));
        return Ok(());
    }

    let name = lower_camel(&controller.name);
    let mut options = String::new();
    // Route names come from the singular, which Wheels cannot find for every plural.
    if !conventions.config.inflector.singularize(&name).eq_ignore_ascii_case(model) {
        options += &format!(", singular=\"{}\"", lower_camel(model));
    }
    let address = hyphenize(&name);
    if let Some(rules) = static_folder_rules(conventions.app(), &address).filter(|_| controller.folders.is_empty()) {
        let own = Some(hyphenize(model)).filter(|singular| *singular != address).unwrap_or(format!("all-{address}"));
        plan.note(format!("{rules} keeps /{address} for static files, so these pages are at /{own}."));
        options += &format!(", path=\"{own}\"");
    }
    if missing == API_ACTIONS {
        options += ", except=\"new,edit\"";
    } else if missing != PAGE_ACTIONS {
        options += &format!(", only=\"{}\"", missing.join(","));
    }
    let key = if options.is_empty() { "" } else { "name=" };
    let call = format!("resources({key}\"{name}\"{options})");
    routes_file::plan_call(plan, &controller.folders, call, conventions.app())
}

/// The file of rewrite rules, if it lists `folder` among the addresses that never reach Wheels, as in `^/(css|images)`.
fn static_folder_rules(app: &App, folder: &str) -> Option<String> {
    let lists_it = |path: &String| {
        let Ok(rules) = app.read(path) else { return false };
        let mut lists = rules.text().split("^/(").skip(1).filter_map(|rest| rest.split(')').next());
        lists.any(|list| list.split('|').any(|listed| listed == folder))
    };
    REWRITE_FILES.iter().filter_map(|path| app.find(path)).find(lists_it)
}

/// The route to `action` that needs nothing but a key.
pub fn find<'a>(routes: &'a Routes, controller: &ComponentName, action: &str) -> Option<&'a Route> {
    let is_plain =
        |route: &&Route| route.origin.call == "resources" && route.variables().iter().all(|name| *name == "key");
    routes.to_action(&controller.dotted(), action).find(is_plain)
}

/// Refuses a table in which another route has the address or the name of one of these actions.
pub fn check(routes: &Routes, controller: &ComponentName, actions: &[&str]) -> Result<()> {
    for action in actions {
        let conflict = |problem: String, hint: &str| {
            Error::new(Code::Conflict, format!("{}#{action} {problem}.", controller.dotted()), hint)
        };
        let Some(route) = find(routes, controller, action) else {
            return Err(conflict("would have no route".into(), "Run `wheels-lsp routes`, and fix what it reports."));
        };
        let (address, method) = (route.pattern.replace("[key]", "1"), route.methods.split(',').next());
        let first = routes.matching(method.unwrap_or_default(), &address).map(|found| found.route);
        let by_address = first.filter(|first| first.certain && !first.targets(&route.controller, action));
        let by_name = routes.named(&route.name).find(|other| !other.controller.eq_ignore_ascii_case(&route.controller));
        let clashes = [(by_address, format!("address {address}")), (by_name, format!("route name {}", route.name))];
        if let Some((other, what)) = clashes.into_iter().find_map(|(other, what)| Some((other?, what))) {
            let problem =
                format!("would lose its {what} to the {}() in {}", other.origin.call, other.origin.place.path);
            return Err(conflict(problem, "Change or remove that route, or generate into a namespace."));
        }
    }
    Ok(())
}
