//! One route with a name, for `generate route --to`.

use codegen::{
    conventions::Conventions,
    names::{self, ComponentName},
    route_scopes::{Scope, segments},
    routes_file,
    template::cfml_string,
};
use project::{
    inflect::{capitalize, hyphenize, uncapitalize},
    plan::Plan,
};
use wheels::{Route, Routes};

use crate::{Code, Error, Result};

pub const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];

/// What `generate controller` calls the route of an action, as in `staffPagesAbout`.
pub fn route_name_of(controller: &str, action: &str) -> String {
    uncapitalize(&controller.split('.').chain([action]).map(capitalize).collect::<String>())
}

pub struct NamedRoute {
    name: String,
    controller: ComponentName,
    action: String,
    method: String,
    /// Without a slash at either end.
    pattern: String,
}

impl NamedRoute {
    pub fn parse(name: &str, to: &str, method: Option<&str>, pattern: Option<&str>) -> Result<Self> {
        let Some((controller, action)) = to.split_once('#') else {
            return Err(Error::bad_input(format!("`{to}` names no action."), "Write it as in --to pages#about."));
        };
        let method = method.unwrap_or("get").to_lowercase();
        if !METHODS.contains(&&*method) {
            return Err(Error::unknown("method", &method, METHODS));
        }
        let pattern = pattern.map_or_else(|| hyphenize(name), |pattern| pattern.trim_matches('/').into());
        let is_plain = |letter: char| letter.is_alphanumeric() || "/-_.~@[]*".contains(letter);
        if !pattern.chars().all(is_plain) || pattern.matches('[').count() != pattern.matches(']').count() {
            let hint = "Write a path, with each variable in brackets, as in posts/[key]/preview.";
            return Err(Error::bad_input(format!("`{pattern}` cannot be the pattern of a route."), hint));
        }
        Ok(Self {
            name: names::identifier("a route", name)?.into(),
            controller: ComponentName::controller(controller)?,
            action: names::identifier("an action", action.trim_start_matches('#'))?.into(),
            method,
            pattern,
        })
    }

    /// The route at the address that a wildcard would give the action.
    pub fn of_action(controller: &ComponentName, action: &str, method: &str) -> Self {
        let path = controller.path();
        let segments = path.split('/').chain(Some(action).filter(|action| *action != "index"));
        Self {
            name: route_name_of(&controller.dotted(), action),
            controller: ComponentName { folders: controller.folders.clone(), name: controller.name.clone() },
            action: action.into(),
            method: method.into(),
            pattern: segments.map(hyphenize).collect::<Vec<_>>().join("/"),
        }
    }

    pub fn plan(&self, plan: &mut Plan, now: &Conventions) -> Result<()> {
        if !now.config.at_least(2, 0, 0) {
            let message = "Wheels 1 has no mapper() chain to add a route to.";
            return Err(Error::bad_input(message, "Write an addRoute() call in config/routes.cfm."));
        }
        let routes = now.snapshot.routes();
        let address = format!("/{}", self.pattern);
        let is_at_address = |route: &Route| route.pattern.eq_ignore_ascii_case(&address);
        for other in routes.all.iter().filter(|other| other.accepts(&self.method)) {
            let has_name = other.name.eq_ignore_ascii_case(&self.name);
            if has_name && is_at_address(other) && self.is_target_of(other) {
                plan.skip(&other.origin.place.path, format!("already has the route {}", other.name));
                return Ok(());
            }
        }
        let has_address = |other: &&Route| other.certain && other.accepts(&self.method) && is_at_address(other);
        let has_name = |other: &&Route| !is_at_address(other) && other.accepts(&self.method);
        if let Some(other) = routes.all.iter().find(has_address).or(routes.named(&self.name).find(has_name)) {
            let message = format!(
                "{} already has the route `{}` for {} {}.",
                other.origin.place.path,
                other.name,
                self.method.to_uppercase(),
                other.pattern
            );
            return Err(Error::new(Code::Conflict, message, "Choose another name or --pattern, or change that route."));
        }

        // A route such as posts/[key] would take posts/search, so the new one goes before it.
        let sample = address.replace(['[', ']', '*'], "");
        let rival = routes.matching(&self.method, &sample).map(|found| found.route);
        let rival = rival.filter(|rival| rival.origin.place.path.to_lowercase().ends_with("routes.cfm"));
        let before = rival.filter(|rival| rival.variables().len() > self.pattern.matches('[').count());
        let before = before.map(|rival| rival.origin.place.span.start);
        routes_file::plan_at(plan, &segments(&self.pattern), before, now.app(), |scope| self.call(scope))?;
        self.check_middleware(&now.after(&[plan]).snapshot.routes(), &address)?;

        let (controller, action) = (self.controller.dotted(), &self.action);
        let has_function = now.snapshot.controller(&controller).class.function(action).is_some();
        if !has_function && now.snapshot.view(&controller, action).is_none() {
            plan.note(format!("{controller} has no action or view `{action}` yet."));
        }
        Ok(())
    }

    fn is_target_of(&self, route: &Route) -> bool {
        route.targets(&self.controller.dotted(), &self.action)
    }

    /// Inside a block, the call leaves out what the block puts before it.
    fn call(&self, scope: Option<&Scope>) -> Result<String> {
        let (mut name, mut folders) = (self.name.clone(), self.controller.folders.as_slice());
        let mut pattern = self.pattern.clone();
        if let Some(scope) = scope {
            folders = folders.strip_prefix(&*scope.package).ok_or_else(|| routes_file::outside_package(scope))?;
            pattern = pattern.split('/').skip(scope.path.len()).collect::<Vec<_>>().join("/");
            if !name.to_lowercase().starts_with(&scope.name) || name.len() == scope.name.len() {
                let message =
                    format!("Wheels gives the names of all routes under /{} the same prefix.", scope.path.join("/"));
                return Err(Error::bad_input(message, format!("Choose a name that starts with `{}`.", scope.name)));
            }
            name = uncapitalize(&name[scope.name.len()..]);
        }
        let controller = [folders, &[uncapitalize(&self.controller.name)]].concat().join(".");
        let pattern = match &*pattern {
            own if own == hyphenize(&name) => String::new(),
            "" => ", pattern=\"/\"".into(),
            own => format!(", pattern={}", cfml_string(own)),
        };
        let to = cfml_string(&format!("{controller}#{}", self.action));
        Ok(format!("{}(name={}{pattern}, to={to})", self.method, cfml_string(&name)))
    }

    /// Middleware belongs to a route, so a second route to a guarded action would be a way round it.
    fn check_middleware(&self, routes: &Routes, address: &str) -> Result<()> {
        let to_action = routes.all.iter().filter(|route| self.is_target_of(route));
        let (new, others): (Vec<_>, Vec<_>) = to_action.partition(|route| route.pattern.eq_ignore_ascii_case(address));
        let is_open = |route: &&Route| route.middleware.is_empty();
        match others.first() {
            Some(guarded) if new.iter().any(is_open) && !others.iter().any(is_open) => Err(Error::new(
                Code::Conflict,
                format!("{address} would reach the action without the middleware that {} has.", guarded.pattern),
                "Give a --pattern inside the same scope.",
            )),
            _ => Ok(()),
        }
    }
}
