//! Calls that add routes at once: the verbs, `root`, `wildcard` and `health`; and the `where` calls that amend them.

use std::sync::{Arc, OnceLock};

use project::inflect::hyphenize;

use super::{
    frame::Block,
    mapper::{Mapper, constraints, origin},
    middleware, pattern,
    route::{Origin, Route},
};
use crate::{
    Located,
    eval::{Invocation, Value},
};

/// A route before the blocks around it are applied.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub pattern: Option<String>,
    pub methods: Option<String>,
    pub to: Option<String>,
    pub controller: Option<String>,
    pub action: Option<String>,
    pub package: Option<String>,
    pub redirect: Option<String>,
    pub binding: Option<String>,
    pub middleware: Option<Vec<Located>>,
    pub constraints: Vec<(String, String)>,
    pub uncertain: bool,
}

impl Draft {
    fn of(call: &Invocation) -> Self {
        let given = |name| call.text(name).map(str::to_owned);
        let constraints = constraints(call.get("constraints").map(|argument| &argument.value));
        let known = call.knows("name,pattern,to,controller,action,package,on,method,methods,mapFormat,mapKey");
        Self {
            name: given("name"),
            pattern: given("pattern"),
            methods: given("method/methods"),
            to: given("to"),
            controller: given("controller"),
            action: given("action"),
            package: given("package"),
            redirect: call.get("redirect").map(|url| url.value.text().unwrap_or_default().into()),
            binding: given("binding"),
            middleware: middleware::given_to(call),
            uncertain: !call.certain || !known || constraints.is_none(),
            constraints: constraints.unwrap_or_default(),
        }
    }
}

impl Mapper<'_> {
    pub fn verb(&mut self, call: &mut Invocation) {
        let is_generic = call.name == "$match";
        call.bind(if is_generic {
            "name,pattern,to,methods,package,on"
        } else {
            "name,pattern,to,controller,action,package,on,redirect"
        });
        let mut draft = Draft::of(call);
        if !call.knows("pattern") {
            self.routes.complete = false;
            return;
        }
        if !is_generic {
            draft.methods = Some(call.name.clone());
        }
        let side = match call.text("on").map(str::to_lowercase).as_deref() {
            Some("member") => Some(Block::Member),
            Some("collection") => Some(Block::Collection),
            _ => None,
        };
        side.into_iter().for_each(|side| self.open_side(side, &call.place));
        self.add(draft, &origin(call));
        side.into_iter().for_each(|_| self.end(&call.place));
    }

    pub fn root(&mut self, call: &mut Invocation) {
        call.bind("to,mapFormat");
        let mut draft = Draft::of(call);
        let with_format = call.flag("mapFormat").unwrap_or(self.stack.len() > 1);
        draft.name = Some("root".into());
        draft.pattern = Some(if with_format { "/(.[format])" } else { "/" }.into());
        let has_default_target = call.get("to").is_none() && self.config.at_least(3, 0, 0);
        if has_default_target {
            let has_home = self.snapshot.find(&format!("{}/home/index.cfm", self.config.views)).is_some();
            draft.to = Some(if has_home { "home#index" } else { "wheels#wheels" }.into());
        }
        if self.config.at_least(4, 0, 4) {
            draft.methods.get_or_insert_with(|| "get".into());
        } else if has_default_target {
            draft.methods = Some("get".into());
        }
        self.add(draft, &origin(call));
    }

    pub fn wildcard(&mut self, call: &mut Invocation) {
        call.bind("method,action,mapKey,mapFormat,methods");
        let listed = call.text("methods/method").unwrap_or("get");
        let methods = if listed.is_empty() { "get,post,put,patch,delete" } else { listed };
        let format = if call.flag("mapFormat") == Some(true) { "(.[format])" } else { "" };
        let patterns = match self.top().controller {
            Some(_) => ["[action]/[key]", "[action]", ""],
            None => ["[controller]/[action]/[key]", "[controller]/[action]", "[controller]"],
        };
        let (origin, uncertain) = (origin(call), Draft::of(call).uncertain);
        for method in methods.split(',').filter(|method| !method.is_empty()) {
            for pattern in &patterns[usize::from(call.flag("mapKey") != Some(true))..] {
                let draft = Draft {
                    name: Some("wildcard".into()),
                    pattern: Some(format!("{pattern}{format}")),
                    methods: Some(method.into()),
                    action: Some(call.text("action").unwrap_or("index").into()),
                    uncertain,
                    ..Draft::default()
                };
                self.add(draft, &origin);
            }
        }
    }

    pub fn health(&mut self, call: &mut Invocation) {
        call.bind("to,path,name");
        let given = |name, default| Some(call.text(name).unwrap_or(default).to_owned());
        let draft = Draft {
            name: given("name", "health"),
            pattern: given("path", "health"),
            to: given("to", "wheels#health"),
            methods: Some("get".into()),
            uncertain: !call.certain || !call.knows("to,path,name"),
            ..Draft::default()
        };
        self.add(draft, &origin(call));
    }

    pub fn add(&mut self, mut draft: Draft, origin: &Arc<Origin>) {
        let frame = self.top();
        let certain = !draft.uncertain && !frame.uncertain;
        self.routes.complete &= certain && !self.stack.is_empty();
        let package = match (frame.package.clone(), draft.package) {
            (Some(outer), Some(inner)) if self.config.at_least(4, 0, 0) => Some(format!("{outer}.{inner}")),
            (Some(outer), Some(inner)) => Some(format!("{inner}.{outer}")),
            (outer, inner) => outer.or(inner),
        };
        let mut controller = draft.controller.or(frame.controller.clone());
        if let Some(to) = &draft.to {
            let parts = || to.split('#').filter(|part| !part.is_empty()).map(str::to_owned);
            (controller, draft.action) = (parts().next(), parts().next_back());
        }
        if let (Some(package), Some(controller)) = (&package, &mut controller) {
            let repeats =
                controller.to_lowercase().starts_with(&format!("{}/", package.replace('.', "/").to_lowercase()));
            if repeats && self.config.at_least(4, 0, 2) {
                return self.refuse("the controller repeats the package of its block", &origin.place);
            }
            *controller = format!("{package}.{controller}");
        }
        let Some(written) = draft.pattern.or(draft.name.as_deref().map(hyphenize)) else {
            return if certain {
                self.refuse("a route needs a name or a pattern", &origin.place)
            };
        };
        let action = draft.action.or(draft.name.clone().filter(|_| !written.contains("[action]")));
        let (written, globs) = pattern::without_globs(&written);
        let globs = globs.into_iter().map(|name| (name, ".*".into()));
        let constraints: Vec<_> = globs.chain(draft.constraints).chain(frame.constraints.iter().cloned()).collect();
        if written.matches('(').count() > pattern::MOST_OPTIONAL_PARTS {
            self.routes.complete = false;
            return;
        }
        let Some(patterns) = pattern::expand(&frame.full_pattern(&written)) else {
            return self.refuse("optional parts of a pattern must be nested", &origin.place);
        };
        let middleware = draft.middleware.unwrap_or(frame.middleware.clone());
        for pattern in patterns {
            let unless_variable = |value: &Option<String>, variable| {
                value.clone().filter(|_| !pattern.contains(variable)).unwrap_or_default()
            };
            self.routes.all.push(Route {
                name: frame.full_name(draft.name.as_deref().unwrap_or_default()),
                methods: draft.methods.clone().filter(|_| self.keeps_methods).unwrap_or_default(),
                pattern: pattern::normalize(&pattern),
                controller: unless_variable(&controller, "[controller]"),
                action: unless_variable(&action, "[action]"),
                redirect: draft.redirect.clone(),
                constraints: constraints.clone(),
                binding: draft.binding.clone().or(frame.binding.clone()),
                middleware: middleware.clone(),
                certain,
                origin: origin.clone(),
                takes_longer_paths: false,
                regex: OnceLock::new(),
            });
        }
    }

    /// Constrains the last route, and the unbroken run of routes of the same name before it.
    pub fn constrain_last(&mut self, call: &mut Invocation) {
        call.bind(if call.name == "wherein" { "variableName,values" } else { "variableName,pattern" });
        let choices = |values: Vec<Value>| {
            let texts = values.iter().filter_map(Value::text).map(str::trim).filter(|text| !text.is_empty());
            format!("(?:{})", texts.map(regex_lite::escape).collect::<Vec<_>>().join("|"))
        };
        let regex = match &call.name["where".len()..] {
            "number" => Some(r"\d+".into()),
            "alpha" => Some("[a-zA-Z]+".into()),
            "alphanumeric" => Some("[a-zA-Z0-9]+".into()),
            "uuid" => Some("[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}".into()),
            "slug" => Some("[a-z0-9]+(?:-[a-z0-9]+)*".into()),
            "in" => call.get("values").and_then(|values| values.value.items()).map(choices),
            "match" => call.text("pattern").map(str::to_owned),
            _ => None,
        };
        let Some(name) = self.routes.all.last().map(|last| last.name.clone()) else {
            return if self.routes.complete {
                self.refuse("there is no route to constrain", &call.place)
            };
        };
        let known = regex.is_some() && call.knows("variableName");
        self.routes.complete &= known;
        let run = self.routes.all.iter_mut().rev().take_while(|route| route.name.eq_ignore_ascii_case(&name));
        for route in run.take(if name.is_empty() { 1 } else { usize::MAX }) {
            route.certain &= known;
            for variable in call.items("variableName") {
                if let Some(regex) = regex.clone().filter(|_| route.pattern.contains(&format!("[{}]", variable.text))) {
                    route.constraints.insert(0, (variable.text, regex));
                }
            }
        }
    }
}
