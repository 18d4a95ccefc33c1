//! Writes down what an association took from a name that is about to change.

use std::sync::Arc;

use syntax::{Node, is_one_of};
use wheels::{ApiScope, Association, Model, Snapshot};

use super::{
    error::{RenameError, parsed},
    renaming::Renaming,
};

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

/// The models that read a table, with the one that its name gives where that has no file.
pub(super) fn models_on(snapshot: &Snapshot, table: &str) -> Vec<Arc<Model>> {
    let config = snapshot.config();
    let prefix = config.settings.text("tableNamePrefix").unwrap_or_default();
    let by_convention = config.inflector.singularize(table.strip_prefix(prefix).unwrap_or(table));
    let without_file = Some(by_convention).filter(|name| snapshot.model(name).path.is_none());
    let models = snapshot.model_names().into_iter().chain(without_file).map(|name| snapshot.model(&name));
    models.filter(|model| model.table.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(table))).collect()
}
