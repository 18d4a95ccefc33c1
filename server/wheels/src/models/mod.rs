//! Models: what `config()` declares, joined with the schema.

mod associations;
mod declared;
mod methods;
mod model;

use std::sync::Arc;

pub use associations::{Association, AssociationKind};
pub use methods::{DynamicMethod, MethodKind};
pub use model::{Callback, Enum, Model, Property, Scope, Validation};

use super::Snapshot;

impl Snapshot {
    /// The models that have a file, without the base `Model`.
    pub fn model_names(&self) -> Vec<String> {
        struct Names(Vec<String>);
        let names = self.derive("", |snapshot| {
            let names = snapshot.components_under(&snapshot.config().models).into_iter().map(|(name, _)| name);
            Names(names.filter(|name| !name.eq_ignore_ascii_case("Model")).collect())
        });
        names.0.clone()
    }

    /// What `model(name)` gives. Any name gives one, since the file is optional: see [`Model::path`].
    pub fn model(&self, name: &str) -> Arc<Model> {
        let complete = |snapshot: &Snapshot| {
            let mut model = Model::clone(&snapshot.declared(name).0);
            model.associations =
                model.associations.iter().map(|association| association.with_default_keys(&model, snapshot)).collect();
            model
        };
        // Names without a file are not kept, or each half-typed one would be.
        self.kept(name).unwrap_or_else(|| match self.component_in(&self.config().models, name) {
            Some(_) => self.derive(name, complete),
            None => Arc::new(complete(self)),
        })
    }
}

impl Association {
    fn with_default_keys(&self, owner: &Model, snapshot: &Snapshot) -> Self {
        let mut filled = self.clone();
        let joins_through = self.shortcut.is_none()
            && self.through.first().is_some_and(|first| owner.association(&first.text).is_some());
        if joins_through || self.model.is_empty() {
            return filled;
        }
        let target = snapshot.declared(&self.model);
        let (keyed, holder) =
            if self.kind == AssociationKind::BelongsTo { (&target.0, owner) } else { (owner, &target.0) };
        let keys = if keyed.primary_key.is_empty() { vec!["id".to_owned()] } else { keyed.primary_key.clone() };
        if self.foreign_key.is_empty() {
            filled.keys_known &= !keyed.primary_key.is_empty();
            let finds_underscores = snapshot.installation().version.is_some() && snapshot.config().at_least(4, 1, 0);
            let default = |key: &String| {
                let (plain, underscored) = (format!("{}{key}", keyed.name), format!("{}_{key}", keyed.name));
                let only_underscored =
                    holder.property(&underscored).filter(|_| finds_underscores && holder.property(&plain).is_none());
                only_underscored.map_or(plain, |property| property.name.clone())
            };
            filled.foreign_key = keys.iter().map(default).collect();
        }
        if self.join_key.is_empty() {
            filled.join_key = keys;
        }
        filled
    }
}
