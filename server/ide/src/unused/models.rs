//! Models that nothing names, joins or extends.

use std::collections::BTreeSet;

use wheels::{Snapshot, Source};

use super::{
    index::Sort,
    search::{by_computed_name, by_name},
    standing::{Standing, Unused, UnusedKind, first_line},
};
use crate::Symbol;

/// In lower case: the models that an association of another leads to, or that a route loads.
#[derive(PartialEq)]
struct Implied {
    models: BTreeSet<String>,
    /// A model whose associations are not all known.
    unread: Option<String>,
}

pub fn unused(snapshot: &Snapshot, source: &Source, name: &str) -> Option<Unused> {
    let short = name.rsplit('.').next().unwrap_or(name);
    if short.eq_ignore_ascii_case("Model") || semantic::parents(snapshot).0.contains(&source.path) {
        return None;
    }
    let by_convention = || {
        let implied = snapshot.derive_stable("", implied);
        let doubt = implied.unread.as_ref().map(|model| format!("The associations of {model} are not all known."));
        Standing::used_if(implied.models.contains(&name.to_lowercase())).or(|| Standing::unsure(doubt))
    };
    let standing = by_name(snapshot, &Symbol::model(snapshot, name), short, &source.path, |_, _| true)
        .or(by_convention)
        .or(|| by_computed_name(snapshot, Sort::Model, short, |_, _| true));
    standing.of(UnusedKind::Model, name.into(), first_line(source))
}

fn implied(snapshot: &Snapshot, _: &str) -> Implied {
    let mut implied = Implied { models: BTreeSet::new(), unread: None };
    for model in snapshot.model_names().iter().map(|name| snapshot.model(name)) {
        let others = model.associations.iter().filter(|own| !own.model.eq_ignore_ascii_case(&model.name));
        implied.models.extend(others.map(|own| own.model.to_lowercase()));
        // The rows of a polymorphic association name the model.
        let is_owner = model.associations.iter().any(|own| own.polymorphic && !own.model.is_empty());
        implied.models.extend(is_owner.then(|| model.name.to_lowercase()));
        if !model.lists_all_associations() && model.class.may_be_of_wheels() {
            implied.unread.get_or_insert(model.name.clone());
        }
    }
    let routes = snapshot.routes();
    let bound = routes.all.iter().filter_map(|route| crate::bound_model(snapshot, route));
    implied.models.extend(bound.map(|model| model.to_lowercase()));
    implied
}
