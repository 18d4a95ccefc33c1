//! How this app names things, by its settings and its version of Wheels.

use std::{cell::OnceCell, sync::Arc};

use project::{
    App,
    index::{Api, ApiScope, Config, Snapshot, Table},
};

use crate::generate::attribute::{Attribute, Type};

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

    /// The table as the migrations leave it. They are only replayed if one of them mentions it.
    pub fn table(&self, name: &str) -> Option<Table> {
        let name = name.to_lowercase();
        let is_mentioned = self.any_migration_mentions(&[&name]);
        is_mentioned.then(|| self.snapshot.schema().table(&name).cloned()).flatten()
    }

    /// `words` are in lower case.
    pub fn any_migration_mentions(&self, words: &[&str]) -> bool {
        let mut texts = self.app().migration_files().into_iter().filter_map(|file| self.app().read(&file.path).ok());
        texts.any(|file| {
            let text = file.text().to_ascii_lowercase();
            words.iter().any(|word| text.contains(word))
        })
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
        let api = self.signatures.get_or_init(|| Api::embedded(self.config.version.major));
        api.function(&[scope, ApiScope::Global], name).is_some()
    }

    pub fn nullable_argument(&self) -> &'static str {
        if self.config.at_least(3, 0, 0) { "allowNull" } else { "null" }
    }
}
