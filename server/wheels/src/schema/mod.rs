//! The database as the migrations leave it.

mod builder;
mod removals;
mod replay;
mod sql;

use std::sync::Arc;

use project::{Folder, MigrationFile};

use super::{Place, Snapshot, eval};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    /// The migrator's type in lower case, such as `string` or `datetime`. Empty when it is not known.
    pub kind: String,
    /// Whether it is declared without `NOT NULL`.
    pub nullable: bool,
    pub primary_key: bool,
    pub default: Option<String>,
    pub limit: Option<String>,
    /// Where it got its present name.
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    /// Whether these are exactly its columns.
    pub complete: bool,
    /// Where it got its present name, or where it is first mentioned.
    pub place: Place,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SchemaProblem {
    pub kind: SchemaProblemKind,
    /// The table, or the column.
    pub name: String,
    pub place: Place,
}

/// What an `up()` does that the migrations before it do not allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SchemaProblemKind {
    /// No migration creates it. It may still be older than the migrations.
    UnknownTable,
    UnknownColumn,
    DuplicateTable,
    DuplicateColumn,
    /// A table builder that never meets `create()` or `change()`.
    NeverApplied,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schema {
    /// Sorted by name, ignoring letter case.
    pub tables: Vec<Table>,
    /// Whether the migrations create no table beside these. False without migrations.
    pub complete: bool,
    pub problems: Vec<SchemaProblem>,
}

impl Schema {
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }
}

impl Snapshot {
    /// In the order that they run.
    pub fn migrations(&self) -> Vec<MigrationFile> {
        let folder = self.folder(Folder::Migrations);
        let names = self.names_in(&folder);
        let mut files: Vec<_> =
            names.iter().filter_map(|name| MigrationFile::from_path(&format!("{folder}/{name}"))).collect();
        files.sort_by(|one, other| one.version.cmp(&other.version));
        files
    }

    pub fn schema(&self) -> Arc<Schema> {
        self.derive("", |snapshot| {
            let paths: Vec<String> = snapshot.migrations().into_iter().map(|file| file.path).collect();
            snapshot.sources(&paths);
            let config = snapshot.config();
            let mut replay = replay::Replay::new(&config, snapshot.may_run_on_sqlite());
            replay.schema.complete = !paths.is_empty();
            for path in &paths {
                let readable = eval::run_function(snapshot, &snapshot.class(path), "up", &mut replay);
                replay.end_migration(readable);
            }
            replay.schema.tables.sort_by_key(|table| table.name.to_lowercase());
            replay.schema
        })
    }
}
