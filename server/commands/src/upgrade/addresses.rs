//! Sample requests for every route, to see whether each reaches the same action after an upgrade.

use std::collections::HashSet;

use project::inflect::hyphenize;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Route, Routes, Snapshot};

/// Tried in turn for all of a route's variables, until its constraints are met.
const VALUES: [&str; 7] = ["1", "a", "a-b", "2020", "01", "en", "2020-01-01"];
/// What a route that takes any verb is tried with.
const USUAL_METHODS: &str = "get,post";

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Address {
    pub method: String,
    pub url: String,
    /// `Posts#show`, with the variables of the route.
    pub before: String,
    /// That of the route which took it.
    pub pattern: String,
}

/// What was reached before, and is known.
#[derive(Clone, Serialize, Deserialize)]
pub struct Addresses {
    pub all: Vec<Address>,
    /// False when the source does not settle all routes.
    pub complete: bool,
}

pub fn of(snapshot: &Snapshot) -> Addresses {
    let routes = snapshot.routes();
    let actions = actions(snapshot);
    let (mut all, mut seen, mut complete) = (Vec::new(), HashSet::new(), routes.complete);
    for route in &routes.all {
        let methods = if route.methods.is_empty() { USUAL_METHODS } else { &route.methods };
        let patterns = with_actions(route, &actions);
        for (method, pattern) in methods.split(',').flat_map(|method| patterns.iter().map(move |it| (method, it))) {
            let urls = urls(&routes, route, method, pattern);
            complete &= !urls.is_empty();
            for url in urls.into_iter().filter(|url| seen.insert((method.to_lowercase(), url.clone()))) {
                let taker = routes.matching(method, &url).map(|found| found.route.pattern.clone());
                if let Some((before, pattern)) = outcome(&routes, method, &url).zip(taker) {
                    all.push(Address { method: method.to_uppercase(), url, before, pattern });
                }
            }
        }
    }
    Addresses { all, complete }
}

/// Where the request leads, in words that can be compared.
pub fn outcome(routes: &Routes, method: &str, url: &str) -> Option<String> {
    let found = routes.matching(method, url)?;
    let mut params: Vec<_> = found.params.iter().map(|(name, value)| format!(" {name}={value}")).collect();
    params.sort();
    let target = found.route.redirect.clone().unwrap_or_else(|| format!("{}#{}", found.controller, found.action));
    Some(target + &params.concat())
}

/// Whether the action is the same, and gets all that it got. Wheels 1 dropped what followed a route's pattern.
pub fn keeps(before: &str, after: &str) -> bool {
    let has = |part: &str| after.split(' ').any(|other| other.eq_ignore_ascii_case(part));
    before.split(' ').all(has)
}

/// Each controller with its actions, as a URL spells them. A view alone makes an action too.
fn actions(snapshot: &Snapshot) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for name in snapshot.controller_names() {
        let controller = snapshot.controller(&name);
        let functions = controller.actions().map(|action| action.name().to_owned());
        let views = snapshot.templates_of(&name).into_iter().filter_map(|path| match snapshot.kind_of(&path) {
            wheels::FileKind::View { action, .. } => Some(action),
            _ => None,
        });
        let own = functions.chain(views).filter(|action| !syntax::is_one_of(action, &["init", "config"]));
        all.extend(own.map(|action| (hyphenize(&name), hyphenize(&action))));
    }
    all
}

/// The pattern, once for each action that it can name.
fn with_actions(route: &Route, actions: &[(String, String)]) -> Vec<String> {
    let (takes_controller, takes_action) = (route.pattern.contains("[controller]"), route.pattern.contains("[action]"));
    if !takes_controller && !takes_action {
        return vec![route.pattern.clone()];
    }
    let is_its = |own: &str, name: &str| hyphenize(own).eq_ignore_ascii_case(name);
    let reachable = actions.iter().filter(|(controller, action)| {
        (takes_controller || is_its(&route.controller, controller)) && (takes_action || is_its(&route.action, action))
    });
    reachable
        .map(|(controller, action)| route.pattern.replace("[controller]", controller).replace("[action]", action))
        .collect()
}

/// One that the route takes if there is such a one, else one that a route before it takes.
fn urls(routes: &Routes, route: &Route, method: &str, pattern: &str) -> Vec<String> {
    let filled = |value: &str| {
        let fill = |url: String, name| url.replace(&format!("[{name}]"), if name == "format" { "json" } else { value });
        route.variables().into_iter().fold(pattern.replace('*', "any/path"), fill)
    };
    let taker = |url: &String| routes.matching(method, url).map(|found| found.route);
    let candidates = VALUES.map(filled);
    let own = candidates.iter().find(|url| taker(url).is_some_and(|taker| std::ptr::eq(taker, route)));
    let usual = own.or_else(|| candidates.iter().find(|url| taker(url).is_some()));
    // Only Wheels 1 lets every variable hold a dot.
    let dotted = (route.takes_longer_paths && !pattern.contains('.')).then(|| filled("a.b"));
    usual.cloned().into_iter().chain(dotted).collect()
}
