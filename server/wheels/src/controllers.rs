//! Controllers: their actions, and what `config()` puts around them.

use std::sync::Arc;

use super::{
    Cause, Class, Definition, Gap, Located, Place, Snapshot,
    eval::{self, Host, Invocation, Reply, Value},
};

/// The `only` and `except` of a declaration.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ActionList {
    pub only: Vec<Located>,
    pub except: Vec<Located>,
}

impl ActionList {
    fn of(call: &Invocation) -> Self {
        Self { only: call.items("only"), except: call.items("except") }
    }

    /// As filters and verifications read it.
    pub fn includes(&self, action: &str) -> bool {
        let lists = |list: &[Located]| list.iter().any(|item| item.is(action));
        lists(&self.only) || if self.except.is_empty() { self.only.is_empty() } else { !lists(&self.except) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Filter {
    pub through: Located,
    pub is_after: bool,
    pub actions: ActionList,
    /// False under a condition that the source does not settle.
    pub certain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verification {
    pub params: Vec<Located>,
    /// The type that each of `params` must have, where it is given.
    pub param_types: Vec<Located>,
    pub handler: Option<Located>,
    pub actions: ActionList,
    pub place: Place,
}

/// A `usesLayout` call.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LayoutRule {
    /// A template, or a function that chooses one. `None` when it is computed.
    pub template: Option<Located>,
    pub actions: ActionList,
    pub use_default: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LayoutChoice {
    /// The path that Wheels includes, which may not exist.
    File(String),
    None,
    Unknown,
}

#[derive(Debug, Clone, Default)]
pub struct Controller {
    /// As its file spells it: `admin.Posts`.
    pub name: String,
    /// `None` when Wheels uses the base controller.
    pub path: Option<String>,
    pub class: Arc<Class>,
    /// In the order that they run.
    pub filters: Vec<Filter>,
    pub verifications: Vec<Verification>,
    pub layouts: Vec<LayoutRule>,
    /// Those of `provides`, beside HTML.
    pub formats: Vec<Located>,
    /// The `protectsFromForgery` that `config()` reaches.
    pub forgery_protection: Option<Place>,
    /// The actions that refuse a POST without a token. `None` when there are none, or they are not known.
    pub token_actions: Option<ActionList>,
    /// The names given to `inject`.
    pub services: Vec<Located>,
    /// Whether all of `config()` is known.
    pub complete: bool,
    /// What may hide some of its declarations. One that is only conditional is listed, and is no gap.
    pub gaps: Vec<Gap>,
}

impl Controller {
    /// The functions that a URL can reach, inherited ones included. A view alone also makes an action.
    pub fn actions(&self) -> impl Iterator<Item = &Definition> {
        self.class.functions().filter(|definition| is_action(definition))
    }

    pub fn action(&self, name: &str) -> Option<&Definition> {
        self.class.function(name).filter(|definition| is_action(definition))
    }

    pub fn demands_token(&self, action: &str) -> bool {
        self.token_actions.as_ref().is_some_and(|actions| actions.includes(action))
    }

    pub fn filters_for(&self, action: &str) -> impl Iterator<Item = &Filter> {
        self.filters.iter().filter(move |filter| filter.actions.includes(action))
    }
}

fn is_action(definition: &Definition) -> bool {
    let name = definition.name();
    let is_special = ["config", "init", "onMissingMethod"].iter().any(|own| own.eq_ignore_ascii_case(name));
    definition.is_public() && !is_special && !name.starts_with('$')
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    controller: Controller,
}

impl Host for Reader<'_> {
    const PLUGIN_TARGET: Option<&'static str> = Some("controller");

    fn call(&mut self, call: &mut Invocation) -> Reply {
        let controller = &mut self.controller;
        let mut is_settled = true;
        match call.name.as_str() {
            "filters" if call.receiver.is_none() => {
                call.bind("through,type,only,except,placement");
                let is = |name, value: &str| call.text(name).is_some_and(|own| own.eq_ignore_ascii_case(value));
                for through in call.items("through") {
                    let at = if call.get("placement").is_none() || is("placement", "append") {
                        controller.filters.len()
                    } else {
                        0
                    };
                    let certain = call.certain && call.knows("only,except,type");
                    controller.filters.insert(
                        at,
                        Filter { through, is_after: is("type", "after"), actions: ActionList::of(call), certain },
                    );
                }
            }
            "verifies" => {
                call.bind("only,except,post,get,ajax,cookie,session,params,handler");
                let (params, handler, actions) = (call.items("params"), call.located("handler"), ActionList::of(call));
                let (param_types, place) = (call.items("paramstypes"), call.place.clone());
                controller.verifications.push(Verification { params, param_types, handler, actions, place });
            }
            "useslayout" => {
                call.bind("template,ajax,except,only,useDefault");
                let template =
                    call.located("template").filter(|_| call.certain && call.knows("only,except,useDefault"));
                controller.layouts.push(LayoutRule {
                    template,
                    actions: ActionList::of(call),
                    use_default: call.flag("useDefault") != Some(false),
                });
            }
            "provides" => {
                call.bind("formats");
                controller.formats.extend(call.items("formats/format"));
            }
            "inject" => {
                call.bind("name");
                controller.services.extend(call.items("name"));
            }
            "protectsfromforgery" => {
                call.bind("with,only,except");
                let ignores = call.text("with").is_some_and(|with| with.eq_ignore_ascii_case("ignore"));
                let refuses = call.certain && call.knows("with,only,except") && !ignores;
                controller.token_actions = refuses.then(|| ActionList::of(call));
                controller.forgery_protection = Some(call.place.clone());
            }
            "setfilterchain" | "setverificationchain" => is_settled = false,
            "caches" | "config" | "init" => return Reply::Value(Value::Unknown),
            _ => {
                controller.gaps.extend(self.snapshot.hidden_declarations("controller", &controller.class, call));
                return Reply::Unhandled;
            }
        }
        if !is_settled || !call.knows("through,type,only,except,template,formats,format,name") {
            let cause = Cause::Computed(self.snapshot.written_name(call));
            controller.gaps.push(Gap { cause, place: call.place.clone() });
        }
        controller.complete &= call.certain;
        Reply::Value(Value::Unknown)
    }
}

impl Snapshot {
    /// The controllers that have a file, without the base `Controller` and the framework's `Wheels`.
    pub fn controller_names(&self) -> Vec<String> {
        let names = self.components_under(&self.config().controllers).into_iter().map(|(name, _)| name);
        names.filter(|name| !name.eq_ignore_ascii_case("Controller") && !name.eq_ignore_ascii_case("Wheels")).collect()
    }

    /// The controller of this name, such as `admin.posts`. Any name gives one: see [`Controller::path`].
    pub fn controller(&self, name: &str) -> Arc<Controller> {
        if let Some(controller) = self.kept(name) {
            return controller;
        }
        let folders = &self.config().controllers;
        match self.component_in(folders, name) {
            Some((own, _)) if own != name => self.controller(&own),
            Some((own, path)) => self.derive(name, |snapshot| {
                // Looked up again, so that the value rests on where its name leads.
                let (own, path) = snapshot.component_in(&snapshot.config().controllers, name).unwrap_or((own, path));
                snapshot.read_controller(own, &path)
            }),
            None => {
                let base = self
                    .component_in(folders, "Controller")
                    .map(|(name, _)| Controller::clone(&self.controller(&name)));
                let bare = || Controller { class: Arc::new(Class::empty()), complete: true, ..Controller::default() };
                Arc::new(Controller { name: name.into(), path: None, ..base.unwrap_or_else(bare) })
            }
        }
    }

    fn read_controller(&self, name: String, path: &str) -> Controller {
        let class = self.class(path);
        let controller =
            Controller { name, path: Some(path.into()), class: class.clone(), complete: true, ..Controller::default() };
        let mut reader = Reader { snapshot: self, controller };
        let unread = eval::run_constructor(self, &class, &mut reader);
        let mut controller = reader.controller;
        controller.gaps.extend(unread);
        controller.complete &= controller.gaps.is_empty();
        controller
    }

    /// The layout around an action's view, unless its `renderView` names another.
    pub fn layout(&self, controller: &Controller, action: &str) -> LayoutChoice {
        // Wheels looks at every rule, but each one overwrites what those before it chose.
        let Some(rule) = controller.layouts.last() else { return self.named_layout(&controller.name, "true") };
        let lists = |list: &[Located]| list.iter().any(|item| item.is(action));
        let applies = !lists(&rule.actions.except) && (rule.actions.only.is_empty() || lists(&rule.actions.only));
        match rule.template.as_ref().filter(|template| controller.class.function(&template.text).is_none()) {
            Some(template) if applies => self.named_layout(&controller.name, &template.text),
            Some(_) => self.named_layout(&controller.name, &rule.use_default.to_string()),
            None => LayoutChoice::Unknown,
        }
    }

    /// What a `layout` argument chooses: a template, `true` for the default or `false` for none.
    pub fn named_layout(&self, controller: &str, layout: &str) -> LayoutChoice {
        let views = &self.config().views;
        match Value::Text(layout.into()).truth() {
            Some(true) => {
                let own = self.find(&format!("{views}/{controller}/layout.cfm"));
                LayoutChoice::File(own.unwrap_or_else(|| self.template_path(controller, "/layout")))
            }
            None if !layout.is_empty() => LayoutChoice::File(self.template_path(controller, layout)),
            _ => LayoutChoice::None,
        }
    }
}
