//! The middleware of routes, and the requests that reach an action without it.

use project::inflect::hyphenize;
use syntax::{Kind, Node, is_one_of};

use super::{RouteMatch, lookup::Routes, route::Route};
use crate::{Located, eval::Invocation};

/// Stands for middleware whose name the source does not show.
const COMPUTED: &str = "(computed)";

/// These add headers and turn no request away.
const HARMLESS_TO_SKIP: &[&str] =
    &["wheels.middleware.Cors", "wheels.middleware.RequestId", "wheels.middleware.SecurityHeaders"];

/// A request that runs a route's action without some of that route's middleware.
#[derive(Debug, Clone)]
pub struct Bypass<'a> {
    pub skipped: Vec<&'a Located>,
    /// The route that takes the request.
    pub through: &'a Route,
    /// In upper case.
    pub method: String,
    pub url: String,
}

/// The components in a call's `middleware`, if it has that argument.
pub(super) fn given_to(call: &Invocation) -> Option<Vec<Located>> {
    let argument = call.get("middleware")?;
    let source = &argument.site.source;
    let written = |node: Node| {
        let name = match node.kind() {
            Kind::New | Kind::Identifier => Some(node.name().into()),
            _ => node.constant(),
        };
        Located { text: name.as_deref().unwrap_or(COMPUTED).into(), place: source.place(node.span()) }
    };
    let node = source.node(argument.site.node)?;
    Some(match node.kind() {
        Kind::Array => node.children().map(written).collect(),
        _ => argument.items().unwrap_or_else(|| vec![written(node)]),
    })
}

impl Route {
    /// What `other` lacks of this route's middleware, as far as that can turn a request away.
    fn guards_missing_from(&self, other: &Route) -> Vec<&Located> {
        let is_skipped = |own: &&Located| !other.middleware.iter().any(|others| others.is(&own.text));
        self.middleware.iter().filter(|own| !is_one_of(&own.text, HARMLESS_TO_SKIP)).filter(is_skipped).collect()
    }
}

impl Routes {
    /// A way to the route's action around its middleware, through a route that takes its target from the URL.
    pub fn bypass_of<'a>(&'a self, route: &'a Route) -> Option<Bypass<'a>> {
        let has_target = !route.controller.is_empty() && !route.action.is_empty() && route.redirect.is_none();
        if route.middleware.is_empty() || !has_target {
            return None;
        }
        let near = self.to_controller("").chain(self.to_controller(&route.controller));
        let mut open: Vec<_> = near.filter(|other| other.controller.is_empty() || other.action.is_empty()).collect();
        // The address without a format is the plainer one.
        open.sort_by_key(|other| other.pattern.contains("[format]"));
        open.into_iter().find_map(|other| self.bypass_through(route, other))
    }

    fn bypass_through<'a>(&'a self, route: &'a Route, through: &'a Route) -> Option<Bypass<'a>> {
        let (controller, action) = route.target();
        let (package, name) = controller.split_at(controller.rfind('.').map_or(0, |dot| dot + 1));
        let url = through.variables().into_iter().fold(through.pattern.clone(), |url, variable| {
            let value = match variable {
                "controller" => format!("{package}{}", hyphenize(name)),
                "action" => hyphenize(&action),
                "format" => "html".into(),
                _ => "1".into(),
            };
            url.replace(&format!("[{variable}]"), &value)
        });
        let method = first_method(through);
        let taken = self.matching(&method, &url)?;
        let runs_it = std::ptr::eq(taken.route, through)
            && taken.controller.eq_ignore_ascii_case(&controller)
            && taken.action.eq_ignore_ascii_case(&action);
        let skipped = route.guards_missing_from(through);
        (runs_it && !skipped.is_empty()).then_some(Bypass { skipped, through, method, url })
    }

    /// The middleware that other routes put before this request's action and that it goes around, each once.
    pub fn skipped_by<'a>(&'a self, found: &'a RouteMatch) -> Vec<&'a Located> {
        let is_open = found.route.controller.is_empty() || found.route.action.is_empty();
        let others = self.to_action(&found.controller, &found.action).filter(|_| is_open);
        let mut skipped: Vec<&Located> = Vec::new();
        for guard in others.flat_map(|other| other.guards_missing_from(found.route)) {
            if !skipped.iter().any(|listed| listed.is(&guard.text)) {
                skipped.push(guard);
            }
        }
        skipped
    }
}

fn first_method(route: &Route) -> String {
    route.methods.split(',').find(|method| !method.is_empty()).unwrap_or("get").to_uppercase()
}
