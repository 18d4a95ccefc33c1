use wheels::RouteProblemKind;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unbalanced-route-block",
    doc: "A block of routes has no `end()`, or an `end()` has no block. An open block takes in the routes after it, \
          which changes their names and URLs. Before Wheels 4.0.4, `callback` does not close a scope.",
    example: Example {
        within: "routes",
        wrong: ".namespace(\"admin\")\n\t.get(name=\"old\", redirect=\"/\")",
        right: ".namespace(\"admin\")\n\t.get(name=\"old\", redirect=\"/\")\n.end()",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let routes = check.snapshot.routes();
    let has_ignored_callback = routes.problems.iter().any(|problem| problem.kind == RouteProblemKind::IgnoredCallback);
    for problem in routes.problems.iter().filter(|problem| check.owns(&problem.place)) {
        let span = problem.place.span;
        let call = check.call_at(span);
        let name = call.map_or("", |call| call.name());
        match problem.kind {
            // Then it is the cause, and this is its effect.
            RouteProblemKind::Unclosed if has_ignored_callback => {}
            RouteProblemKind::Unclosed if name.eq_ignore_ascii_case("mapper") => {
                found.add(span, "This `mapper()` has no `end()`.").lower_unless(false, Severity::Warning);
            }
            RouteProblemKind::Unclosed => {
                found.add(span, format!("This `{name}` block has no `end()`, so later routes are nested inside it."));
            }
            RouteProblemKind::ExtraEnd => {
                let from = call.and_then(Call::receiver).map(|receiver| receiver.span().end);
                let extra = from.zip(call).map(|(start, call)| Span { start, ..call.span() });
                found
                    .add(span, "There is no block left for this `end()` to close, so the app does not start.")
                    .fix(extra.map(|extra| Fix::likely("Remove this `end()`").replace(extra, "")));
            }
            RouteProblemKind::IgnoredCallback => {
                let message = format!("This version of Wheels ignores `callback` on `{name}`. Use `end()` instead.");
                found.add(span, message);
            }
            RouteProblemKind::UnknownAction(_) | RouteProblemKind::Invalid(_) => {}
        }
    }
}
