//! What the names in raw SQL mean.

use syntax::Span;

/// A name in raw SQL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SqlName {
    pub text: String,
    /// Without its quotes.
    pub span: Span,
    pub meaning: SqlMeaning,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SqlMeaning {
    Table,
    Column {
        table: String,
    },
    /// The schema has no such table. Whether the database has is a separate question.
    UnknownTable,
    /// None of the `owners` has it. They have the `known` ones.
    UnknownColumn {
        owners: Vec<String>,
        known: Vec<String>,
    },
    /// What stands before a dot is none of the `known` tables and aliases of the query.
    UnknownQualifier {
        known: Vec<String>,
    },
}

/// What could be typed at a place in raw SQL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SqlChoice {
    Table(String),
    Column(ResultColumn),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResultColumn {
    pub name: String,
    /// The table whose column of this name it is. `None` for an alias.
    pub table: Option<String>,
}
