use super::links;
use crate::{prelude::*, requests::VERBS};

pub const RULE: Rule = Rule {
    name: "wrong-route-method",
    doc: "A button, a form or a link sends a verb that no route takes at its URL. \
          Buttons and forms send POST unless `method` says otherwise, and links always send GET. \
          `wildcard()` takes only GET unless it is given `methods`.",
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
    to_actions(check, &routes, found);
    for link in links::all(check).filter(|link| link.shows_all_arguments()) {
        let call = link.call;
        let verb = call
            .named("method")
            .filter(|it| it.constant().is_some_and(|it| is_one_of(&it, &["post", "put", "patch", "delete"])));
        // Older apps often have a script that reads the attribute.
        if let Some(verb) = verb.filter(|_| call.is_named("linkTo") && check.major >= 4) {
            let message = "A link always sends GET, whatever its `method`. Use `buttonTo`.";
            let fix = Fix::likely("Change to `buttonTo`").replace(call.name_span(), "buttonTo");
            found.add(content_span(verb), message).lower_unless(false, Severity::Warning).fix(fix);
        }
        let is_form = is_one_of(call.name(), &["buttonTo", "startFormTag"]);
        let is_variable = |name: &str| routes.named(&link.name).any(|route| is_one_of(name, &route.variables()));
        // Scripts turn links with further attributes into other requests.
        let is_plain = |name: &str| is_one_of(name, &["route", "text"]) || is_variable(name);
        let is_plain_link = call.is_named("linkTo") && call.arguments().all(|it| it.name().is_some_and(is_plain));
        let is_scripted = call.arguments().filter_map(|it| it.name()).any(lets_script_choose_verb);
        let method = match call.named("method").map(Node::constant) {
            Some(Some(method)) if is_form => method.to_lowercase(),
            None if is_form && !check.changes_default(call.name(), "method") => "post".into(),
            None if is_plain_link => "get".into(),
            _ => continue,
        };
        if is_scripted || routes.named(&link.name).any(|route| route.accepts(&method)) {
            continue;
        }
        let Some(route) = routes.for_link(&link.name, Some(&method), |name| link.gives(name)) else { continue };
        let path = links::sample_path(route);
        if !routes.can_decide(&path) {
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

/// Whether the argument becomes an attribute by which htmx, Turbo or the page's own script sends another verb.
fn lets_script_choose_verb(argument: &str) -> bool {
    let name = argument.to_ascii_lowercase().replace(['-', '_'], "");
    // `buttonTo` gives the arguments that start with `input` to its button.
    let attribute = name.strip_prefix("input").unwrap_or(&name);
    let htmx_verb = attribute.strip_prefix("data").unwrap_or(attribute).strip_prefix("hx");
    htmx_verb.is_some_and(|verb| VERBS.contains(&verb))
        || matches!(attribute, "datamethod" | "dataturbomethod" | "dataremote" | "formmethod" | "onsubmit")
}

/// Wheels gives a form that names an action the address of that action's first route, or else that of the wildcard.
fn to_actions(check: &Check, routes: &wheels::Routes, found: &mut Findings) {
    let rewrites = !check.config.settings.text("URLRewriting").is_some_and(|it| it.eq_ignore_ascii_case("off"));
    for link in
        links::to_actions(check).filter(|link| rewrites && is_one_of(link.call.name(), &["buttonTo", "startFormTag"]))
    {
        let method = match link.call.named("method") {
            Some(method) => method.constant().map(|it| it.to_lowercase()),
            None => (!check.changes_default(link.call.name(), "method")).then(|| "post".into()),
        };
        let own: Vec<_> = routes.to_action(&link.controller, &link.action).filter(|it| !it.name.is_empty()).collect();
        let Some(method) = method.filter(|method| !own.iter().any(|route| route.accepts(method))) else { continue };
        let path = match own.first() {
            Some(route) => links::sample_path(route).replace(".1", ""),
            None if link.call.named("key").is_some() => format!("{}/1", link.path),
            None => link.path.clone(),
        };
        let by_get = || routes.matching("get", &path).map(|it| it.route).filter(|it| it.origin.call == "wildcard");
        let Some(route) = own.first().copied().or_else(by_get) else { continue };
        let is_constrained = own.iter().any(|route| {
            route.constraints.iter().any(|(name, _)| name != "format" && route.variables().contains(&name.as_str()))
        });
        if routes.can_decide(&path) && !is_constrained && routes.matching(&method, &path).is_none() {
            let (sent, taken) = (method.to_uppercase(), route.methods.to_uppercase());
            found
                .add(link.span, format!("This sends {sent}, but the route to `{}` takes only {taken}.", link.action))
                .lower_unless(false, Severity::Warning)
                .related(&route.origin.place, "The route");
        }
    }
}
