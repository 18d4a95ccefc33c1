use wheels::{Route, RouteMatch, Routes};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "shadowed-route",
    severity: Severity::Warning,
    doc: "An earlier route, often `wildcard()`, takes the requests that this one is meant for. \
          From Wheels 4, a pattern without variables wins wherever it stands.",
    example: Example {
        within: "routes",
        wrong: ".wildcard()\n.get(name=\"read\", pattern=\"read/[key]\", to=\"posts##show\")",
        right: ".get(name=\"read\", pattern=\"read/[key]\", to=\"posts##show\")\n.wildcard()",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(routes) = check.sound_routes() else { return };
    for route in routes.declared_in(&check.source.path) {
        if route.origin.call == "wildcard" || route.pattern.contains("[format]") {
            continue;
        }
        // A number and a word must both go astray, or the earlier route only takes its share.
        let Some(((path, winner), _)) = taken(&routes, route, "1").zip(taken(&routes, route, "zq")) else { continue };
        // New apps come with a bare `root()`, which often stays behind the app's own.
        let is_leftover = route.origin.call == "root" && route.origin.to.is_none() && route.origin.controller.is_none();
        if is_leftover {
            let finding =
                found.add(route.origin.place.span, "An earlier route takes this address, so this one is unused.");
            finding.lower_unless(false, Severity::Hint).related(&winner.route.origin.place, "The earlier route");
            continue;
        }
        let message = format!(
            "`{path}` never reaches this route: `{}` comes first and sends it to `{}#{}`. Declare this one before it.",
            winner.route.pattern, winner.controller, winner.action
        );
        found.add(route.origin.place.span, message).related(&winner.route.origin.place, "The earlier route");
    }
}

/// A path that is meant for the route, and the other route that takes it elsewhere.
fn taken<'a>(routes: &'a Routes, route: &Route, value: &str) -> Option<(String, RouteMatch<'a>)> {
    let variables = route.variables();
    let is_constrained = route.constraints.iter().any(|(name, _)| variables.contains(&name.as_str()));
    if is_constrained || route.controller.is_empty() || route.action.is_empty() {
        return None;
    }
    let path = variables.iter().fold(route.pattern.clone(), |path, name| path.replace(&format!("[{name}]"), value));
    let method = route.methods.split(',').next().filter(|method| !method.is_empty()).unwrap_or("get");
    // Compiling a pattern costs more than all the rest, and most routes have no rival.
    let is_rival = |it: &Route| std::ptr::from_ref(it) < std::ptr::from_ref(route) && it.origin != route.origin;
    routes.candidates(&path[1..]).into_iter().find(|it| is_rival(it))?;
    let winner = routes.can_decide(&path).then(|| routes.matching(method, &path))??;
    let is_astray = is_rival(winner.route) && !route.targets(&winner.controller, &winner.action);
    is_astray.then_some((path, winner))
}
