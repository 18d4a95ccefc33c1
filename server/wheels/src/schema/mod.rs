//! The database as the migrations and the schema file describe it.

mod builder;
mod combine;
mod difference;
mod file;
mod removals;
mod replay;
mod sql;
mod step;
mod tables;
mod types;

use std::sync::Arc;

pub use difference::Difference;
pub use file::SchemaFile;
use project::{Folder, MigrationFile};
use schemars::JsonSchema;
use serde::Serialize;
pub use types::SqlType;

use super::{Place, Snapshot};
use replay::History;
use tables::Tables;

/// The tables that the migrators of Wheels, SQLite and this program keep for themselves.
#[rustfmt::skip]
const BOOKKEEPING: &[&str] = &[
    "wheels_migrator_versions", "wheels_levels", "c_o_r_e_migrator_versions", "c_o_r_e_levels", "migratorversions",
    "wheels_migrator_locks", "schemainfo", "wheels_lsp_stamp", "sqlite_sequence", "sqlite_stat1", "sqlite_stat4",
];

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
    /// `None` unless SQL declares it.
    pub sql_type: Option<SqlType>,
    /// Whether a later step has given its whole definition again.
    pub is_redefined: bool,
    /// Where it got its present name.
    pub place: Place,
}

impl Column {
    fn set_type(&mut self, sql_type: SqlType) {
        (self.kind, self.limit) = (sql_type.kind.clone(), sql_type.limit.clone());
        self.sql_type = Some(sql_type);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TableOrigin {
    Migrations,
    File,
    Both,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub name: String,
    /// Its schema or database, if SQL names an unusual one.
    pub namespace: Option<String>,
    pub columns: Vec<Column>,
    /// Whether these are exactly its columns.
    pub complete: bool,
    pub origin: TableOrigin,
    /// The first statement of SQL about it that was not understood.
    pub unread: Option<Place>,
    /// Where it got its present name, or where it is first mentioned.
    pub place: Place,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    fn column_mut(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.name.eq_ignore_ascii_case(name))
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
    /// Whether the source creates no table beside these. False without migrations or a schema file.
    pub complete: bool,
    /// The code that cannot be followed, and may have changed any table.
    pub unread: Vec<Place>,
    pub problems: Vec<SchemaProblem>,
}

impl Schema {
    fn of(mut tables: Tables, has_source: bool, problems: Vec<SchemaProblem>) -> Self {
        let unread = std::mem::take(&mut tables.lost);
        let mut tables = tables.into_list();
        // Migrations do not show them either, so a dump would otherwise differ from its own migrations.
        tables.retain(|table| table.origin != TableOrigin::File || !syntax::is_one_of(&table.name, BOOKKEEPING));
        Self { tables, complete: has_source && unread.is_empty(), unread, problems }
    }

    /// The name may start with the table's namespace.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.named(name).or_else(|| {
            let (namespace, name) = name.rsplit_once('.')?;
            let is_in_it = |table: &&Table| match &table.namespace {
                Some(own) => own.eq_ignore_ascii_case(namespace),
                None => syntax::is_one_of(namespace, &["public", "dbo", "main"]),
            };
            self.named(name).filter(is_in_it)
        })
    }

    fn named(&self, name: &str) -> Option<&Table> {
        fn lower(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().map(|byte| byte.to_ascii_lowercase())
        }
        let position = self.tables.binary_search_by(|table| lower(&table.name).cmp(lower(name)));
        position.ok().map(|position| &self.tables[position])
    }
}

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
