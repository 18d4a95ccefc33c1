//! Writes down what an association took from a name that is about to change.

use std::sync::Arc;

use syntax::{Node, is_one_of};
use wheels::{ApiScope, Association, Model, Snapshot};

use super::{RenameError, Renaming, parsed};

/// Each with the model that has it.
pub fn all(snapshot: &Snapshot) -> Vec<(Arc<Model>, Association)> {
    let models = snapshot.model_names().into_iter().map(|name| snapshot.model(&name));
    models.flat_map(|model| model.associations.clone().into_iter().map(move |own| (model.clone(), own))).collect()
}

pub fn spelt_as_in(model: &Model, key: &str) -> String {
    model.property(key).map_or(key, |property| &property.name).to_owned()
}

/// `is_per_owner` says that the values would be wrong for another model that inherits the call.
pub fn add_arguments(
    snapshot: &Snapshot,
    association: &Association,
    arguments: &[(&str, String)],
    is_per_owner: bool,
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let place = &association.name.place;
    let (source, api) = (parsed(snapshot, &place.path)?, snapshot.api());
    let call = source.node_at(place.span.start as usize).ancestors().find_map(Node::as_call);
    let call = call.filter(|call| is_one_of(call.name(), &[association.kind.name()]) && !call.has_hidden_arguments());
    let is_inherited = is_per_owner && semantic::parents(snapshot).0.contains(&place.path);
    match call.zip(api.function(&[ApiScope::Model], association.kind.name())).filter(|_| !is_inherited) {
        Some((call, function)) => renaming.add_arguments(&place.path, call, function, arguments),
        None => renaming.doubt(&source, place.span, "this association needs its `foreignKey` or `modelName` by hand"),
    }
    Ok(())
}
