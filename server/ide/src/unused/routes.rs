//! Routes that nothing links to, and what routes reach.

use semantic::{Analysis, Mention, Target};
use wheels::{FileKind, Route, Snapshot, Source};

use super::{
    index::{self, Sort, Way},
    search::{by_computed_name, by_name},
    standing::{Standing, Unused, UnusedKind},
};
use crate::{Symbol, references::is_argument};

/// One for each call of the mapper none of whose routes is linked to.
pub fn unused(snapshot: &Snapshot, source: &Source) -> Vec<Unused> {
    let routes = snapshot.routes();
    let unused = |call: syntax::Call| {
        let made: Vec<_> = routes.declared_at(&source.path, call.name_span().start).collect();
        // These are there for addresses that come from outside.
        let is_entrance = |route: &&Route| {
            ["root", "health"].contains(&&*route.origin.call)
                || route.redirect.is_some()
                || is_open(route)
                || route.pattern == "/"
        };
        let first = made.iter().min_by_key(|route| route.name.is_empty()).filter(|_| !made.iter().any(is_entrance))?;
        let standing = made.iter().fold(Standing::Unused, |so_far, route| so_far.or(|| standing(snapshot, route)));
        let name = if first.name.is_empty() { &first.pattern } else { &first.name };
        standing.of(
            UnusedKind::Route,
            name.clone(),
            first.origin.name.as_ref().filter(|it| it.path == source.path).unwrap_or(&first.origin.place).clone(),
        )
    };
    let mut found: Vec<_> = source.calls().filter_map(unused).collect();
    found.sort_by(|one, other| one.place.cmp(&other.place));
    found
}

fn is_open(route: &Route) -> bool {
    let takes = |name: &str| route.variables().iter().any(|own| own.eq_ignore_ascii_case(name));
    route.controller.is_empty() || route.action.is_empty() || takes("controller") || takes("action")
}

fn standing(snapshot: &Snapshot, route: &Route) -> Standing {
    let (name, (controller, action)) = (&route.name, route.target());
    let by_route_name = || match name.is_empty() {
        true => Standing::Unused,
        false => by_name(snapshot, &Symbol::route(snapshot, name), name, &route.origin.place.path, |_, _| true)
            .or(|| by_computed_name(snapshot, Sort::Route, name, |_, _| true)),
    };
    let serves_data = || {
        let owner = snapshot.controller(&controller);
        let renders_data = |call: syntax::Call| call.is_named("renderWith") || call.is_named("renderText");
        !owner.formats.is_empty()
            || owner.path.iter().filter_map(|path| snapshot.source(path)).any(|it| it.calls().any(renders_data))
    };
    by_route_name()
        .or(|| by_url(snapshot, route))
        .or(|| Standing::used_if(is_linked(snapshot, &controller, &action)))
        .or(|| {
            Standing::unsure(serves_data().then_some("Its controller answers with data, which a program may ask for."))
        })
}

/// By the fixed start of its pattern, written in a string or in a page.
fn by_url(snapshot: &Snapshot, route: &Route) -> Standing {
    let start = route.pattern.split('[').next().unwrap_or_default().trim_end_matches('.').to_ascii_lowercase();
    let Some(word) = start.split(['/', '.']).rfind(|word| !word.is_empty()) else {
        return Standing::Unsure("Its pattern starts with a variable, so any written URL may lead to it.".into());
    };
    let has_url = |source: std::sync::Arc<Source>| {
        let text = source.text().to_ascii_lowercase();
        text.match_indices(&start).any(|(at, _)| {
            let goes_on =
                text[at + start.len()..].starts_with(|next: char| next.is_alphanumeric() || "_-".contains(next));
            let span = syntax::Span::new(at, at + start.len());
            (start.ends_with('/') || !goes_on) && !source.comments().iter().any(|comment| comment.contains(span))
        })
    };
    let paths = index::files_with(snapshot, word, &[Way::Quoted, Way::InUrl]);
    let paths = paths.iter().filter(|path| snapshot.kind_of(path) != FileKind::Routes);
    Standing::used_if(paths.filter_map(|path| snapshot.source(path)).any(has_url))
}

/// Whether a link, a form or a redirect names the action.
fn is_linked(snapshot: &Snapshot, controller: &str, action: &str) -> bool {
    let is_link = |analysis: &Analysis, mention: &Mention| {
        let is_in_url = is_argument(mention, "action") || is_argument(mention, "params");
        analysis.kind != FileKind::Routes && matches!(mention.target, Target::Action { .. }) && is_in_url
    };
    by_name(snapshot, &Symbol::action(snapshot, controller, action), action, "", is_link) == Standing::Used
}

/// Whether a request can run this action.
pub fn reach(snapshot: &Snapshot, controller: &str, action: &str) -> Standing {
    let routes = snapshot.routes();
    if routes.to_action(controller, action).next().is_some() {
        return Standing::Used;
    }
    let takes_it = |route: &&Route| {
        let takes = |name: &str| route.variables().iter().any(|own| own.eq_ignore_ascii_case(name));
        let (own_controller, own_action) = route.target();
        route.redirect.is_none()
            && is_open(route)
            && (own_controller.is_empty()
                || own_controller.ends_with('.')
                || takes("controller")
                || own_controller.eq_ignore_ascii_case(controller))
            && (own_action.is_empty() || takes("action") || own_action.eq_ignore_ascii_case(action))
            && (takes("controller") || takes("action"))
    };
    let doubt = match routes.all.iter().find(takes_it).map(|route| &route.origin.place) {
        Some(place) => format!("The wildcard route at {}:{} lets a URL reach it.", place.path, place.line),
        None if !routes.complete => "The source does not settle all routes.".into(),
        None => return Standing::Unused,
    };
    if is_linked(snapshot, controller, action) { Standing::Used } else { Standing::Unsure(doubt) }
}
