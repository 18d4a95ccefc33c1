//! All the tables, with what was wrong or unread on the way to them.

use super::{
    table::{Table, TableOrigin},
    tables::Tables,
};
use crate::Place;

/// The tables that the migrators of Wheels, SQLite and this program keep for themselves.
#[rustfmt::skip]
const BOOKKEEPING: &[&str] = &[
    "wheels_migrator_versions", "wheels_levels", "c_o_r_e_migrator_versions", "c_o_r_e_levels", "migratorversions",
    "wheels_migrator_locks", "schemainfo", "wheels_lsp_stamp", "sqlite_sequence", "sqlite_stat1", "sqlite_stat4",
];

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
    pub(super) fn of(mut tables: Tables, has_source: bool, problems: Vec<SchemaProblem>) -> Self {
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
