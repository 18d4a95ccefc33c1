//! The thing that a name stands for, however it is spelt and wherever it is written.

use syntax::{Kind, Span};
use wheels::{ApiScope, Definition, FileKind, MethodKind, Place, Snapshot, dispatched_action, dispatched_controller};

use semantic::{Analysis, Callee, Mention, Target};

/// Names are spelt as they are declared, or else in lower case, so that equal symbols compare equal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Symbol {
    Model(String),
    Route(String),
    Controller(String),
    Action {
        controller: String,
        action: String,
    },
    /// A view, partial or layout, or any included or extended file.
    File(String),
    Association {
        model: String,
        name: String,
    },
    Column {
        model: String,
        name: String,
    },
    Table(String),
    /// A column of a table that no model has.
    TableColumn {
        table: String,
        name: String,
    },
    /// A function of the app, a scope or an enum value, by its declaration.
    Function {
        name: String,
        place: Place,
    },
    Framework {
        name: String,
        scope: ApiScope,
    },
    Setting(String),
    /// With the places that set it.
    Variable {
        name: String,
        places: Vec<Place>,
    },
}

impl Symbol {
    pub fn model(snapshot: &Snapshot, name: &str) -> Self {
        Self::Model(model_name(snapshot, name))
    }

    pub fn route(snapshot: &Snapshot, name: &str) -> Self {
        Self::Route(snapshot.routes().named(name).next().map_or(name.to_lowercase(), |route| route.name.clone()))
    }

    pub fn controller(snapshot: &Snapshot, name: &str) -> Self {
        Self::Controller(controller_name(snapshot, name))
    }

    pub fn action(snapshot: &Snapshot, controller: &str, action: &str) -> Self {
        let (controller, action) = (controller_name(snapshot, controller), dispatched_action(action));
        let declared = snapshot.controller(&controller).class.function(&action).map(|own| own.name().to_owned());
        Self::Action { controller, action: declared.unwrap_or(action.to_lowercase()) }
    }

    pub fn association(snapshot: &Snapshot, model: &str, name: &str) -> Self {
        let name = snapshot.model(model).association(name).map_or(name.to_lowercase(), |own| own.name.text.clone());
        Self::Association { model: model_name(snapshot, model), name }
    }

    pub fn column(snapshot: &Snapshot, model: &str, name: &str) -> Self {
        let name = snapshot.model(model).property(name).map_or(name.to_lowercase(), |own| own.name.clone());
        Self::Column { model: model_name(snapshot, model), name }
    }

    /// The symbol whose name or declaration is at the offset, with that name's span.
    pub fn at(analysis: &Analysis, offset: usize) -> Option<(Span, Self)> {
        let named = |mention: &Mention| Some((mention.span, Self::of(analysis, mention)?));
        analysis.mentions_at(offset).iter().find_map(named).or_else(|| Self::declared_at(analysis, offset))
    }

    pub fn of(analysis: &Analysis, mention: &Mention) -> Option<Self> {
        let (snapshot, name) = (analysis.snapshot, mention.name.as_str());
        Some(match &mention.target {
            _ if mention.computed => return None,
            Target::Model => Self::model(snapshot, name),
            Target::Route => Self::route(snapshot, name),
            Target::RouteKey { route } => Self::route(snapshot, route),
            Target::Controller { package } => Self::controller(snapshot, &format!("{package}{name}")),
            Target::Action { controller } if controller.is_empty() => return None,
            Target::Action { controller } => Self::action(snapshot, controller, name),
            Target::Template { path, .. } | Target::File { path } => Self::File(path.clone()?),
            Target::Association { model } => Self::association(snapshot, model, name),
            Target::Column { models, .. } => match mention.property(snapshot) {
                Some((model, property)) => Self::column(snapshot, &model.name, &property.name),
                None => Self::column(snapshot, models.first()?, name),
            },
            Target::Table { .. } => Self::Table(name.to_lowercase()),
            Target::TableColumn { table } => table_column(snapshot, table, name),
            Target::Method(_) => {
                Self::function(snapshot, analysis.classes().iter().find_map(|class| class.function(name))?)
            }
            Target::Setting => Self::Setting(name.to_lowercase()),
            Target::FrameworkFunction => {
                let function = analysis.api.named(name).iter().min_by_key(|own| own.section.is_empty())?;
                Self::Framework { name: function.name.clone(), scope: function.scope }
            }
            Target::Function => Self::called(snapshot, analysis.callee(mention.node.as_call()?))?,
            Target::Variable => {
                let places: Vec<_> = analysis.bindings(mention.node).into_iter().map(|own| own.place).collect();
                (!places.is_empty()).then(|| Self::Variable { name: name.to_lowercase(), places })?
            }
        })
    }

    fn called(snapshot: &Snapshot, callee: Callee) -> Option<Self> {
        Some(match callee {
            Callee::App(definition) => Self::function(snapshot, &definition),
            Callee::Framework(function) => Self::Framework { name: function.name.clone(), scope: function.scope },
            Callee::Dynamic(model, method) => match method.kind {
                MethodKind::Scope | MethodKind::EnumTest => Self::Function { name: method.name, place: method.place },
                MethodKind::Property(_, name) | MethodKind::Finder(_, name) => {
                    Self::column(snapshot, &model.name, &name)
                }
                MethodKind::Association(_, name) | MethodKind::Shortcut(name) => {
                    Self::association(snapshot, &model.name, &name)
                }
            },
            Callee::Finder(..) | Callee::Unknown => return None,
        })
    }

    fn function(snapshot: &Snapshot, definition: &Definition) -> Self {
        match snapshot.kind_of(&definition.source.path) {
            FileKind::Controller(name) if is_action(snapshot, &name, definition.name()) => {
                Self::action(snapshot, &name, definition.name())
            }
            _ => Self::Function { name: definition.name().into(), place: definition.place() },
        }
    }

    fn declared_at(analysis: &Analysis, offset: usize) -> Option<(Span, Self)> {
        let (snapshot, path) = (analysis.snapshot, &analysis.source.path);
        let is_here = |place: &Place| place.path == *path && place.span.touches(offset);
        if let Some(function) = analysis.source.functions().find(|own| own.name_span().touches(offset)) {
            return Some((
                function.name_span(),
                Self::function(snapshot, snapshot.class(path).function(function.name())?),
            ));
        }
        let node = analysis.source.node_at(offset);
        if node.kind() == Kind::Parameter && node.name_span().touches(offset) {
            let (name, places) = (node.name().to_lowercase(), vec![analysis.source.place(node.name_span())]);
            return Some((node.name_span(), Self::Variable { name, places }));
        }
        let keyword = analysis.source.component().map(|own| own.span().start as usize).map(|at| Span::new(at, at + 9));
        let keyword = keyword.filter(|span| span.touches(offset));
        match &analysis.kind {
            FileKind::Controller(name) => Some((keyword?, Self::controller(snapshot, name))),
            FileKind::Model(name) => keyword.map(|span| (span, Self::model(snapshot, name))).or_else(|| {
                let model = snapshot.model(name);
                let method = model.dynamic_methods().into_iter().find(|method| is_here(&method.place))?;
                Some((method.place.span, Self::called(snapshot, Callee::Dynamic(model, method))?))
            }),
            _ => snapshot.routes().all.iter().find_map(|route| {
                let place = route.origin.name.as_ref().filter(|place| is_here(place))?;
                Some((place.span, Self::Route(route.name.clone())))
            }),
        }
    }
}

/// Whether a function of this controller is meant to be reached by a URL: it is public, and no filter.
pub fn is_action(snapshot: &Snapshot, controller: &str, function: &str) -> bool {
    if controller.is_empty() || controller.eq_ignore_ascii_case("Controller") {
        return false;
    }
    let controller = snapshot.controller(controller);
    controller.action(function).is_some() && !controller.filters.iter().any(|filter| filter.through.is(function))
}

/// The model whose record a route loads, if it has a `binding`.
pub(crate) fn bound_model(snapshot: &Snapshot, route: &wheels::Route) -> Option<String> {
    let binding = route.binding.as_ref()?;
    let controller = route.controller.rsplit('.').next().unwrap_or_default();
    Some(if binding == "true" { snapshot.config().inflector.singularize(controller) } else { binding.clone() })
}

fn model_name(snapshot: &Snapshot, name: &str) -> String {
    let model = snapshot.model(name);
    if model.path.is_some() { model.name.clone() } else { name.to_lowercase() }
}

fn controller_name(snapshot: &Snapshot, name: &str) -> String {
    let controller = snapshot.controller(&dispatched_controller(name));
    if controller.path.is_some() { controller.name.clone() } else { controller.name.to_lowercase() }
}

/// A column is the property of the first model that has it.
fn table_column(snapshot: &Snapshot, table: &str, name: &str) -> Symbol {
    let as_property = |model: &String| {
        let model = snapshot.model(model);
        model.table.as_ref().filter(|own| own.eq_ignore_ascii_case(table))?;
        let mut properties = model.properties.iter();
        let property =
            properties.find(|own| own.column.as_ref().is_some_and(|own| own.name.eq_ignore_ascii_case(name)))?;
        Some(Symbol::column(snapshot, &model.name, &property.name))
    };
    let of_table = || Symbol::TableColumn { table: table.to_lowercase(), name: name.to_lowercase() };
    snapshot.model_names().iter().find_map(as_property).unwrap_or_else(of_table)
}
