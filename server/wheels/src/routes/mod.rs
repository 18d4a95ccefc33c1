//! The route table, as the framework builds it from `config/routes.cfm`.

mod added;
mod frame;
mod gaps;
mod lookup;
mod mapper;
mod matching;
mod middleware;
mod pattern;
mod resources;
mod single;

use std::sync::{Arc, OnceLock};

pub use matching::{Miss, RouteMatch, dispatched_action, dispatched_controller};
pub use middleware::Bypass;

use super::{Cause, Gap, Located, Place, Snapshot, eval};
use project::Folder;
use syntax::Span;

#[derive(Debug, Clone)]
pub struct Route {
    /// Empty when it has none, like `controller` and `action`.
    pub name: String,
    /// A comma list. Empty means any verb.
    pub methods: String,
    pub pattern: String,
    pub controller: String,
    pub action: String,
    pub redirect: Option<String>,
    /// Variables with the regular expression that each must match.
    pub constraints: Vec<(String, String)>,
    /// `true` or a model's name, when the route loads its record.
    pub binding: Option<String>,
    /// Its own, or else that of the blocks around it, outermost first. The setting `middleware` runs before it.
    pub middleware: Vec<Located>,
    /// False under a condition, or where an argument that matters is computed.
    pub certain: bool,
    pub origin: Arc<Origin>,
    /// As in Wheels 1, where a pattern matches any path that starts with its segments.
    pub takes_longer_paths: bool,
    regex: OnceLock<Option<regex_lite::Regex>>,
}

/// The mapper call that declares a route.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// In lower case: `get`, `resources`, `root`, `wildcard` and so on.
    pub call: String,
    /// The call's name.
    pub place: Place,
    /// The values of its arguments. A route's name may have prefixes beside this one.
    pub name: Option<Place>,
    pub to: Option<Place>,
    pub controller: Option<Place>,
    pub action: Option<Place>,
}

/// Something in the routes that is wrong for certain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RouteProblem {
    pub kind: RouteProblemKind,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RouteProblemKind {
    /// The block that opens here has no `end()`.
    Unclosed,
    ExtraEnd,
    /// `callback=` on a block, in a version that ignores it.
    IgnoredCallback,
    /// An item of `only` or `except`.
    UnknownAction(String),
    /// The framework throws, for this reason.
    Invalid(&'static str),
}

#[derive(Debug, Clone, Default)]
pub struct Routes {
    /// In the order of the table, without the framework's own.
    pub all: Vec<Route>,
    /// Whether `all` is exactly what the framework will have.
    pub complete: bool,
    /// What may hide the names of routes. A route that is only conditional is listed, and is no gap.
    pub gaps: Vec<Gap>,
    pub problems: Vec<RouteProblem>,
    /// From Wheels 4, a pattern without variables wins wherever it stands.
    pub literals_first: bool,
    lookup: OnceLock<lookup::Lookup>,
}

impl Snapshot {
    pub fn routes(&self) -> Arc<Routes> {
        self.derive("", |snapshot| {
            let config = snapshot.config();
            let mut mapper = mapper::Mapper::new(snapshot, &config);
            let path = snapshot.find(&snapshot.app().path_in(Folder::Config, "routes.cfm"));
            let readable = path.as_ref().is_some_and(|path| eval::run_template(snapshot, path, &mut mapper));
            if let Some(file) = path.as_ref().filter(|_| mapper.adds_routes).and_then(|path| snapshot.source(path)) {
                let end = file.text().trim_end().len();
                mapper.end_added_routes(&file.place(Span::new(end, end)));
            }
            let mut routes = mapper.finish(readable);
            if let Some(path) = path.filter(|_| !readable) {
                routes.gaps.push(Gap::in_file(Cause::NotFollowed, &path));
            }
            routes
        })
    }
}
