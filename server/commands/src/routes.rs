//! `routes`: the route table, from source.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Route;

use crate::{Command, Context, Effect, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command = Command::new("routes", "List the app's routes.", &[verb::<Routes>()]);

/// List the app's routes in the order that they match, each with its file and line. It only reads the source.
#[derive(Deserialize, JsonSchema)]
struct Routes {
    /// List only routes whose name, method, pattern or controller#action contains this.
    filter: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct RouteRow {
    pub name: String,
    pub methods: String,
    pub pattern: String,
    controller: String,
    action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    redirect: Option<String>,
    /// What runs before the action, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    middleware: Vec<String>,
    /// A request that runs the same action without some of that middleware.
    #[serde(skip_serializing_if = "Option::is_none")]
    bypass: Option<Bypass>,
    pub path: String,
    pub line: u32,
    /// Present for a route that is under a condition or has a computed argument.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    uncertain: bool,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Bypass {
    method: String,
    url: String,
    skips: Vec<String>,
    /// Where the route that takes it is declared.
    path: String,
    line: u32,
}

impl Bypass {
    pub fn of(routes: &wheels::Routes, route: &Route) -> Option<Self> {
        let wheels::Bypass { skipped, through, method, url } = routes.bypass_of(route)?;
        let skips = skipped.into_iter().map(|name| name.text.clone()).collect();
        Some(Self { method, url, skips, path: through.origin.place.path.to_string(), line: through.origin.place.line })
    }

    pub fn sentence(&self, target: &str) -> String {
        let Self { method, url, skips, path, line } = self;
        format!("{method} {url} reaches {target} without {}, through the route at {path}:{line}.", skips.join(", "))
    }
}

impl From<&Route> for RouteRow {
    fn from(route: &Route) -> Self {
        Self {
            name: route.name.clone(),
            methods: route.methods.clone(),
            pattern: route.pattern.clone(),
            controller: route.controller.clone(),
            action: route.action.clone(),
            redirect: route.redirect.clone(),
            middleware: route.middleware.iter().map(|name| name.text.clone()).collect(),
            bypass: None,
            path: route.origin.place.path.to_string(),
            line: route.origin.place.line,
            uncertain: !route.certain,
        }
    }
}

impl RouteRow {
    pub fn verbs(&self) -> String {
        if self.methods.is_empty() { "ANY".into() } else { self.methods.to_uppercase() }
    }

    fn target(&self) -> String {
        let or = |name: &str, variable: &str| if name.is_empty() { variable.to_owned() } else { name.to_owned() };
        match &self.redirect {
            Some(url) => format!("redirect to {url}"),
            None => format!("{}#{}", or(&self.controller, "[controller]"), or(&self.action, "[action]")),
        }
    }

    /// Whether this is the route that `with_format` becomes without its `.[format]`.
    fn is_twin_of(&self, with_format: &Self) -> bool {
        with_format.pattern.strip_suffix(".[format]") == Some(&self.pattern)
            && (&self.name, &self.methods, self.target())
                == (&with_format.name, &with_format.methods, with_format.target())
    }
}

#[derive(Serialize, JsonSchema)]
struct RouteTable {
    complete: bool,
    routes: Vec<RouteRow>,
}

impl Verb for Routes {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["filter"];
    type Output = RouteTable;

    fn run(self, context: &Context) -> Result<RouteTable> {
        let table = context.snapshot()?.routes();
        let filter = self.filter.unwrap_or_default().to_lowercase();
        let is_wanted = |row: &RouteRow| {
            [&row.name, &row.methods, &row.pattern, &row.target()]
                .iter()
                .any(|field| field.to_lowercase().contains(&filter))
        };
        let row = |route| RouteRow { bypass: Bypass::of(&table, route), ..RouteRow::from(route) };
        Ok(RouteTable { complete: table.complete, routes: table.all.iter().map(row).filter(is_wanted).collect() })
    }
}

impl Output for RouteTable {
    const HOW_TO_NARROW: &'static str = "Pass `filter` with part of a name, a pattern or a controller.";

    fn summary(&self) -> String {
        let caveat = if self.complete {
            ""
        } else {
            " Some routes cannot be read from the source, so the running app's may differ."
        };
        let twins = self.routes.windows(2).filter(|pair| pair[1].is_twin_of(&pair[0])).count();
        let shared =
            if twins > 0 { format!(", of which {twins} only add `.[format]` to another") } else { String::new() };
        format!("{}{shared}.{caveat}", counted(self.routes.len(), "route"))
    }

    fn write(&self, text: &mut Text) {
        let mut rows = Vec::new();
        let mut routes = self.routes.iter().peekable();
        while let Some(route) = routes.next() {
            let twin = routes.next_if(|next| next.is_twin_of(route));
            let pattern = twin.map_or_else(|| route.pattern.clone(), |twin| format!("{}(.[format])", twin.pattern));
            let place = format!("{}:{}{}", route.path, route.line, if route.uncertain { " (uncertain)" } else { "" });
            rows.push([route.name.clone(), route.verbs(), pattern, route.target(), place, route.middleware.join(", ")]);
        }
        if !rows.is_empty() {
            let has_middleware = self.routes.iter().any(|route| !route.middleware.is_empty());
            let last = if has_middleware { "Middleware" } else { "" };
            text.table(["Name", "Verb", "Pattern", "Target", "Place", last], &rows);
        }
        let bypasses = self.routes.iter().filter_map(|route| Some(route.bypass.as_ref()?.sentence(&route.target())));
        for sentence in bypasses.collect::<BTreeSet<_>>() {
            text.line(Style::Warning, sentence);
        }
        text.line(if self.complete { Style::Plain } else { Style::Warning }, self.summary());
    }

    fn abridge(&mut self) {
        self.routes.retain(|route| !route.pattern.ends_with(".[format]"));
    }
}
