//! Reads the definitions of the development database's tables and views.

use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobScope};

#[derive(Serialize)]
pub struct DescribeTables {}

#[derive(Deserialize)]
pub struct Description {
    /// As the driver names the database, with `MySQL` for MariaDB too.
    pub product: String,
    /// In no order, and without what the migrator and this program keep for themselves.
    pub definitions: Vec<Definition>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    pub stage: Stage,
    /// The table, the view or the type that it belongs to.
    pub subject: String,
    /// One statement, without a semicolon.
    pub sql: String,
}

/// In the order that a database can take them.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Extension,
    Type,
    Domain,
    Table,
    View,
    Index,
    ForeignKey,
}

impl Job for DescribeTables {
    const SOURCE: &'static str = include_str!("DescribeTables.cfc");
    type Event = ();
    type Output = Description;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(Database::Development)
    }
}
