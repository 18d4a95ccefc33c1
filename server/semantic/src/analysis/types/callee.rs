//! What a call reaches.

use std::{rc::Rc, sync::Arc};

use syntax::{Call, Node};
use wheels::{ApiFunction, ApiScope, Class, Definition, DynamicMethod, FileKind, MethodKind, Model};

use super::{ModelType, Shape, Type};
use crate::Analysis;

/// The builder methods that a model class answers to.
const BUILDER_STARTS: &str =
    "where orWhere whereNull whereNotNull whereBetween whereIn whereNotIn orderBy limit offset";

#[derive(Debug, Clone)]
pub enum Callee<'s> {
    /// A function of the app, a plugin or a package.
    App(Definition),
    Framework(&'s ApiFunction),
    Dynamic(Arc<Model>, DynamicMethod),
    /// `findOneBy`, `findAllBy` or `findOrCreateBy`, followed by several names or an unknown one.
    Finder(Arc<Model>, &'static str),
    /// A function of CFML itself, a method of something whose type is not known, or a mistake.
    Unknown,
}

/// A [`Callee`] that borrows nothing: a function of the framework is its position in the API.
pub(crate) enum Kept {
    Framework(usize),
    Other(Callee<'static>),
}

/// Where the methods of one receiver come from, in the order that they are tried.
#[derive(Clone, Default)]
pub struct Surface {
    pub classes: Vec<Arc<Class>>,
    /// The target that plugins name: `model`, `controller` or `global`.
    pub mixins: Option<&'static str>,
    pub scopes: &'static [ApiScope],
    pub model: Option<ModelType>,
}

pub(super) struct Target<'s> {
    pub callee: Callee<'s>,
    pub surface: Rc<Surface>,
    /// `None` for the file's own functions.
    pub receiver: Option<Type>,
}

fn is_own(receiver: Node) -> bool {
    ["this", "variables", "super"].iter().any(|name| receiver.is_identifier(name))
}

impl Surface {
    /// Whether the receiver has this function of one of its `scopes`.
    pub fn offers(&self, function: &ApiFunction) -> bool {
        let starts_builder = || BUILDER_STARTS.split(' ').any(|name| name == function.name);
        let shape = self.model.as_ref().map(|model| model.shape);
        self.scopes.contains(&function.scope)
            && (function.scope != ApiScope::QueryBuilder || shape == Some(Shape::Builder) || starts_builder())
    }
}

impl Analysis<'_> {
    /// What can be called on a receiver, or with none. `None` when its type is not known.
    pub fn surface(&self, receiver: Option<Node>) -> Option<Rc<Surface>> {
        match receiver.filter(|receiver| !is_own(*receiver)) {
            Some(other) => self.surface_of(self.type_of(other).as_ref()).map(Rc::new),
            None => Some(self.surface_inside(receiver)),
        }
    }

    fn surface_inside(&self, receiver: Option<Node>) -> Rc<Surface> {
        let mut surface = self.own_surface.get_or_init(|| self.own_surface().into()).clone();
        if receiver.is_some_and(|node| node.is_identifier("super")) {
            let mut parents = Class::clone(&surface.classes[0]);
            parents.definitions.retain(|definition| definition.level > 0);
            Rc::make_mut(&mut surface).classes = vec![Arc::new(parents)];
        }
        surface
    }

    fn surface_of(&self, held: Option<&Type>) -> Option<Surface> {
        use ApiScope::*;
        let of = |scopes| Surface { scopes, ..Surface::default() };
        Some(match held {
            Some(Type::Model(model)) => match model.shape {
                Shape::Class | Shape::Object | Shape::ObjectOrFalse => Surface {
                    classes: vec![self.snapshot.model(&model.name).class.clone(), self.snapshot.globals()],
                    mixins: Some("model"),
                    scopes: &[Model, QueryBuilder, Global],
                    model: Some(model.clone()),
                },
                Shape::Builder => Surface { model: Some(model.clone()), ..of(&[QueryBuilder]) },
                Shape::Query | Shape::Row | Shape::Array => return None,
            },
            Some(Type::Component(path)) => Surface { classes: vec![self.snapshot.class(path)], ..of(&[]) },
            Some(Type::Table(_)) => of(&[TableBuilder]),
            Some(Type::Api(Global)) => Surface { classes: vec![self.snapshot.globals()], ..of(&[Global]) },
            Some(Type::Api(Expectation)) => of(&[Expectation]),
            Some(Type::Api(TestClient)) => of(&[TestClient]),
            Some(Type::Api(_)) => of(&[Mapper]),
            // The mapper also arrives as the parameter of a callback.
            None if self.kind == FileKind::Routes => of(&[Mapper]),
            Some(Type::Rows(_) | Type::Struct | Type::Array | Type::Scalar(_) | Type::Union(_)) | None => return None,
        })
    }

    /// What a call reaches for each type that its receiver can have, and whether the receiver can have others.
    /// Unlike [`Analysis::callee`], this may be asked while types are being worked out.
    pub(super) fn targets(&self, call: Call) -> (Vec<Target<'_>>, bool) {
        let Some(receiver) = call.receiver().filter(|receiver| !is_own(*receiver)) else {
            let surface = self.surface_inside(call.receiver());
            return (vec![Target { callee: self.callee_of(call, &surface), surface, receiver: None }], false);
        };
        let types = self.types_of(receiver);
        let held = types.known().iter().map(Some).chain(types.is_open.then_some(None));
        let (mut targets, mut is_open) = (Vec::new(), false);
        for held in held {
            match self.surface_of(held).map(Rc::new) {
                Some(surface) => {
                    let callee = self.callee_on(&surface, call.name());
                    targets.push(Target { callee, surface, receiver: held.cloned() });
                }
                None => is_open = true,
            }
        }
        (targets, is_open)
    }

    /// The app's functions that a call can run, and whether it can run something else.
    pub(crate) fn functions_called(&self, call: Call) -> (Vec<Definition>, bool) {
        let (targets, mut reaches_others) = self.targets(call);
        let mut definitions = Vec::new();
        for target in targets {
            match target.callee {
                // `init` gives its component, whatever the parent that declares it takes `this` for.
                Callee::App(definition) if call.is_named("init") && target.receiver.is_some() => {
                    definitions.push(definition);
                    reaches_others = true;
                }
                Callee::App(definition) => definitions.push(definition),
                _ => reaches_others = true,
            }
        }
        (definitions, reaches_others)
    }

    fn own_surface(&self) -> Surface {
        let (mixins, scopes): (_, &[_]) = match self.kind {
            FileKind::Model(_) => (Some("model"), &[ApiScope::Model, ApiScope::QueryBuilder, ApiScope::Global]),
            // Jobs and included files often have the global functions, in ways that their source does not show.
            FileKind::Other => (None, &[ApiScope::Global]),
            _ => (Some(if self.runs_in_controller() { "controller" } else { "global" }), self.kind.scopes()),
        };
        let model = self.own_model().map(|owner| ModelType::new(Shape::Object, &owner.name, owner.certain));
        Surface { classes: self.classes().to_vec(), mixins, scopes, model }
    }

    pub fn callee(&self, call: Call) -> Callee<'_> {
        let find = || Some(self.callee_of(call, &*self.surface(call.receiver())?));
        self.kept_callee(call).or_else(find).unwrap_or(Callee::Unknown)
    }

    fn kept_callee(&self, call: Call) -> Option<Callee<'_>> {
        Some(match self.callees.borrow().get(&call.id())? {
            Kept::Framework(position) => Callee::Framework(&self.api.functions[*position]),
            Kept::Other(callee) => callee.clone(),
        })
    }

    /// The same for a call whose receiver's surface is at hand.
    pub(crate) fn callee_of(&self, call: Call, surface: &Surface) -> Callee<'_> {
        if let Some(callee) = self.kept_callee(call) {
            return callee;
        }
        let callee = self.callee_on(surface, call.name());
        let kept = match callee.clone() {
            Callee::Framework(function) => Kept::Framework(self.api.position(function)),
            Callee::App(definition) => Kept::Other(Callee::App(definition)),
            Callee::Dynamic(model, method) => Kept::Other(Callee::Dynamic(model, method)),
            Callee::Finder(model, form) => Kept::Other(Callee::Finder(model, form)),
            Callee::Unknown => Kept::Other(Callee::Unknown),
        };
        self.callees.borrow_mut().insert(call.id(), kept);
        callee
    }

    pub fn callee_on(&self, surface: &Surface, name: &str) -> Callee<'_> {
        let in_plugin = || {
            let mixins = self.search.mixins.get_or_init(|| self.snapshot.mixins());
            mixins.function(surface.mixins?, name).cloned()
        };
        let own = surface.classes.iter().find_map(|class| class.function(name)).cloned().or_else(in_plugin);
        let dynamic = || {
            let on = surface.model.as_ref()?;
            let model = self.snapshot.model(&on.name);
            match model.dynamic_method(name) {
                Some(method) if on.shape == Shape::Builder && method.kind != MethodKind::Scope => None,
                Some(method) => Some(Callee::Dynamic(model, method)),
                None => Some(Callee::Finder(model, Model::finder(name)?.0)),
            }
        };
        own.map(Callee::App)
            .or_else(|| self.framework_function(surface, name).map(Callee::Framework))
            .or_else(dynamic)
            .unwrap_or(Callee::Unknown)
    }

    /// The framework's function of this name, even where the app overrides it.
    pub fn framework_function(&self, surface: &Surface, name: &str) -> Option<&ApiFunction> {
        let mut in_each_scope = surface.scopes.iter().filter_map(|scope| self.api.function(&[*scope], name));
        let function = in_each_scope.find(|function| surface.offers(function))?;
        // A builder hands the arguments of its finders on to the model.
        let hands_on = function.scope == ApiScope::QueryBuilder && function.parameters.is_empty();
        Some(self.api.function(&[ApiScope::Model], name).filter(|_| hands_on).unwrap_or(function))
    }
}

impl Callee<'_> {
    /// The model and its function that a dynamic method hands its named arguments to.
    pub fn delegate(&self) -> Option<(String, &'static str)> {
        let finder = |finder: &str| if finder == "findAllBy" { "findAll" } else { "findOne" };
        let (model, kind) = match self {
            Self::Finder(model, form) => return Some((model.name.clone(), finder(form))),
            Self::Dynamic(model, method) => (model, &method.kind),
            _ => return None,
        };
        match kind {
            MethodKind::Finder(form, _) => Some((model.name.clone(), finder(form))),
            MethodKind::Association(form, name) => {
                let association = model.association(name).filter(|association| !association.model.is_empty())?;
                let function = match *form {
                    "*" if association.kind == wheels::AssociationKind::HasMany => "findAll",
                    "*" | "findOne%" => "findOne",
                    "has*" => "exists",
                    "%Count" => "count",
                    "new*" | "new%" => "new",
                    "create*" | "create%" => "create",
                    "deleteAll*" => "deleteAll",
                    _ => return None,
                };
                Some((association.model.clone(), function))
            }
            _ => None,
        }
    }
}
