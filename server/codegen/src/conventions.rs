//! How this app names things, by its settings and its version of Wheels.

use std::{cell::OnceCell, sync::Arc};

use project::{
    App, MigrationFile,
    plan::{Action, Change, Plan},
};
use rayon::prelude::*;
use wheels::{Api, ApiScope, Config, Controller, Index, Model, Snapshot, Table};

use crate::attribute::{Attribute, Type};

pub struct Conventions {
    /// The app as it is on disk, which is what a generator changes.
    pub snapshot: Snapshot,
    pub config: Arc<Config>,
    signatures: OnceCell<Api>,
}

impl Conventions {
    pub fn of(app: &App) -> Self {
        let snapshot = Snapshot::of(app.clone());
        Self { config: snapshot.config(), snapshot, signatures: OnceCell::new() }
    }

    /// The app with the files that `plans` write. Those that they delete are still there.
    pub fn after(&self, plans: &[&Plan]) -> Self {
        let mut index = Index::new(self.app().clone());
        for plan in plans {
            for path in written(plan) {
                plan.read(path).iter().for_each(|file| index.set_buffer(path, file.text()));
            }
        }
        Self { snapshot: index.snapshot(), config: self.config.clone(), signatures: OnceCell::new() }
    }

    /// `name` may have folders, as in `admin/Posts`.
    pub fn controller_path(&self, name: &str) -> String {
        format!("{}/{name}.cfc", self.config.controllers[0])
    }

    /// The folder of that controller's views. Wheels looks for them in lower case.
    pub fn views_of(&self, controller: &str) -> String {
        format!("{}/{}", self.config.views, controller.to_lowercase())
    }

    /// The model of that name, or else the one that it is the plural of.
    pub fn model_meant(&self, name: &str) -> Arc<Model> {
        let exact = self.snapshot.model(name);
        if exact.path.is_some() {
            return exact;
        }
        let is_meant = |model: &String| self.config.inflector.pluralize(model).eq_ignore_ascii_case(name);
        self.snapshot.model_names().into_iter().find(is_meant).map_or(exact, |model| self.snapshot.model(&model))
    }

    /// The controllers, in any folder, that are named after `model` and use it.
    pub fn controllers_of(&self, model: &str) -> Vec<Arc<Controller>> {
        let plural = self.config.inflector.pluralize(model);
        let is_named = |name: &String| name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(&plural));
        let uses_model = |controller: &Arc<Controller>| {
            let source = controller.path.as_ref().and_then(|path| self.snapshot.source(path));
            let calls = source.iter().flat_map(|source| source.calls()).filter(|call| call.is_named("model"));
            calls.filter_map(|call| call.argument("name", 0)?.constant()).any(|name| name.eq_ignore_ascii_case(model))
        };
        let named = self.snapshot.controller_names().into_iter().filter(is_named);
        named.map(|name| self.snapshot.controller(&name)).filter(uses_model).collect()
    }

    pub fn app(&self) -> &App {
        self.snapshot.app()
    }

    /// The table that a model reads unless it names another.
    pub fn table_name(&self, model: &str) -> String {
        format!(
            "{}{}",
            self.config.settings.text("tableNamePrefix").unwrap_or_default(),
            self.config.inflector.table_name(model)
        )
    }

    /// The table as the source describes it. Without a schema file, the migrations are only replayed if one names it.
    pub fn table(&self, name: &str) -> Option<Table> {
        let name = name.to_lowercase();
        let is_mentioned = self.snapshot.schema_file().is_some() || self.any_migration_mentions(&[&name]);
        is_mentioned.then(|| self.snapshot.schema().table(&name).cloned()).flatten()
    }

    /// `words` are in lower case.
    pub fn any_migration_mentions(&self, words: &[&str]) -> bool {
        let app = self.app();
        let mentions = |migration: &MigrationFile| {
            let text = app.read(&migration.path).map(|file| file.text().to_ascii_lowercase()).unwrap_or_default();
            words.iter().any(|word| text.contains(word))
        };
        self.snapshot.migrations().par_iter().with_min_len(128).any(mentions)
    }

    pub fn column_name(&self, attribute: &Attribute) -> String {
        if attribute.kind == Type::References { self.reference_column(&attribute.name) } else { attribute.name.clone() }
    }

    pub fn reference_column(&self, association: &str) -> String {
        let has_underscore = self.config.settings.flag("useUnderscoreReferenceColumns") == Some(true);
        format!("{association}{}", if has_underscore { "_id" } else { "Id" })
    }

    /// Whether Wheels mixes a function of this name into `scope`. The embedded list is quicker than the app's own.
    pub fn is_wheels_function(&self, name: &str, scope: ApiScope) -> bool {
        let api = self.signatures.get_or_init(|| match self.config.version {
            // A name is not refused for a release that the app may not have.
            version if version.minor == u32::MAX => Api::embedded(version.major),
            version => Api::embedded_up_to(version),
        });
        api.function(&[scope, ApiScope::Global], name).is_some()
    }

    pub fn nullable_argument(&self) -> &'static str {
        if self.config.at_least(3, 0, 0) { "allowNull" } else { "null" }
    }
}

/// The paths that `plan` gives new text.
pub fn written(plan: &Plan) -> impl Iterator<Item = &str> {
    let writes =
        |change: &&Change| matches!(change.action, Action::Create(_) | Action::Edit { .. } | Action::Replace { .. });
    plan.changes().iter().filter(writes).map(|change| &*change.path)
}
