use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "middleware-bypass",
    severity: Severity::Warning,
    doc: "A route has middleware, but `wildcard()` reaches the same action without it. Middleware belongs to a route, \
          not to an action. Remove the wildcard, or guard the action with a filter. Wheels' own middleware that only \
          adds headers is left alone.",
    example: Example {
        within: "routes",
        wrong: r###".scope(path="staff", middleware="app.middleware.Auth").get(name="report", to="examples##run").end()"###,
        right: r###".scope(path="staff").get(name="report", to="examples##run").end()"###,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    // Older versions have no middleware.
    let Some(routes) = check.intended_routes().filter(|_| check.major >= 4) else { return };
    for route in routes.declared_in(&check.source.path) {
        let Some(bypass) = routes.bypass_of(route) else { continue };
        let (controller, action) = route.target();
        if check.action_presence(&check.snapshot.controller(&controller), &action) != Presence::Found {
            continue;
        }
        let skipped: Vec<_> = bypass.skipped.iter().map(|name| format!("`{}`", name.text)).collect();
        let message = format!(
            "{} {} runs `{controller}#{action}` without {}. Remove the wildcard, or guard the action with a filter.",
            bypass.method,
            bypass.url,
            skipped.join(" and ")
        );
        found.add(route.origin.place.span, message).related(&bypass.through.origin.place, "The route that takes it");
    }
}
