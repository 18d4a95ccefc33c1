use wheels::{Resolved, RouteProblemKind};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "invalid-route",
    doc: "The mapper refuses or misreads this declaration. Examples are an action in `only` that no resource has, \
          `member()` outside a resource, and a closure in the place of `nested`.",
    example: Example {
        within: "routes",
        wrong: r#".resources(name="articles", controller="posts", only="index,shw")"#,
        right: r#".resources(name="articles", controller="posts", only="index,show")"#,
    },
    check,
    ..Rule::DEFAULT
};

const ACTIONS: [&str; 7] = ["index", "new", "create", "show", "edit", "update", "delete"];

fn check(check: &Check, found: &mut Findings) {
    for problem in check.snapshot.routes().problems.iter().filter(|problem| check.owns(&problem.place)) {
        match &problem.kind {
            RouteProblemKind::UnknownAction(action) => {
                let meant =
                    if action.eq_ignore_ascii_case("destroy") { Some("delete") } else { nearest(action, ACTIONS) };
                found.add(problem.place.span, format!("A resource has no action `{action}`.")).suggest(action, meant);
            }
            RouteProblemKind::Invalid(reason) => {
                _ = found.add(problem.place.span, format!("Wheels throws here: {reason}."))
            }
            _ => {}
        }
    }
    for template in check.source.includes().filter(|it| check.kind == FileKind::Routes && !it.is_conditional()) {
        let included = template.constant().map(|name| check.snapshot.resolve_path(&check.source.path, &name));
        if included == Some(Resolved::File(check.source.path.to_string())) {
            found.add(content_span(template), "This file includes itself, which never ends.");
        }
    }
    let is_single = |call: &Call| {
        check.kind == FileKind::Routes && is_one_of(call.name(), &["get", "post", "put", "patch", "delete"])
    };
    for target in check.source.calls().filter(is_single).filter_map(|call| call.positional(1)) {
        if target.constant().is_some_and(|text| text.contains('#')) {
            let message = "The second argument is the pattern, not the action. Pass `name`, `pattern` and `to`.";
            found.add(content_span(target), message);
        }
    }
    let is_resource =
        |call: &Call| check.kind == FileKind::Routes && is_one_of(call.name(), &["resource", "resources"]);
    for call in check.source.calls().filter(is_resource) {
        let Some((name, closure)) = call.positional(0).zip(call.positional(1)) else { continue };
        if closure.kind() == Kind::Closure {
            let fix = Fix::likely("Pass it as `callback`")
                .insert(name.span().start, "name=")
                .insert(closure.span().start, "callback=");
            let message = "The second argument is `nested`, so this closure never runs. Pass `name` and `callback`.";
            found
                .add(call.name_span(), message)
                .fix((check.major >= 4 && call.arguments().count() == 2).then_some(fix));
        }
    }
}
