//! A table and its columns.

use schemars::JsonSchema;
use serde::Serialize;

use super::types::SqlType;
use crate::Place;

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
    pub(super) fn set_type(&mut self, sql_type: SqlType) {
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

    pub(super) fn column_mut(&mut self, name: &str) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.name.eq_ignore_ascii_case(name))
    }
}
