//! Where a symbol is used.

mod computed;
mod context;
mod matching;
mod possible;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use matching::plain;
pub(crate) use matching::{is_argument, is_in_resource, refers};
pub use possible::{Possible, possible};
pub(crate) use possible::{doubt_at, has_certain_model};
use semantic::Analysis;
use wheels::{FileKind, Place, Route, Snapshot, Source};

use crate::{Symbol, definition::declarations};

/// The uses in the app's own files, in order, without the declarations. [`possible`] has what may be a use too.
pub fn references(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Place> {
    let mut places = [implied(snapshot, symbol), written(snapshot, symbol)].concat();
    // A `param` is listed among a variable's declarations, and so is left out here.
    let declared = declarations(snapshot, symbol);
    places.retain(|place| !declared.contains(place));
    places.sort();
    places.dedup();
    places
}

/// The uses that spell the name out.
pub(crate) fn written(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Place> {
    let hint = spelling(symbol);
    let mut places = Vec::new();
    for source in snapshot.sources(&snapshot.files()).iter().filter(|source| may_name(source, &hint)) {
        let analysis = Analysis::new(snapshot, source);
        let named = analysis.mentions().into_iter().filter(|mention| plain(&mention.name).contains(&hint));
        places.extend(named.filter(|mention| refers(&analysis, mention, symbol)).map(|own| source.place(own.span)));
    }
    places
}

/// Spares reading most files.
fn may_name(source: &Source, spelling: &str) -> bool {
    plain(source.text()).contains(spelling)
}

/// What every name of the symbol contains.
fn spelling(symbol: &Symbol) -> String {
    plain(match symbol {
        Symbol::File(path) => {
            let file = path.rsplit('/').next().unwrap_or(path);
            file.split('.').next().unwrap_or(file).trim_start_matches('_')
        }
        Symbol::Model(name) | Symbol::Controller(name) => name.rsplit('.').next().unwrap_or(name),
        // Its methods use the singular, which shares only the start.
        Symbol::Association { name, .. } => name.get(..2).unwrap_or_default(),
        Symbol::Route(name)
        | Symbol::Table(name)
        | Symbol::Setting(name)
        | Symbol::Action { action: name, .. }
        | Symbol::Column { name, .. }
        | Symbol::TableColumn { name, .. }
        | Symbol::Function { name, .. }
        | Symbol::Framework { name, .. }
        | Symbol::Variable { name, .. } => name,
    })
}

/// The uses that a convention makes, where the name is not written.
fn implied(snapshot: &Snapshot, symbol: &Symbol) -> Vec<Place> {
    let routes = snapshot.routes();
    let written = |route: &Route| route.origin.name.clone().unwrap_or_else(|| route.origin.place.clone());
    let without_to = routes.all.iter().filter(|route| route.origin.to.is_none());
    match symbol {
        Symbol::Model(_) => {
            let models: Vec<_> = snapshot.model_names().iter().map(|name| snapshot.model(name)).collect();
            let by_default =
                models.iter().flat_map(|model| &model.associations).filter(|own| own.model_place.is_none());
            let to_it = by_default.filter(|own| Symbol::model(snapshot, &own.model) == *symbol);
            to_it.map(|own| own.name.place.clone()).collect()
        }
        Symbol::Controller(_) => {
            let unnamed = without_to.filter(|route| route.origin.controller.is_none() && !route.controller.is_empty());
            unnamed.filter(|route| Symbol::controller(snapshot, &route.controller) == *symbol).map(written).collect()
        }
        Symbol::Action { controller, action } => without_to
            .filter(|route| route.origin.action.is_none() && route.targets(controller, action))
            .map(written)
            .collect(),
        Symbol::File(path) => match snapshot.kind_of(path) {
            FileKind::View { controller, action } => {
                Vec::from_iter(snapshot.controller(&controller).action(&action).map(|own| own.place()))
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
