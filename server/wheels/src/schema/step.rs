//! One thing that happens to the schema. The migrator's calls and SQL both come down to these.

use super::{SqlType, table::Column};
use crate::{Located, Place};

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly every step is the large one")]
pub enum Step {
    On(TableName, Change),
    /// Code that cannot be followed, and may change any table.
    Anything(Place),
}

#[derive(Debug, Clone)]
pub struct TableName {
    /// Its schema or database, unless that is the usual one.
    pub namespace: Option<String>,
    pub name: Located,
}

impl From<Located> for TableName {
    fn from(name: Located) -> Self {
        Self { namespace: None, name }
    }
}

/// Columns are named by their text where the place does not matter.
#[derive(Debug, Clone)]
pub enum Change {
    Create {
        parts: Vec<Part>,
        if_absent: bool,
    },
    Drop,
    Rename(Located),
    /// Does nothing to a column that exists.
    AddColumn(Column),
    /// Adds a column that does not exist.
    Redefine(Column),
    Edit(String, Edit),
    RenameColumn(String, Located),
    DropColumn(String),
    /// The columns of the primary key.
    Key(Vec<String>),
    /// Shows only that the table exists.
    Mention,
    /// SQL that may have changed its columns in any way.
    Unread,
}

#[derive(Debug, Clone)]
pub enum Edit {
    Nullable(bool),
    Default(Option<String>),
    Type(SqlType),
}

#[derive(Debug, Clone)]
pub enum Part {
    Column(Column),
    /// The columns of another table, as with `LIKE` or `SELECT *`.
    AllOf(TableName),
}

impl Part {
    pub fn into_column(self) -> Option<Column> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }
}
