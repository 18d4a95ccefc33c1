//! The routes of Wheels 1, which `addRoute` adds one by one.

use std::sync::{Arc, OnceLock};

use super::{
    mapper::{Mapper, origin},
    pattern,
    route::{Origin, Route},
};
use crate::{
    Cause, Gap, Place,
    eval::{GAP, Invocation, Value},
};

/// Each pattern with its action. They follow the app's own, unless `loadDefaultRoutes` is off.
const DEFAULTS: [(&str, &str); 3] =
    [("[controller]/[action]/[key]", ""), ("[controller]/[action]", ""), ("[controller]", "index")];

impl Mapper<'_> {
    pub fn add_route(&mut self, call: &mut Invocation) {
        call.bind("name,pattern,controller,action");
        let certain = call.certain && call.knows("name,pattern,controller,action");
        self.routes.complete &= certain;
        if !call.knows("name,pattern") && (call.hidden || call.get("name").is_some()) {
            let parts = match call.get("name").map(|name| &name.value) {
                Some(Value::Text(name) | Value::Partial(name)) => name.split(GAP).map(str::to_lowercase).collect(),
                _ => Vec::new(),
            };
            self.routes.gaps.push(Gap { cause: Cause::ComputedRouteName(parts), place: call.place.clone() });
        }
        let Some(pattern) = call.text("pattern") else {
            if certain {
                self.refuse("`addRoute` needs a `pattern`", &call.place);
            }
            return;
        };
        let given = |name| call.text(name).unwrap_or_default();
        let is_in_pattern = |name| pattern.to_lowercase().contains(&format!("[{name}]"));
        if certain && ["controller", "action"].into_iter().any(|name| given(name).is_empty() && !is_in_pattern(name)) {
            return self
                .refuse("`addRoute` needs a controller and an action, as arguments or in its pattern", &call.place);
        }
        let fixed = |name| if is_in_pattern(name) { String::new() } else { given(name).into() };
        let route = Route {
            name: given("name").into(),
            controller: fixed("controller"),
            action: fixed("action"),
            ..added(pattern, certain, origin(call))
        };
        // A request and a link may both leave the format out.
        let without_format = pattern.split_once('.').map(|(before, _)| pattern::normalize(before));
        self.routes.all.push(route.clone());
        self.routes.all.extend(without_format.map(|pattern| Route { pattern, ..route }));
    }

    pub fn add_default_routes(&mut self, place: &Place, certain: bool) {
        self.routes.complete &= certain;
        let (call, place) = ("wildcard".into(), place.clone());
        let origin = Arc::new(Origin { call, place, name: None, to: None, controller: None, action: None });
        let route = |(pattern, action): (&str, &str)| Route {
            action: action.into(),
            ..added(pattern, certain, origin.clone())
        };
        self.routes.all.extend(DEFAULTS.map(route));
    }

    /// Whether it is the function of a plugin, which in Wheels 1 needs no mapper to add routes.
    pub fn may_add_routes(&self, call: &Invocation) -> bool {
        let is_of_plugin = || {
            let mixins = self.snapshot.mixins();
            mixins.all.iter().any(|mixin| mixin.definition.function().is_named(&call.name))
                || (mixins.may_hide(&call.name) && !lucee::is_built_in(&call.name))
        };
        self.adds_routes && call.receiver.is_none() && is_of_plugin()
    }

    /// What Wheels 1 does after the file, whose end is `place`.
    pub fn end_added_routes(&mut self, place: &Place) {
        let is_known = self.config.knows(&["loadDefaultRoutes"]);
        // A plugin that declares routes in its own way also decides on these.
        let is_of_plugin = self.routes.gaps.iter().any(|gap| matches!(gap.cause, Cause::UnknownCall(_)));
        if !is_of_plugin && self.config.settings.flag("loadDefaultRoutes") != Some(false) {
            self.add_default_routes(place, is_known);
        }
    }
}

fn added(pattern: &str, certain: bool, origin: Arc<Origin>) -> Route {
    Route {
        name: String::new(),
        methods: String::new(),
        pattern: pattern::normalize(pattern),
        controller: String::new(),
        action: String::new(),
        redirect: None,
        constraints: Vec::new(),
        binding: None,
        middleware: Vec::new(),
        certain,
        origin,
        takes_longer_paths: true,
        regex: OnceLock::new(),
    }
}
