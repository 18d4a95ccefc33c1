//! What can be named in a string.

use project::inflect::uncapitalize;
use semantic::{Analysis, Clause, Mention, Target};
use wheels::{FileKind, Resolved, TemplateKind};

use super::{
    code,
    item::{Completion, CompletionKind::*},
    shortlist::shortlist,
};
use crate::describe;

const RESOURCE_ACTIONS: [&str; 7] = ["index", "new", "create", "show", "edit", "update", "delete"];

/// Models and routes can be thousands, so they are narrowed before they are described.
pub fn candidates(analysis: &Analysis, mention: &Mention, offset: usize, was_narrowed: &mut bool) -> Vec<Completion> {
    let (snapshot, begun) = (analysis.snapshot, &analysis.source.text()[mention.span.start as usize..offset]);
    let mut narrow = |names: Vec<&str>| {
        let all = names.len();
        let kept = shortlist(names, begun, |name| name);
        *was_narrowed = kept.len() < all;
        kept.into_iter().map(String::from).collect::<Vec<_>>()
    };
    let (function, parameter) = mention
        .argument
        .as_ref()
        .map_or(Default::default(), |(call, parameter)| (call.name().to_ascii_lowercase(), parameter.as_str()));
    match &mention.target {
        Target::Model => {
            let item = |name: &String| {
                Completion::new(Component, name, snapshot.model(name).table.clone().unwrap_or_default())
            };
            narrow(snapshot.model_names().iter().map(String::as_str).collect()).iter().map(item).collect()
        }
        Target::Route => {
            let routes = snapshot.routes();
            let item = |name: &String| {
                let route = *describe::without_format_twins(routes.named(name)).first()?;
                Some(Completion::new(Route, name, describe::route(route)))
            };
            narrow(routes.names().collect()).iter().filter_map(item).collect()
        }
        Target::Controller { package } => {
            let in_package = |name: String| {
                let (start, rest) = name.split_at_checked(package.len())?;
                let (folders, last) = rest.split_at(rest.rfind('.').map_or(0, |dot| dot + 1));
                let label = format!("{folders}{}", uncapitalize(last));
                start.eq_ignore_ascii_case(package).then(|| Completion::new(Component, label, "controller"))
            };
            snapshot.controller_names().into_iter().filter_map(in_package).collect()
        }
        Target::Action { .. } if function.starts_with("resource") => {
            RESOURCE_ACTIONS.map(|name| Completion::new(Function, name, "action")).into()
        }
        Target::Action { controller } => actions(analysis, controller),
        Target::Template { kind, controller, .. } => {
            let is_partial = *kind == TemplateKind::Partial || function.ends_with("partial");
            let mut items = templates(analysis, controller, is_partial);
            items.retain(|item| parameter != "action" || !item.label.contains('/'));
            items.retain(|item| *kind == TemplateKind::Layout || !item.detail.ends_with("/layout.cfm"));
            items.sort_by_key(|item| *kind == TemplateKind::Layout && !item.label.contains("layout"));
            items
        }
        // A declaration names a new association, most often after a model.
        Target::Association { .. } if parameter == "name" => {
            let inflector = &snapshot.config().inflector;
            let spell = |name: &str| if function == "hasmany" { inflector.pluralize(name) } else { name.into() };
            snapshot
                .model_names()
                .iter()
                .map(|name| Completion::new(Association, uncapitalize(&spell(name)), name))
                .collect()
        }
        Target::Association { model } => {
            let item = |own: &wheels::Association| {
                Completion::new(Association, &own.name.text, format!("{} {}", own.kind.name(), own.model))
            };
            snapshot.model(model).associations.iter().map(item).collect()
        }
        Target::Column { models, clause } => {
            let mut items = code::properties(analysis, models);
            let takes_table = matches!(clause, Clause::Where | Clause::Order | Clause::Select | Clause::Group);
            let tables = models.iter().filter(|_| takes_table && models.len() > 1);
            items.extend(
                tables.filter_map(|name| Some(Completion::new(Table, snapshot.model(name).table.clone()?, name))),
            );
            items
        }
        Target::Table { models } if models.is_empty() => {
            snapshot.schema().tables.iter().map(|table| Completion::new(Table, &table.name, "table")).collect()
        }
        Target::Table { models } => models
            .iter()
            .filter_map(|name| Some(Completion::new(Table, snapshot.model(name).table.clone()?, name)))
            .collect(),
        Target::TableColumn { table } => {
            let schema = snapshot.schema();
            let columns = schema.table(table).into_iter().flat_map(|table| &table.columns);
            columns.map(|column| Completion::new(Property, &column.name, describe::column_type(column))).collect()
        }
        Target::Method(_) => {
            let (class, constructor) = (snapshot.class(&analysis.source.path), snapshot.config().constructor());
            let mut functions: Vec<_> =
                analysis.source.functions().chain(class.functions().map(|own| own.function())).collect();
            functions.sort_by_key(|own| own.access() == syntax::Access::Public);
            functions.into_iter().filter(|own| !own.is_named(constructor)).map(code::declared).collect()
        }
        Target::Setting => settings(analysis),
        Target::FrameworkFunction => {
            let documented = analysis.api.functions.iter().filter(|own| !own.section.is_empty());
            documented.map(code::framework_function).collect()
        }
        Target::Variable => code::variables(analysis, mention.node),
        Target::File { .. }
            if mention.node.parent().and_then(syntax::Node::parent).is_some_and(|own| own.is_named("include")) =>
        {
            includable(analysis, begun)
        }
        Target::RouteKey { .. } | Target::File { .. } | Target::Function => Vec::new(),
    }
}

/// The templates and folders in the folder that an include's path has reached.
fn includable(analysis: &Analysis, begun: &str) -> Vec<Completion> {
    let (snapshot, own) = (analysis.snapshot, &analysis.source.path);
    let start = &begun[..begun.rfind('/').map_or(0, |slash| slash + 1)];
    let Resolved::File(folder) = snapshot.resolve_path(own, start) else { return Vec::new() };
    let item = |name: String| match name.rsplit_once('.') {
        None => Some(Completion::new(File, format!("{start}{name}/"), "")),
        Some((_, extension)) if extension.eq_ignore_ascii_case("cfm") && **own != format!("{folder}/{name}") => {
            Some(Completion::new(File, format!("{start}{name}"), ""))
        }
        _ => None,
    };
    snapshot.names_in(&folder).into_iter().filter_map(item).collect()
}

pub fn settings(analysis: &Analysis) -> Vec<Completion> {
    let item = |own: &wheels::ApiSetting| Completion::new(Setting, &own.name, own.default.clone().unwrap_or_default());
    analysis.api.settings.iter().map(item).collect()
}

/// The public functions that are no filters, then the views that stand for an action alone.
fn actions(analysis: &Analysis, name: &str) -> Vec<Completion> {
    let snapshot = analysis.snapshot;
    if name.is_empty() {
        return Vec::new();
    }
    let controller = snapshot.controller(name);
    let is_filter = |name: &str| controller.filters.iter().any(|filter| filter.through.is(name));
    let mut functions: Vec<_> = controller.actions().filter(|own| !is_filter(own.name())).collect();
    functions.sort_by_key(|own| own.level);
    let views = snapshot.templates_of(name).into_iter().filter_map(|path| match snapshot.kind_of(&path) {
        FileKind::View { action, .. } => Some(Completion::new(Function, action, path)),
        _ => None,
    });
    functions.into_iter().map(code::app_function).chain(views).collect()
}

/// Those of the controller's own folder by their short names, then all by their path from `views/`.
fn templates(analysis: &Analysis, controller: &str, partials: bool) -> Vec<Completion> {
    let snapshot = analysis.snapshot;
    let views = &snapshot.config().views;
    let own_folder = format!("/{}/", controller.replace('.', "/")).to_lowercase();
    let (mut short, mut full) = (Vec::new(), Vec::new());
    for path in snapshot.files_under(views) {
        let is_wanted = match snapshot.kind_of(&path) {
            FileKind::Partial { .. } => partials,
            FileKind::View { .. } | FileKind::Layout { .. } => !partials,
            _ => false,
        };
        let Some((folder, file)) = path[views.len()..path.len() - ".cfm".len()].rsplit_once('/').filter(|_| is_wanted)
        else {
            continue;
        };
        let name = format!("{folder}/{}", file.strip_prefix('_').unwrap_or(file)).to_lowercase();
        short.extend(name.strip_prefix(&own_folder).map(|name| Completion::new(File, name, &path)));
        full.push(Completion::new(File, name, &path));
    }
    short.extend(full);
    short
}
