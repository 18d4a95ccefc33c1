//! `trace`: the way of a request through the app, from source.

mod steps;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wheels::{Miss, Route, RouteMatch, Routes, dispatched_action, dispatched_controller};

use crate::{
    Command, Context, Effect, Error, Output, Result, Style, Text, Verb,
    routes::{Bypass, RouteRow},
    verb,
};

pub const COMMAND: Command = Command::new("trace", "Follow a URL to its route, action and views.", &[verb::<Trace>()]);

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const NEAREST: usize = 5;

/// Show the route, params, middleware, filters, action and views that a request reaches, each with its file and line.
/// If no route matches, it lists the nearest and says why. It only reads the source.
#[derive(Deserialize, JsonSchema)]
struct Trace {
    /// The HTTP method. By default, GET.
    method: Option<String>,
    /// A path such as /posts/1, or a whole URL.
    url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Journey {
    #[serde(skip)]
    request: String,
    /// False when the source does not settle which route takes it.
    complete: bool,
    #[serde(rename = "match")]
    matched: Option<Matched>,
    steps: Vec<steps::Step>,
    /// The middleware that other routes put before the same action, and that this request goes around.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skips: Vec<String>,
    /// Another request that runs the same action without this one's middleware.
    #[serde(skip_serializing_if = "Option::is_none")]
    bypass: Option<Bypass>,
    nearest: Vec<Near>,
}

#[derive(Serialize, JsonSchema)]
struct Matched {
    name: String,
    controller: String,
    action: String,
    params: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Near {
    #[serde(flatten)]
    route: RouteRow,
    reason: String,
}

impl Verb for Trace {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["method", "url"];
    const EXAMPLE: &'static [&'static str] = &["GET", "/posts/1"];
    type Output = Journey;

    fn run(self, context: &Context) -> Result<Journey> {
        let (method, url) = match (self.method, self.url) {
            (method, Some(url)) => (method.unwrap_or("GET".into()).to_uppercase(), url),
            (Some(url), None) if url.contains('/') => ("GET".into(), url),
            _ => return Err(Error::bad_input("The URL is missing.", "For example: wheels-lsp trace GET /posts/1")),
        };
        if !METHODS.contains(&method.as_str()) {
            return Err(Error::unknown("HTTP verb", &method, METHODS));
        }
        let snapshot = context.snapshot()?;
        let (routes, path) = (snapshot.routes(), path_of(&url));
        let found = routes.matching(&method, &path).map(|found| with_query(found, &url));
        let skipped = found.iter().flat_map(|found| routes.skipped_by(found));
        Ok(Journey {
            skips: skipped.map(|name| name.text.clone()).collect(),
            bypass: found.as_ref().and_then(|found| Bypass::of(&routes, found.route)),
            request: format!("{method} {path}"),
            complete: routes.can_decide(&path),
            steps: found.as_ref().map(|found| steps::of(&snapshot, found)).unwrap_or_default(),
            nearest: if found.is_none() { nearest(&routes, &path) } else { Vec::new() },
            matched: found.map(|found| Matched {
                name: found.route.name.clone(),
                controller: found.controller,
                action: found.action,
                params: found.params.into_iter().map(|(name, value)| (name, value.into())).collect(),
                redirect: found.route.redirect.clone(),
            }),
        })
    }
}

/// What the server hands to Wheels: decoded, and without host, front controller or query.
fn path_of(url: &str) -> String {
    let url = url.trim().split(['?', '#']).next().unwrap_or_default();
    let after_scheme = ["http://", "https://"].iter().find_map(|scheme| url.strip_prefix(scheme));
    let path = after_scheme.map_or(url, |rest| rest.split_once('/').map_or("", |(_, path)| path));
    let path = path.strip_prefix('/').unwrap_or(path);
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let path = if matches!(first, "index.cfm" | "rewrite.cfm") { rest } else { path };
    format!("/{}", percent_encoding::percent_decode_str(path).decode_utf8_lossy())
}

/// Wheels lets the query name the controller and the action, unless the route's pattern does. Without URL rewriting, its
/// links can have that form.
fn with_query<'a>(mut found: RouteMatch<'a>, url: &str) -> RouteMatch<'a> {
    let query = url.trim().split('#').next().and_then(|url| url.split_once('?')).map_or("", |(_, query)| query);
    let route = found.route;
    let is_in_pattern = |name: &str| route.variables().into_iter().any(|variable| variable.eq_ignore_ascii_case(name));
    let pairs: Vec<_> =
        url::form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| !is_in_pattern(name)).collect();
    let chooses = |name: &str| ["controller", "action"].iter().any(|own| name.eq_ignore_ascii_case(own));
    if route.redirect.is_some() || !pairs.iter().any(|(name, _)| chooses(name)) {
        return found;
    }
    for (name, value) in pairs {
        match &*name.to_lowercase() {
            "controller" => found.controller = dispatched_controller(&value),
            "action" => found.action = dispatched_action(&value),
            _ => found.params.push((name.into(), value.into())),
        }
    }
    found
}

fn nearest(routes: &Routes, path: &str) -> Vec<Near> {
    let near = |(route, miss): (&Route, Miss)| {
        let route = RouteRow::from(route);
        let reason = match miss {
            Miss::Method => format!("it takes only {}", route.verbs()),
            Miss::Constraint { variable, value, regex } => {
                format!("`{value}` does not match {regex}, as [{variable}] must")
            }
            Miss::Path(_) => "the path differs".into(),
        };
        Near { route, reason }
    };
    routes.nearest(path).into_iter().take(NEAREST).map(near).collect()
}

impl Output for Journey {
    fn summary(&self) -> String {
        let request = &self.request;
        let outcome = match &self.matched {
            Some(Matched { redirect: Some(url), .. }) => format!("{request} redirects to {url}."),
            Some(Matched { controller, action, .. }) => format!("{request} goes to {controller}#{action}."),
            None => format!("No route matches {request}."),
        };
        outcome
            + if self.complete {
                ""
            } else {
                " Some routes cannot be read from the source, so the running app may answer differently."
            }
    }

    fn write(&self, text: &mut Text) {
        text.line(Style::Strong, self.summary());
        for (name, value) in self.matched.iter().flat_map(|matched| &matched.params) {
            text.line(Style::Plain, format!("params.{name} = {value}"));
        }
        if !self.steps.is_empty() {
            text.table(["Step", "Name", "Place", ""], &self.steps.iter().map(steps::Step::cells).collect::<Vec<_>>());
        }
        if !self.skips.is_empty() {
            let skips = self.skips.join(", ");
            text.line(
                Style::Warning,
                format!("This request skips {skips}, which another route runs before this action."),
            );
        }
        if let Some(bypass) = &self.bypass {
            text.line(Style::Warning, bypass.sentence("the same action"));
        }
        let cells = |Near { route, reason }: &Near| {
            [
                route.name.clone(),
                route.verbs(),
                route.pattern.clone(),
                format!("{}:{}", route.path, route.line),
                reason.clone(),
            ]
        };
        if !self.nearest.is_empty() {
            text.table(
                ["Nearest", "Verb", "Pattern", "Place", "Why not"],
                &self.nearest.iter().map(cells).collect::<Vec<_>>(),
            );
        }
    }
}
