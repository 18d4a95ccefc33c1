//! What the arguments of the framework's functions name.

use syntax::{Call, Node, Pair};
use wheels::{ApiFunction, ApiScope, FileKind, TemplateKind};

use super::{Analysis, Callee, ModelType, Shape, Surface, Type};
use crate::mention::{Clause, Mention, MethodRole, Target};

/// Functions that hand `route`, `controller` and `action` on to `URLFor` without declaring them.
const PAGINATION: &str =
    "paginationLinks paginationNav pageNumberLinks firstPageLink lastPageLink nextPageLink previousPageLink verifies";

/// A call, read with the signature of the framework function that gets its arguments.
#[derive(Clone, Copy)]
pub struct Bound<'a, 'f> {
    pub call: Call<'a>,
    pub function: &'f ApiFunction,
    /// False for a dynamic method, whose positional arguments are its own.
    pub by_position: bool,
}

impl<'a> Bound<'a, '_> {
    /// Each argument with its parameter's name in lower case.
    pub fn arguments(self) -> impl Iterator<Item = (String, Pair<'a>)> {
        self.call.arguments().enumerate().filter_map(move |(position, argument)| {
            let name = match argument.name() {
                Some(name) => self.function.parameter(name).map_or(name, |parameter| &parameter.name),
                None if argument.is_positional() && self.by_position => {
                    self.function.parameters.get(position).map_or("", |parameter| &parameter.name)
                }
                None => return None,
            };
            Some((name.to_ascii_lowercase(), argument))
        })
    }

    /// An argument that is given and is not an empty string.
    pub fn get(self, parameter: &str) -> Option<Node<'a>> {
        let value = self.arguments().find(|(name, _)| name == parameter)?.1.value();
        (value.constant().as_deref() != Some("")).then_some(value)
    }

    pub fn text(self, parameter: &str) -> Option<String> {
        Some(self.get(parameter)?.constant()?.trim().to_owned())
    }

    pub fn builds_url(self) -> bool {
        self.function.parameter("route").is_some() || PAGINATION.split(' ').any(|name| name == self.function.name)
    }
}

/// False where the app or a plugin replaces the function, unless it hands this argument on as it is.
fn reaches_framework(callee: &Callee, parameter: &str, argument: Pair) -> bool {
    let Callee::App(own) = callee else { return true };
    own.passes_on(parameter) && (!argument.is_positional() || own.function().parameters().next().is_none())
}

pub fn certain_if(mentions: Vec<Mention>, certain: bool) -> Vec<Mention> {
    mentions.into_iter().map(|mention| mention.certain_if(certain)).collect()
}

/// The argument's name, where that is what names something.
pub fn key<'a>(argument: Pair<'a>, target: Target) -> Vec<Mention<'a>> {
    let named = argument.name().zip(argument.name_span());
    Vec::from_iter(named.map(|(name, span)| Mention::new(argument.value(), name, span, target)))
}

impl<'a> Analysis<'a> {
    /// The name that an argument is.
    pub(super) fn one(&self, value: Node<'a>, target: Target) -> Vec<Mention<'a>> {
        self.all_written(value).iter().filter_map(|written| written.whole(target.clone())).collect()
    }

    /// The names in an argument's comma list.
    pub(super) fn list(&self, value: Node<'a>, target: Target) -> Vec<Mention<'a>> {
        self.all_written(value).iter().flat_map(|written| written.list(&target)).collect()
    }

    pub(super) fn in_arguments(&self, call: Call<'a>, surface: &Surface, callee: &Callee) -> Vec<Mention<'a>> {
        let mut mentions = self.templates(call);
        let delegate = callee.delegate();
        let borrowed = self.borrowed_helper(call).filter(|_| matches!(callee, Callee::Unknown));
        let function = match &delegate {
            Some((_, function)) => self.api.function(&[ApiScope::Model], function),
            None => self.framework_function(surface, call.name()).or(borrowed),
        };
        let Some(function) = function else { return mentions };
        let bound = Bound { call, function, by_position: delegate.is_none() };
        let on = match (delegate, &surface.model) {
            (Some((model, _)), Some(on)) => {
                Some(ModelType::new(Shape::Class, &self.snapshot.model(&model).name, on.certain))
            }
            (_, on) => on.clone(),
        };
        let is_borrowed = borrowed.is_some() || (self.kind == FileKind::Other && call.is_on_self());
        for (parameter, argument) in bound.arguments() {
            let found = match function.scope {
                ApiScope::Model | ApiScope::QueryBuilder => {
                    self.in_model_call(bound, on.as_ref(), &parameter, argument)
                }
                ApiScope::Mapper => self.in_mapper_call(bound, &parameter, argument.value()),
                ApiScope::Migration | ApiScope::TableBuilder => self.in_migration(bound, &parameter, argument.value()),
                _ => self.in_helper(bound, &parameter, argument),
            };
            mentions.extend(found.into_iter().map(|mention| {
                let mention = Mention { argument: Some((call, parameter.clone())), ..mention };
                mention.certain_if(!is_borrowed && reaches_framework(callee, &parameter, argument))
            }));
        }
        mentions
    }

    /// Global functions are mixed into controllers, and events and plugins may run in one, so they use its helpers too.
    fn borrowed_helper(&self, call: Call) -> Option<&ApiFunction> {
        let may_borrow = matches!(self.kind, FileKind::Global | FileKind::Event | FileKind::Other) && call.is_on_self();
        may_borrow.then(|| self.api.function(&[ApiScope::Controller, ApiScope::View], call.name()))?
    }

    fn own_controller_name(&self) -> (String, bool) {
        self.own_controller().map_or((String::new(), false), |owner| (owner.name.clone(), owner.certain))
    }

    fn templates(&self, call: Call<'a>) -> Vec<Mention<'a>> {
        let borrowed = self.borrowed_helper(call);
        if !self.runs_in_controller() && borrowed.is_none() {
            return Vec::new();
        }
        let (controller, certain) = self.own_controller_name();
        let mut mentions = Vec::new();
        for used in self.snapshot.templates_named(&controller, call, |name| self.is_typed(name.span())) {
            let Some((_, argument, position)) = used.argument.argument_of() else { continue };
            let function = self.api.function(self.kind.scopes(), call.name()).or(borrowed);
            let by_position = || Some(function?.parameters.get(position)?.name.as_str());
            let parameter = argument.name().or_else(by_position).unwrap_or_default().to_ascii_lowercase();
            let other = function.and_then(|function| Bound { call, function, by_position: true }.get("controller"));
            let other = other.filter(|_| parameter == "action").map(|name| name.constant().unwrap_or_default());
            let controller = other.as_deref().unwrap_or(&controller);
            for mention in self.all_written(used.argument).iter().filter_map(|name| name.whole(Target::Variable)) {
                let certain = other.as_ref().map_or(certain, |other| !other.is_empty());
                let mention = self.template(mention, used.kind, call, controller, certain);
                let mention = Mention { argument: Some((call, parameter.clone())), ..mention };
                mentions.push(mention.certain_if(borrowed.is_none()));
            }
        }
        mentions
    }

    /// Makes a mention one of the template that its name leads to.
    fn template(
        &self,
        name: Mention<'a>,
        kind: TemplateKind,
        call: Call,
        controller: &str,
        certain: bool,
    ) -> Mention<'a> {
        let is_absolute = name.name.starts_with('/');
        let path = (!name.computed && (is_absolute || !controller.is_empty())).then(|| {
            if call.name().to_ascii_lowercase().ends_with("partial") {
                self.snapshot.partial_path(controller, &name.name)
            } else {
                self.snapshot.template_path(controller, &name.name)
            }
        });
        let target = Target::Template { kind, controller: controller.into(), path };
        Mention { target, ..name }.certain_if(certain || is_absolute)
    }

    fn in_helper(&self, bound: Bound<'a, '_>, parameter: &str, argument: Pair<'a>) -> Vec<Mention<'a>> {
        let value = argument.value();
        match (bound.function.name.as_str(), parameter) {
            ("model", "name") | ("seedOnce", "modelname") => self.one(value, Target::Model),
            ("seedOnce", "uniqueproperties") => bound.text("modelname").map_or_else(Vec::new, |model| {
                self.list(value, Target::Column { models: vec![model], clause: Clause::Argument })
            }),
            ("controller", "name") | ("renderView" | "renderWith", "controller") => {
                self.one(value, Target::Controller { package: String::new() })
            }
            ("set" | "get", "functionname") => self.list(value, Target::FrameworkFunction),
            ("set", _) if bound.get("functionname").is_none() => key(argument, Target::Setting),
            ("get", "name") if bound.get("functionname").is_none() => self.one(value, Target::Setting),
            ("filters", "through") => self.methods(value, MethodRole::Filter),
            ("verifies", "handler") => self.methods(value, MethodRole::Handler),
            ("usesLayout", "template" | "ajax") => {
                let is_function = |name: &Mention| self.controller().class.function(&name.name).is_some();
                self.methods(value, MethodRole::Handler).into_iter().filter(is_function).collect()
            }
            ("filters" | "verifies" | "usesLayout" | "protectsFromForgery", "only" | "except")
            | ("caches" | "onlyProvides" | "clearCachableActions", "action") => {
                let (controller, certain) = self.own_controller_name();
                certain_if(self.list(value, Target::Action { controller }), certain)
            }
            ("sendEmail", "template" | "layout") if value.boolean().is_none() => {
                let (controller, certain) = self.own_controller_name();
                let kind = if parameter == "layout" { TemplateKind::Layout } else { TemplateKind::View };
                let names = self.list(value, Target::Variable).into_iter();
                names.map(|name| self.template(name, kind, bound.call, &controller, certain)).collect()
            }
            ("processRequest", "params") => {
                let get = |name: &str| value.entry(name);
                let given = ["route", "controller", "action"].into_iter().filter_map(|name| Some((name, get(name)?)));
                given.flat_map(|(name, value)| self.in_url(name, value, &get)).collect()
            }
            (_, "route" | "controller" | "action") if bound.builds_url() => {
                self.in_url(parameter, value, &|name| bound.get(name))
            }
            _ if bound.builds_url() => {
                let (routes, route) = (self.snapshot.routes(), bound.text("route").unwrap_or_default());
                let is_key = routes.named(&route).flat_map(|route| route.variables()).any(|name| argument.is(name));
                if is_key { key(argument, Target::RouteKey { route }) } else { Vec::new() }
            }
            ("select" | "selectTag", "valuefield" | "textfield") => {
                let options = bound.get("options").and_then(|options| self.model_of(options));
                let column = options.map(|on| Target::Column { models: on.models(), clause: Clause::Loose });
                certain_if(column.map(|column| self.one(value, column)).unwrap_or_default(), false)
            }
            (_, "objectname" | "association" | "property") if bound.function.parameter("objectName").is_some() => {
                self.in_form_helper(bound, parameter, value)
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn methods(&self, value: Node<'a>, role: MethodRole) -> Vec<Mention<'a>> {
        certain_if(self.list(value, Target::Method(role)), self.owner().is_some_and(|owner| owner.certain))
    }

    /// One of the arguments that choose a URL. `get` gives any of them.
    fn in_url(&self, parameter: &str, value: Node<'a>, get: &dyn Fn(&str) -> Option<Node<'a>>) -> Vec<Mention<'a>> {
        match parameter {
            "route" => self.one(value, Target::Route),
            "controller" => {
                certain_if(self.one(value, Target::Controller { package: String::new() }), get("route").is_none())
            }
            _ => {
                let (controller, certain) = match get("controller").map(Node::constant) {
                    Some(Some(name)) => {
                        (self.snapshot.controller(&wheels::dispatched_controller(&name)).name.clone(), true)
                    }
                    Some(None) => (String::new(), false),
                    None => self.own_controller_name(),
                };
                certain_if(self.one(value, Target::Action { controller }), certain && get("route").is_none())
            }
        }
    }

    fn in_form_helper(&self, bound: Bound<'a, '_>, parameter: &str, value: Node<'a>) -> Vec<Mention<'a>> {
        if parameter == "objectname" {
            return Vec::from_iter(self.variable_in_string(value));
        }
        let Some(object) = bound.get("objectname") else { return Vec::new() };
        let by_name = || {
            let model = self.snapshot.model(self.variable(object)?.0);
            model.path.as_ref().map(|_| ModelType::new(Shape::Object, &model.name, false))
        };
        let held = self.variable_type(object).or_else(|| self.type_of(object)).and_then(Type::into_model);
        let Some(ModelType { name: mut model, certain, .. }) = held.or_else(by_name) else { return Vec::new() };
        let mut mentions = Vec::new();
        let association = if parameter == "association" { Some(value) } else { bound.get("association") };
        for step in association.map(|path| self.list(path, Target::Variable)).unwrap_or_default() {
            let next = self.other_end(&model, &step.name);
            if parameter == "association" {
                mentions.push(Mention { target: Target::Association { model }, ..step });
            }
            let Some(next) = next else { return certain_if(mentions, certain) };
            model = next;
        }
        if parameter == "property" {
            mentions = self.one(value, Target::Column { models: vec![model], clause: Clause::Form });
        }
        certain_if(mentions, certain)
    }

    /// The schema is the one after all migrations, so a name that it lacks may have been right at the time.
    fn in_migration(&self, bound: Bound<'a, '_>, parameter: &str, value: Node<'a>) -> Vec<Mention<'a>> {
        let built = || match self.type_of(bound.call.receiver()?)? {
            Type::Table(table) => table,
            _ => None,
        };
        let column_of = |table: Option<String>| table.map(|table| Target::TableColumn { table });
        let target = match parameter {
            "table" | "referencetable" | "oldname" | "newname" => Some(Target::Table { models: Vec::new() }),
            "name" if bound.function.name.ends_with("Table") => Some(Target::Table { models: Vec::new() }),
            "referencecolumn" => column_of(bound.text("referencetable")),
            "columnname" | "columnnames" | "column" | "newcolumnname" | "aftercolumn" => {
                column_of(bound.text("table").or_else(built))
            }
            _ => None,
        };
        certain_if(target.map(|target| self.list(value, target)).unwrap_or_default(), false)
    }
}
