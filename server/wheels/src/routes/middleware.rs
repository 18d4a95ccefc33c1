//! The middleware of routes, and the requests that reach an action without it.

use project::inflect::hyphenize;
use syntax::{Kind, Node, is_one_of};

use super::{Route, Routes};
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
    /// Whether it needs `?controller=&action=`, which Wheels prefers to a route's own target.
    pub by_query: bool,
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
    /// A way to the route's action around its middleware. A wildcard's address comes before one with a query.
    pub fn bypass_of<'a>(&'a self, route: &'a Route) -> Option<Bypass<'a>> {
        let has_target = !route.controller.is_empty() && !route.action.is_empty() && route.redirect.is_none();
        if route.middleware.is_empty() || !has_target {
            return None;
        }
        self.bypass_by_path(route).or_else(|| self.bypass_by_query(route))
    }

    fn bypass_by_path<'a>(&'a self, route: &'a Route) -> Option<Bypass<'a>> {
        let (controller, action) = route.target();
        let open = self.to_controller("").chain(self.to_controller(&controller));
        let mut open = open.filter(|other| other.controller.is_empty() || other.action.is_empty());
        open.find_map(|other| {
            let path = other.pattern.replace("[controller]", &hyphenize(&route.controller));
            let path = path.replace("[action]", &hyphenize(&route.action)).replace("[key]", "1");
            let method = first_method(other);
            let taken = self.matching(&method, &path)?;
            let skipped = route.guards_missing_from(taken.route);
            let runs_it = taken.controller.eq_ignore_ascii_case(&controller)
                && taken.action.eq_ignore_ascii_case(&action)
                && std::ptr::eq(taken.route, other);
            (runs_it && !skipped.is_empty()).then_some(Bypass {
                skipped,
                through: other,
                method,
                url: path,
                by_query: false,
            })
        })
    }

    fn bypass_by_query<'a>(&'a self, route: &'a Route) -> Option<Bypass<'a>> {
        let mut plain = self.all.iter().filter(|other| other.redirect.is_none() && !other.pattern.contains('['));
        // A route with other middleware may be guarded just as well.
        let through = plain.find(|other| other.middleware.iter().all(|own| is_one_of(&own.text, HARMLESS_TO_SKIP)))?;
        let skipped = route.guards_missing_from(through);
        let url = format!("{}?controller={}&action={}", through.pattern, route.controller, route.action);
        (!skipped.is_empty()).then(|| Bypass { skipped, through, method: first_method(through), url, by_query: true })
    }
}

fn first_method(route: &Route) -> String {
    route.methods.split(',').find(|method| !method.is_empty()).unwrap_or("get").to_uppercase()
}
