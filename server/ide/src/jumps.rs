//! The ways from a file to those that Wheels' conventions tie it to.

use semantic::{Analysis, Renderer, Target, renderers};
use syntax::Span;
use wheels::{Definition, FileKind, Place, Snapshot, Source, Subject, specs};

use crate::{definition::top_of, describe, symbol::is_action};

/// A menu gets this many of one kind, such as the migrations of a model.
const MOST_OF_A_KIND: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jump {
    /// Such as `model Post`.
    pub label: String,
    pub to: Place,
}

fn to_file(kind: &str, path: &str) -> Jump {
    Jump { label: format!("{kind} {}", path.rsplit('/').next().unwrap_or(path)), to: top_of(path) }
}

/// On each action, its URLs, which lead to their routes, and its views.
pub fn lenses(snapshot: &Snapshot, source: &Source) -> Vec<(Span, Jump)> {
    let FileKind::Controller(name) = snapshot.kind_of(&source.path) else { return Vec::new() };
    let (routes, mut lenses) = (snapshot.routes(), Vec::new());
    for function in source.functions().filter(|own| is_action(snapshot, &name, own.name())) {
        let declared = describe::without_format_twins(routes.to_action(&name, function.name()));
        let mut jumps: Vec<_> = declared
            .iter()
            .map(|own| Jump { label: describe::verb_and_url(own), to: own.origin.place.clone() })
            .collect();
        let url = format!("/{}/{}", project::inflect::hyphenize(&name), project::inflect::hyphenize(function.name()));
        let by_wildcard = || routes.matching("get", &url).filter(|found| found.route.action.is_empty());
        jumps.extend(
            jumps
                .is_empty()
                .then(by_wildcard)
                .flatten()
                .map(|found| Jump { label: format!("GET {url}"), to: found.route.origin.place.clone() }),
        );
        jumps.extend(views_of(snapshot, &name, function).iter().map(|path| to_file("View", path)));
        lenses.extend(jumps.into_iter().map(|jump| (function.name_span(), jump)));
    }
    lenses
}

fn views_of(snapshot: &Snapshot, controller: &str, function: syntax::Function) -> Vec<String> {
    let used = function.calls().flat_map(|call| snapshot.templates_used(controller, call));
    let named = used.filter(|own| own.kind != wheels::TemplateKind::Layout).filter_map(|own| snapshot.find(&own.path?));
    let mut views = Vec::from_iter(snapshot.view(controller, function.name()));
    named.for_each(|path| views.extend((!views.contains(&path)).then_some(path)));
    views
}

/// Where one may want to go from this offset.
pub fn jumps(snapshot: &Snapshot, source: &Source, offset: usize) -> Vec<Jump> {
    let mut jumps = Vec::new();
    match snapshot.kind_of(&source.path) {
        FileKind::Model(name) if !name.is_empty() => {
            jumps.extend(controllers_of(snapshot, &name));
            jumps.extend(migrations_of(snapshot, &name));
            jumps.extend(spec_of(snapshot, Subject::Model, &name));
        }
        FileKind::Controller(name) if !name.is_empty() => {
            let function = source.functions().find(|own| own.span().touches(offset));
            let views = function.map(|function| views_of(snapshot, &name, function)).unwrap_or_default();
            jumps.extend(views.iter().map(|path| to_file("view", path)));
            jumps.extend(model_of(snapshot, &name));
            jumps.extend(spec_of(snapshot, Subject::Controller, &name));
        }
        kind @ (FileKind::View { .. }
        | FileKind::Partial { .. }
        | FileKind::Layout { .. }
        | FileKind::Helpers { .. }) => {
            let sources =
                renderers(snapshot, &source.path).into_iter().filter(|_| !matches!(kind, FileKind::Layout { .. }));
            jumps.extend(sources.filter_map(|renderer| rendering(snapshot, renderer)).take(MOST_OF_A_KIND));
            let controller = snapshot.controller(kind.controller().unwrap_or_default());
            jumps.extend(controller.path.as_ref().filter(|_| jumps.is_empty()).map(|path| to_file("controller", path)));
            jumps.extend(model_of(snapshot, &controller.name));
        }
        FileKind::Migration => {
            let is_here = |name: &&String| migrations_of(snapshot, name).iter().any(|own| own.to.path == source.path);
            let names = snapshot.model_names();
            jumps.extend(names.iter().filter(is_here).filter_map(|name| to_model(snapshot, name)).take(MOST_OF_A_KIND));
        }
        FileKind::Test => {
            let file = source.path.to_lowercase();
            let is_for = |subject, name: &str| {
                let may_be = file.contains(&name.replace('.', "/").to_lowercase());
                may_be && spec_of(snapshot, subject, name).is_some_and(|own| own.to.path == source.path)
            };
            let (models, controllers) = (snapshot.model_names(), snapshot.controller_names());
            jumps.extend(
                models.iter().filter(|name| is_for(Subject::Model, name)).filter_map(|name| to_model(snapshot, name)),
            );
            let tested = controllers.iter().filter(|name| is_for(Subject::Controller, name));
            jumps.extend(
                tested.filter_map(|name| Some(to_file("controller", snapshot.controller(name).path.as_ref()?))),
            );
        }
        _ => {}
    }
    jumps
}

fn rendering(snapshot: &Snapshot, renderer: Renderer) -> Option<Jump> {
    match renderer {
        Renderer::Action { controller, function } => {
            let to_it =
                |own: &Definition| Jump { label: format!("action {controller}#{}", own.name()), to: own.place() };
            snapshot.controller(&controller).class.function(&function).map(to_it)
        }
        Renderer::Call { path, call, is_direct } => {
            let source = snapshot.source(&path).filter(|own| is_direct && own.component().is_none())?;
            Some(Jump { to: source.place(source.node(call)?.span()), ..to_file("view", &path) })
        }
    }
}

fn to_model(snapshot: &Snapshot, name: &str) -> Option<Jump> {
    Some(to_file("model", snapshot.model(name).path.as_ref()?))
}

/// The model named like the controller, or else the first that it uses.
fn model_of(snapshot: &Snapshot, controller: &str) -> Option<Jump> {
    let singular = snapshot.config().inflector.singularize(controller.rsplit('.').next()?);
    to_model(snapshot, &singular).or_else(|| {
        let source = snapshot.source(snapshot.controller(controller).path.as_ref()?)?;
        let analysis = Analysis::new(snapshot, &source);
        let mut mentions =
            source.calls().filter(|call| call.is_named("model")).flat_map(|call| analysis.mentions_of(call.node()));
        mentions.find_map(|own| to_model(snapshot, &own.name).filter(|_| own.target == Target::Model))
    })
}

fn controllers_of(snapshot: &Snapshot, model: &str) -> Vec<Jump> {
    let plural = snapshot.config().inflector.pluralize(model);
    let is_its = |name: &String| {
        name.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(&plural) || own.eq_ignore_ascii_case(model))
    };
    let to_it = |name: String| {
        Some(Jump { to: top_of(snapshot.controller(&name).path.as_ref()?), label: format!("controller {name}") })
    };
    snapshot.controller_names().into_iter().filter(is_its).filter_map(to_it).collect()
}

/// The one that made the model's table, then those that gave it a column.
fn migrations_of(snapshot: &Snapshot, model: &str) -> Vec<Jump> {
    let (schema, model) = (snapshot.schema(), snapshot.model(model));
    let table = model.table.as_ref().and_then(|name| schema.table(name));
    let mut places: Vec<&Place> = Vec::new();
    for place in table
        .into_iter()
        .flat_map(|table| std::iter::once(&table.place).chain(table.columns.iter().map(|own| &own.place)))
    {
        places.extend(places.iter().all(|seen| seen.path != place.path).then_some(place));
    }
    places
        .into_iter()
        .take(MOST_OF_A_KIND)
        .map(|place| Jump { to: place.clone(), ..to_file("migration", &place.path) })
        .collect()
}

fn spec_of(snapshot: &Snapshot, subject: Subject, name: &str) -> Option<Jump> {
    specs::existing_for(snapshot, subject, &name.replace('.', "/")).map(|path| to_file("spec", &path))
}
