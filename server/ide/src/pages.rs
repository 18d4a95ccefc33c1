//! The paths at which a browser reaches an app's actions.

use project::inflect::hyphenize;
use syntax::Span;
use wheels::{FileKind, Route, Snapshot, Source};

use crate::{describe, symbol::is_action};

/// Stands for a key, since a table's first row is the likeliest to be there.
const FIRST_KEY: &str = "1";

/// One path for each action that answers a GET.
pub fn of_actions(snapshot: &Snapshot, source: &Source) -> Vec<(Span, String)> {
    let FileKind::Controller(name) = snapshot.kind_of(&source.path) else { return Vec::new() };
    let routes = snapshot.routes();
    let page = |action: &str| {
        let declared = describe::without_format_twins(routes.to_action(&name, action));
        if !declared.is_empty() {
            return declared.into_iter().find_map(path_of);
        }
        let path = format!("/{}/{}", hyphenize(&name), hyphenize(action));
        let is_reached = routes.matching("get", &path).is_some_and(|found| found.route.action.is_empty());
        is_reached.then_some(path)
    };
    let actions = source.functions().filter(|own| is_action(snapshot, &name, own.name()));
    actions.filter_map(|action| Some((action.name_span(), page(action.name())?))).collect()
}

/// `None` for a route that takes no GET, or that has a variable which is no key.
pub fn path_of(route: &Route) -> Option<String> {
    let takes_get = route.methods.is_empty() || route.methods.to_lowercase().contains("get");
    let mut path = route.pattern.replace(".[format]", "");
    for variable in route.variables() {
        if variable.eq_ignore_ascii_case("id") || variable.to_lowercase().ends_with("key") {
            path = path.replace(&format!("[{variable}]"), FIRST_KEY);
        }
    }
    (takes_get && !path.contains(['[', '*'])).then_some(path)
}
