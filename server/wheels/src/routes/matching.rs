//! From a request to its route, and from a name or an action back to routes.

use super::{
    lookup::Routes,
    pattern,
    route::{Route, dispatched_action, dispatched_controller},
};

#[derive(Debug, Clone)]
pub struct RouteMatch<'a> {
    pub route: &'a Route,
    /// As dispatched: `admin.OrderItems`. A redirect keeps the route's own values.
    pub controller: String,
    pub action: String,
    /// The pattern's other variables.
    pub params: Vec<(String, String)>,
}

/// Why a route that is close to a request does not take it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Miss {
    /// The path matches, for other verbs.
    Method,
    /// A variable's value does not match its regular expression.
    Constraint { variable: String, value: String, regex: String },
    /// The path differs by this many characters and segments.
    Path(usize),
}

impl Route {
    pub fn variables(&self) -> Vec<&str> {
        pattern::pieces(&self.pattern).into_iter().filter_map(|(_, variable)| variable).collect()
    }

    pub fn accepts(&self, method: &str) -> bool {
        self.methods.is_empty() || self.methods.split(',').any(|own| own.eq_ignore_ascii_case(method))
    }

    /// Whether the route names this controller and action. One that takes them from the URL names none.
    pub fn targets(&self, controller: &str, action: &str) -> bool {
        self.redirect.is_none()
            && dispatched_controller(&self.controller).eq_ignore_ascii_case(&dispatched_controller(controller))
            && self.runs(&dispatched_action(action))
    }

    /// `action` is as dispatched.
    fn runs(&self, action: &str) -> bool {
        if self.action.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return self.action.eq_ignore_ascii_case(action);
        }
        dispatched_action(&self.action).eq_ignore_ascii_case(action)
    }

    /// The controller and the action as dispatched. Each is empty where the URL gives it.
    pub fn target(&self) -> (String, String) {
        (dispatched_controller(&self.controller), dispatched_action(&self.action))
    }

    fn regex(&self) -> Option<&regex_lite::Regex> {
        let build = || match self.takes_longer_paths {
            true => pattern::regex_of_start(&self.pattern),
            false => pattern::regex(&self.pattern, &self.constraints),
        };
        self.regex.get_or_init(build).as_ref()
    }

    /// Whether the path could match at all. It spares compiling most expressions.
    fn starts_like(&self, path: &str) -> bool {
        let plain = self.plain_start();
        path.get(..plain.len()).is_some_and(|start| start.eq_ignore_ascii_case(plain))
    }

    /// The same for its segments. Only a constraint lets a variable span several.
    fn has_segments_like(&self, path: &str) -> bool {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./[]".contains(letter);
        if !self.constraints.is_empty() || self.takes_longer_paths || !self.pattern.chars().all(is_plain) {
            return true;
        }
        let (wanted, given) = (self.pattern[1..].split('/'), path.strip_suffix('/').unwrap_or(path).split('/'));
        let is_alike = |(wanted, given): (&str, &str)| wanted.contains('[') || wanted.eq_ignore_ascii_case(given);
        wanted.clone().count() == given.clone().count() && wanted.zip(given).all(is_alike)
    }

    /// The values of the variables, if the path matches. The path has no first slash.
    fn captures(&self, path: &str) -> Option<Vec<(String, String)>> {
        // The engine finds nothing in empty text, so not even a glob takes the root.
        let takes_root = self.pattern == "/" || (self.takes_longer_paths && self.pattern == "/*");
        let can_match = self.starts_like(path) && self.has_segments_like(path) && (!path.is_empty() || takes_root);
        can_match.then(|| self.captures_by(self.regex()?, path))?
    }

    fn captures_by(&self, regex: &regex_lite::Regex, path: &str) -> Option<Vec<(String, String)>> {
        let found = regex.captures(path)?;
        let value = |position| found.name(&format!("v{position}")).map_or("", |value| value.as_str());
        Some(
            self.variables()
                .into_iter()
                .enumerate()
                .map(|(position, name)| (name.into(), value(position).into()))
                .collect(),
        )
    }

    fn miss(&self, path: &str) -> Miss {
        if self.captures(path).is_some() {
            return Miss::Method;
        }
        let loose: Vec<_> = self.variables().into_iter().map(|name| (name.to_owned(), "[^/]+".to_owned())).collect();
        let values =
            self.starts_like(path).then(|| self.captures_by(&pattern::regex(&self.pattern, &loose)?, path)).flatten();
        let refused = values.into_iter().flatten().find_map(|(variable, value)| {
            let regex = pattern::constraint(&variable, &self.constraints).to_owned();
            let alone = pattern::regex(&format!("[{variable}]"), &self.constraints)?;
            (!alone.is_match(&value)).then_some(Miss::Constraint { variable, value, regex })
        });
        refused.unwrap_or_else(|| Miss::Path(distance(&self.pattern[1..], path)))
    }
}

impl Routes {
    /// The route that takes a request. The path is decoded and has no query string.
    pub fn matching(&self, method: &str, path: &str) -> Option<RouteMatch<'_>> {
        let path = path.strip_prefix('/').unwrap_or(path);
        let method = if method.eq_ignore_ascii_case("head") { "get" } else { method };
        let mut candidates = self.candidates(path).into_iter().filter(|route| route.accepts(method));
        let is_literal = |route: &&Route| !route.pattern.contains('[') && route.pattern[1..].eq_ignore_ascii_case(path);
        let literal =
            candidates.clone().find(is_literal).filter(|_| self.literals_first).map(|route| (route, Vec::new()));
        let (route, mut params) =
            literal.or_else(|| candidates.find_map(|route| Some((route, route.captures(path)?))))?;
        if route.redirect.is_some() {
            return Some(RouteMatch {
                route,
                controller: route.controller.clone(),
                action: route.action.clone(),
                params,
            });
        }
        let mut take = |name: &str, fixed: &String| {
            let position = params.iter().position(|(variable, _)| variable.eq_ignore_ascii_case(name));
            position.map_or_else(|| fixed.clone(), |position| params.remove(position).1)
        };
        let controller = dispatched_controller(&take("controller", &route.controller));
        Some(RouteMatch { route, controller, action: dispatched_action(&take("action", &route.action)), params })
    }

    /// Whether [`Routes::matching`] can be trusted for this path: the table is complete and its constraints readable.
    pub fn can_decide(&self, path: &str) -> bool {
        let path = path.strip_prefix('/').unwrap_or(path);
        self.complete
            && self.candidates(path).iter().all(|route| route.constraints.is_empty() || route.regex().is_some())
    }

    /// Every route with why it misses the path, nearest first.
    pub fn nearest(&self, path: &str) -> Vec<(&Route, Miss)> {
        let path = path.strip_prefix('/').unwrap_or(path);
        let mut misses: Vec<_> = self.all.iter().map(|route| (route, route.miss(path))).collect();
        misses.sort_by(|(_, one), (_, other)| one.cmp(other));
        misses
    }

    /// The route that `URLFor(route=name)` builds: the first with this verb whose variables are all given, else the last.
    pub fn for_link(&self, name: &str, method: Option<&str>, is_given: impl Fn(&str) -> bool) -> Option<&Route> {
        let fits = |route: &&Route| {
            (route.takes_longer_paths || method.is_some_and(|method| route.methods.eq_ignore_ascii_case(method)))
                && route.variables().into_iter().all(&is_given)
        };
        self.named(name).find(fits).or_else(|| self.named(name).last())
    }

    pub fn to_action<'a>(&'a self, controller: &str, action: &str) -> impl Iterator<Item = &'a Route> {
        let action = dispatched_action(action);
        self.to_controller(controller).filter(move |route| route.runs(&action))
    }

    /// Whether a route leads to the action, be it one that takes the controller or the action from the URL.
    pub fn reaches(&self, controller: &str, action: &str) -> bool {
        let mut routes = self.to_controller("").chain(self.to_controller(controller));
        routes.any(|route| route.action.is_empty() || route.runs(action))
    }
}

fn distance(pattern: &str, path: &str) -> usize {
    const WHOLE_SEGMENT: usize = 3;
    let segments =
        |text: &str| text.split('/').filter(|part| !part.is_empty()).map(str::to_lowercase).collect::<Vec<_>>();
    let (wanted, given) = (segments(pattern), segments(path));
    let differ = |(wanted, given): (&String, &String)| match wanted.split_once('[') {
        Some(("", rest)) => 1 + usize::from(rest.contains('.') != given.contains('.')),
        _ => strsim::osa_distance(wanted, given),
    };
    wanted.iter().zip(&given).map(differ).sum::<usize>() + wanted.len().abs_diff(given.len()) * WHOLE_SEGMENT
}
