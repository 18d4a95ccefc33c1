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
mod route;
mod single;

use std::sync::Arc;

pub use lookup::Routes;
pub use matching::{Miss, RouteMatch};
pub use middleware::Bypass;
use project::Folder;
pub use route::{Origin, Route, RouteProblem, RouteProblemKind, dispatched_action, dispatched_controller};
use syntax::Span;

use super::{Cause, Gap, Snapshot, eval};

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
