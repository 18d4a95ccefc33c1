//! The database as the migrations and the schema file describe it.

mod builder;
mod combine;
mod difference;
mod file;
mod removals;
mod replay;
mod sql;
mod step;
mod table;
mod tables;
mod types;
mod whole;

use std::sync::Arc;

pub use difference::Difference;
pub use file::SchemaFile;
use project::{Folder, MigrationFile};
use replay::History;
pub use table::{Column, Table, TableOrigin};
pub use types::SqlType;
pub use whole::{Schema, SchemaProblem, SchemaProblemKind};

use super::Snapshot;

impl Snapshot {
    /// In the order that they run.
    pub fn migrations(&self) -> Vec<MigrationFile> {
        self.migrations_in(&self.migrations_folder())
    }

    /// That of the migrator, or that of the DBMigrate plugin in an app that has migrations only there.
    pub fn migrations_folder(&self) -> String {
        #[derive(PartialEq)]
        struct Chosen(String);
        let chosen = self.derive_stable("", |snapshot, _| {
            let usual = snapshot.folder(Folder::Migrations);
            let has_migrations = |folder: &String| !snapshot.migrations_in(folder).is_empty();
            let of_plugin = (!has_migrations(&usual)).then(|| snapshot.find("db/migrate").filter(has_migrations));
            Chosen(of_plugin.flatten().unwrap_or(usual))
        });
        chosen.0.clone()
    }

    fn migrations_in(&self, folder: &str) -> Vec<MigrationFile> {
        let names = self.names_in(folder);
        let mut files: Vec<_> =
            names.iter().filter_map(|name| MigrationFile::from_path(&format!("{folder}/{name}"))).collect();
        files.sort_by(|one, other| one.version.cmp(&other.version));
        files
    }

    pub fn schema(&self) -> Arc<Schema> {
        struct Combined(Arc<Schema>);
        let combined = self.derive("", |snapshot| {
            let history = snapshot.history();
            Combined(match snapshot.schema_file().filter(|file| file.fault.is_none()) {
                Some(file) => Arc::new(combine::combine(&file, &history)),
                None => history.schema.clone(),
            })
        });
        combined.0.clone()
    }

    /// What the migrations make of an empty database, without the schema file.
    pub fn migrated_schema(&self) -> Arc<Schema> {
        self.history().schema.clone()
    }

    fn history(&self) -> Arc<History> {
        self.derive("", History::of)
    }
}
