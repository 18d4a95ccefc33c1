use super::links;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "wrong-route-method",
    doc: "A button, a form or a link sends a verb that no route takes at its URL. \
          Buttons and forms send POST unless `method` says otherwise, and links send GET.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#buttonTo(route="post", key=post.id, text="Delete")#</cfoutput>"##,
        right: r##"<cfoutput>#buttonTo(route="post", key=post.id, text="Delete", method="delete")#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(routes) = check.sound_routes() else { return };
    for link in links::all(check).filter(|link| link.shows_all_arguments()) {
        let call = link.call;
        let is_form = is_one_of(call.name(), "buttonTo startFormTag");
        // Scripts turn links with further attributes into other requests.
        let is_plain = |name: &str| is_one_of(name, "route text") || name.to_lowercase().ends_with("key");
        let is_plain_link = call.is_named("linkTo") && call.arguments().all(|it| it.name().is_some_and(is_plain));
        let is_scripted = call.arguments().filter_map(|it| it.name()).any(|name| {
            ["hx", "data", "onsubmit"].iter().any(|prefix| name.to_lowercase().starts_with(prefix))
                && name.to_lowercase().contains(['m', 'x'])
                && !name.to_lowercase().contains("confirm")
        });
        let method = match call.named("method").map(Node::constant) {
            Some(Some(method)) if is_form => method.to_lowercase(),
            None if is_form && !check.changes_default(call.name(), "method") => "post".into(),
            None if is_plain_link => "get".into(),
            _ => continue,
        };
        let Some(route) = routes.for_link(&link.name, Some(&method), |name| link.gives(name)) else { continue };
        let path =
            (route.variables().iter()).fold(route.pattern.clone(), |path, it| path.replace(&format!("[{it}]"), "1"));
        if is_scripted || routes.named(&link.name).any(|route| route.accepts(&method)) || !routes.can_decide(&path) {
            continue;
        }
        // A wildcard makes an action of the key, which is no more what was meant.
        let is_meant = |origin: &str| origin != "wildcard" || route.variables().is_empty();
        let same_pattern = routes.all.iter().any(|other| other.pattern == route.pattern && other.accepts(&method));
        if same_pattern || routes.matching(&method, &path).is_some_and(|other| is_meant(&other.route.origin.call)) {
            continue;
        }
        let mut verbs: Vec<_> = routes.named(&link.name).map(|route| route.methods.to_uppercase()).collect();
        verbs.dedup();
        let way_out = if is_form { "Pass one of those as `method`." } else { "Use `buttonTo` with `method`." };
        let message = format!(
            "This sends {}, but the route `{}` takes only {}. {way_out}",
            method.to_uppercase(),
            route.name,
            verbs.join(", ")
        );
        let likely = if call.is_named("buttonTo") { ["DELETE", "PATCH", "PUT"] } else { ["PATCH", "PUT", "DELETE"] };
        let meant = likely.into_iter().find(|verb| verbs.iter().any(|own| own == verb)).map(str::to_lowercase);
        let last = call.arguments().last().filter(|_| is_form && call.named("method").is_none());
        let fix = meant.zip(last).map(|(verb, last)| {
            Fix::likely(format!("Add `method=\"{verb}\"`")).insert(last.span().end, format!(", method=\"{verb}\""))
        });
        found
            .add(content_span(link.argument), message)
            .lower_unless(is_form && route.constraints.is_empty(), Severity::Warning)
            .related(&route.origin.place, "The route")
            .fix(fix);
    }
}
