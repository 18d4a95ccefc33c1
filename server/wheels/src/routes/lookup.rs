//! The table of routes, which finds them without a walk through it all.

use std::sync::{Arc, OnceLock};

use super::{
    dispatched_controller,
    route::{Route, RouteProblem},
};
use crate::{FastMap, Gap, Place};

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
    pub(super) lookup: OnceLock<Lookup>,
}

/// Positions in the table, by keys in lower case.
type Positions = FastMap<String, Vec<usize>>;

#[derive(Debug, Clone, Default)]
pub(super) struct Lookup {
    by_name: Positions,
    by_controller: Positions,
    by_start: Positions,
    /// By the path of the file that declares them, as it is spelt.
    by_file: FastMap<Arc<str>, Vec<usize>>,
    by_call: FastMap<(Arc<str>, u32), Vec<usize>>,
    /// The first route of each name.
    first_named: Vec<usize>,
}

impl Lookup {
    pub fn of(routes: &[Route]) -> Self {
        let mut lookup = Self::default();
        for (position, route) in routes.iter().enumerate() {
            let add = |positions: &mut Positions, key: &str| {
                let alike = positions.entry(key.to_ascii_lowercase()).or_default();
                alike.push(position);
                alike.len() == 1
            };
            if !route.name.is_empty() && add(&mut lookup.by_name, &route.name) {
                lookup.first_named.push(position);
            }
            if route.redirect.is_none() {
                add(&mut lookup.by_controller, &dispatched_controller(&route.controller));
            }
            add(&mut lookup.by_start, route.plain_start());
            let Place { path, span, .. } = &route.origin.place;
            lookup.by_file.entry(path.clone()).or_default().push(position);
            lookup.by_call.entry((path.clone(), span.start)).or_default().push(position);
        }
        lookup
    }
}

impl Routes {
    fn lookup(&self) -> &Lookup {
        self.lookup.get_or_init(|| Lookup::of(&self.all))
    }

    fn at<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Route> + Clone + use<'a> {
        positions.into_iter().flatten().map(|&position| &self.all[position])
    }

    /// Each name once.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.at(Some(&self.lookup().first_named)).map(|route| route.name.as_str())
    }

    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Route> + use<'a> {
        self.at(self.lookup().by_name.get(&name.to_ascii_lowercase()))
    }

    /// The routes that name this controller. An empty name gives those that take it from the URL.
    pub fn to_controller<'a>(&'a self, controller: &str) -> impl Iterator<Item = &'a Route> + use<'a> {
        self.at(self.lookup().by_controller.get(&dispatched_controller(controller).to_ascii_lowercase()))
    }

    pub fn declared_in<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a Route> + use<'a> {
        self.at(self.lookup().by_file.get(path))
    }

    /// The routes of the mapper call whose name starts at this offset.
    pub fn declared_at<'a>(&'a self, path: &Arc<str>, offset: u32) -> impl Iterator<Item = &'a Route> + use<'a> {
        self.at(self.lookup().by_call.get(&(path.clone(), offset)))
    }

    /// The routes that could match the path, which has no first slash, in the order of the table.
    pub fn candidates(&self, path: &str) -> Vec<&Route> {
        let first = path.split('/').next().unwrap_or_default().to_ascii_lowercase();
        let starts = (0..=first.len()).filter_map(|end| self.lookup().by_start.get(first.get(..end)?));
        let mut positions: Vec<usize> = starts.flatten().copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.all[position]).collect()
    }
}
