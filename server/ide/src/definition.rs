//! Where a symbol is declared.

use semantic::{Analysis, Target};
use syntax::Span;
use wheels::{Place, Snapshot, Source};

use crate::Symbol;

/// The start of a file.
pub fn top_of(path: &str) -> Place {
    Place { path: path.into(), span: Span::default(), line: 1 }
}

/// Where to go from the name at an offset.
pub fn definitions_at(snapshot: &Snapshot, source: &Source, offset: usize) -> Vec<Place> {
    let analysis = Analysis::new(snapshot, source);
    let Some((span, symbol)) = Symbol::at(&analysis, offset) else { return Vec::new() };
    let mut places = declarations(snapshot, &symbol);
    // An editor cannot open a file inside a zip.
    places.retain(|place| wheels::in_zipped_plugin(&place.path).is_none());
    if !places.iter().any(|place| place.path == source.path && place.span == span) {
        return places;
    }
    // From a declaration, the way leads on to what it stands for.
    let onward = match &symbol {
        Symbol::Association { model, name } => analysis.other_end(model, name).map(Symbol::Model),
        Symbol::Action { controller, action } => snapshot.view(controller, action).map(Symbol::File),
        Symbol::Route(name) => {
            snapshot.routes().named(name).next().map(|route| Symbol::action(snapshot, &route.controller, &route.action))
        }
        _ => None,
    };
    onward.map(|symbol| declarations(snapshot, &symbol)).filter(|onward| !onward.is_empty()).unwrap_or(places)
}

pub fn declarations(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Place> {
    let mut places = match symbol {
        Symbol::Model(name) => {
            let model = snapshot.model(name);
            let table = || Some(snapshot.schema().table(model.table.as_ref()?)?.place.clone());
            Vec::from_iter(model.path.as_deref().map(top_of).or_else(table))
        }
        Symbol::Route(name) => {
            let routes = snapshot.routes();
            routes.named(name).map(|route| route.origin.name.as_ref().unwrap_or(&route.origin.place).clone()).collect()
        }
        Symbol::Controller(name) => Vec::from_iter(snapshot.controller(name).path.as_deref().map(top_of)),
        Symbol::Action { controller, action } => {
            let function = snapshot.controller(controller).class.function(action).map(|own| own.place());
            Vec::from_iter(function.or_else(|| snapshot.view(controller, action).as_deref().map(top_of)))
        }
        Symbol::File(path) => Vec::from_iter(snapshot.find(path).as_deref().map(top_of)),
        Symbol::Association { model, name } => {
            Vec::from_iter(snapshot.model(model).association(name).map(|own| own.name.place.clone()))
        }
        Symbol::Column { model, name } => {
            let model = snapshot.model(model);
            let virtual_one = model.virtual_properties.iter().find(|own| own.is(name)).map(|own| &own.place);
            let property = model.property(name).into_iter();
            let places = property.flat_map(|own| own.column.iter().map(|column| &column.place).chain([&own.place]));
            places.chain(virtual_one).cloned().collect()
        }
        Symbol::Table(name) => Vec::from_iter(snapshot.schema().table(name).map(|table| table.place.clone())),
        Symbol::TableColumn { table, name } => {
            Vec::from_iter(snapshot.schema().table(table).and_then(|own| Some(own.column(name)?.place.clone())))
        }
        Symbol::Function { place, .. } => vec![place.clone()],
        Symbol::Framework { name, scope } => Vec::from_iter(in_framework(snapshot, name, *scope)),
        Symbol::Setting(name) => where_set(snapshot, name),
        Symbol::Variable { places, .. } => places.clone(),
    };
    places.dedup();
    places
}

fn in_framework(snapshot: &Snapshot, name: &str, scope: wheels::ApiScope) -> Option<Place> {
    let api = snapshot.api();
    let (file, line) = api.function(&[scope], name)?.source.as_ref()?;
    let source = snapshot.source(&format!("{}/{file}", snapshot.installation().folder.as_ref()?))?;
    let line = || source.lines().line_span(source.text(), line.saturating_sub(1));
    Some(source.place(source.function(name).map_or_else(line, |function| function.name_span())))
}

fn where_set(snapshot: &Snapshot, name: &str) -> Vec<Place> {
    let mut places = Vec::new();
    for source in snapshot.sources(&snapshot.files_under(snapshot.app().folder(project::Folder::Config))) {
        let analysis = Analysis::new(snapshot, &source);
        let calls = source.calls().filter(|call| call.is_named("set") && call.named(name).is_some());
        let settings =
            calls.flat_map(|call| analysis.mentions_of(call.node())).filter(|own| own.target == Target::Setting);
        places.extend(settings.filter(|own| own.name.eq_ignore_ascii_case(name)).map(|own| source.place(own.span)));
    }
    places
}
