//! Empties the development database, in one transaction.

use serde::{Deserialize, Serialize};

use crate::{Database, Job, Scope};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DropTables {
    pub dry_run: bool,
}

#[derive(Default, Deserialize)]
pub struct Outcome {
    /// The tables and views that went, or would. `None` for a database other than SQLite and PostgreSQL, which is
    /// left alone.
    pub tables: Option<Vec<String>>,
}

impl Job for DropTables {
    const SOURCE: &'static str = include_str!("DropTables.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> Scope {
        Scope::Migrations(Database::Development)
    }
}
