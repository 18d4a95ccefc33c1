use project::Layout;
use semantic::Written;
use wheels::{Route, RouteMatch, Routes};

use crate::{
    built_ins::option,
    controllers::responses,
    page::VALUE,
    prelude::*,
    requests::{self, Sender, VERBS},
    words::count_word,
};

pub const RULE: Rule = Rule {
    name: "unrouted-url",
    severity: Severity::Warning,
    doc: "An address that is written out leads to no route or no action, or to a route for another verb. The rule \
          reads links, forms, htmx attributes, the requests of a view's scripts, and redirects. Addresses with a file \
          extension, and those under a folder of the web root or a rewrite rule, are left alone.",
    example: Example {
        within: "view",
        wrong: r#"<a href="/post">All posts</a>"#,
        right: r#"<a href="/posts">All posts</a>"#,
    },
    check,
    ..Rule::DEFAULT
};

/// The framework and the engines answer these themselves.
const SERVED_BY_OTHERS: &[&str] = &["wheels", "lucee", "CFIDE", "rest"];

const MOST_IN_A_FILE: usize = 10;

const REWRITE_FILES: [&str; 4] = ["urlrewrite.xml", "rewrite.config", ".htaccess", "web.config"];

fn check(check: &Check, found: &mut Findings) {
    for request in check.requests() {
        // The field `_method` gives a form another verb.
        let may_override = request.sender != Sender::Link
            && request.verb == Some("post")
            && count_word(&check.source.text()[request.element(check.page()).extent()], "_method") > 0;
        report(check, found, request.span(check.page()), &request.url, request.verb.filter(|_| !may_override));
    }
    if check.runs_in_controller() {
        in_calls(check, found);
    }
    // A page that was pasted from another site would drown every other finding.
    if found.all.len() > MOST_IN_A_FILE {
        let others = found.all.split_off(1).len();
        found.all[0].message += &format!(" {others} more addresses in this file lead nowhere.");
    }
}

fn in_calls(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["redirectTo", "linkTo"]) {
        let verb = call.is_named("redirectTo").then_some("get");
        if let Some(url) = call.named("url").or(call.named("href")) {
            report(check, found, content_span(url), &Written::of(url).text, verb);
        }
    }
    for redirect in check.built_in_tags(&["location"]) {
        if let Some(url) = option(redirect, "url").or_else(|| redirect.as_call()?.positional(0)) {
            report(check, found, content_span(url), &Written::of(url).text, Some("get"));
        }
    }
}

fn report(check: &Check, found: &mut Findings, span: Span, url: &str, verb: Option<&str>) {
    let Some(path) = requests::path_of(url).filter(|path| is_plain(path)) else { return };
    let sample = path.replace(VALUE, "1");
    let Some(routes) = check.sound_routes().filter(|routes| routes.can_decide(&sample)) else { return };
    let by_any_verb = || VERBS.iter().filter_map(|verb| routes.matching(verb, &sample));
    let is_taken = match verb {
        Some(verb) => routes.matching(verb, &sample).is_some_and(|it| has_action(check, &it)),
        None => by_any_verb().any(|it| has_action(check, &it)),
    };
    if is_taken || may_fit_otherwise(&routes, &path, verb) || is_served_by_others(check, &path) {
        return;
    }
    let shown = path.replace(VALUE, "…");
    let sent = verb.unwrap_or("get");
    if let Some(other) = by_any_verb().find(|it| has_action(check, it)) {
        let (sent, taken) = (sent.to_uppercase(), other.route.methods.to_uppercase());
        found
            .add(span, format!("This sends {sent}, but the route for `{shown}` takes only {taken}."))
            .related(&other.route.origin.place, "The route");
    } else if let Some(RouteMatch { controller, action, .. }) = routes.matching(sent, &sample) {
        let message = match check.snapshot.controller(&controller).path {
            Some(_) => format!("`{shown}` leads to `{controller}`, which has no action `{action}`."),
            None => format!("`{shown}` leads to the controller `{controller}`, which does not exist."),
        };
        found.add(span, message);
    } else {
        found.add(span, format!("No route matches `{shown}`, so the request ends in a 404."));
    }
}

/// Whether it starts with a known segment, and is neither a file nor a template for a script to fill.
fn is_plain(path: &str) -> bool {
    let first = path.split('/').nth(1).unwrap_or_default();
    let has_extension = path.rsplit('/').next().is_some_and(|last| last.contains('.'));
    !first.is_empty() && !first.contains(VALUE) && !has_extension && !path.contains(['{', '<', '%', '$', ' '])
}

/// A route that names its action is the concern of `missing-action`.
fn has_action(check: &Check, found: &RouteMatch) -> bool {
    if found.route.redirect.is_some() || !(found.route.controller.is_empty() || found.route.action.is_empty()) {
        return true;
    }
    let controller = check.snapshot.controller(&found.controller);
    check.may_have_action(&controller, &found.action)
        || responses::filter_always_responds(check, &controller, &found.action)
}

/// Whether the computed parts of the path could make it fit a route in a way that its sample does not.
fn may_fit_otherwise(routes: &Routes, path: &str, verb: Option<&str>) -> bool {
    let given: Vec<&str> = path[1..].trim_end_matches('/').split('/').collect();
    let fits = |route: &&Route| {
        let wanted: Vec<&str> = route.pattern[1..].split('/').collect();
        let is_as_long = wanted.len() == given.len() || (wanted.len() > given.len() && path.ends_with(VALUE));
        // The sample has settled a controller or an action that is written out.
        let is_alike = |(wanted, given): (&&str, &&str)| {
            given.contains(VALUE) || wanted.eq_ignore_ascii_case(given) || is_free_variable(wanted)
        };
        is_as_long && wanted.iter().zip(&given).all(is_alike) && verb.is_none_or(|verb| route.accepts(verb))
    };
    let has_computed_action = || {
        let position = given.iter().position(|segment| segment.contains(VALUE));
        let is_action = |route: &Route| {
            let mut wanted = route.pattern[1..].split('/');
            wanted.clone().count() == given.len()
                && wanted.position(|segment| segment.starts_with("[action]")) == position
        };
        routes.candidates(given[0]).into_iter().any(is_action)
    };
    path.contains(VALUE) && (routes.candidates(given[0]).iter().any(fits) || has_computed_action())
}

fn is_free_variable(segment: &str) -> bool {
    segment.contains('[') && !segment.contains("[controller]") && !segment.contains("[action]")
}

fn is_served_by_others(check: &Check, path: &str) -> bool {
    let first = path.split('/').nth(1).unwrap_or_default();
    let root = if check.snapshot.app().layout() == Layout::Nested { "public/" } else { "" };
    let is_rewritten = |file: String| {
        let rules = check.snapshot.source(&file);
        let is_apart = |letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, '-' | '_');
        // Only the lines with a pattern count, since the comments of these files are full of common words.
        let mut patterns = rules.iter().flat_map(|rules| rules.text().lines()).filter(|line| line.contains('^'));
        patterns.any(|line| line.split(is_apart).any(|word| word.eq_ignore_ascii_case(first)))
    };
    is_one_of(first, SERVED_BY_OTHERS)
        || check.snapshot.find(&format!("{root}{first}")).is_some()
        || REWRITE_FILES.iter().flat_map(|file| [format!("{root}{file}"), file.to_string()]).any(is_rewritten)
}
