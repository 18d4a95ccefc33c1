//! Empties a database, in one transaction where the database can.

use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobScope};

/// A test database also loses its types, sequences and routines.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DropTables {
    pub database: Database,
    pub dry_run: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// The tables and views that went, or would. `None`, with nothing dropped, on a dev server and for a database
    /// other than SQLite, PostgreSQL, MySQL and H2.
    pub tables: Option<Vec<String>>,
    /// Those of them that the migrator and this program keep for themselves.
    pub bookkeeping: Vec<String>,
}

impl Listing {
    /// Those that are not bookkeeping.
    pub fn own_tables(&self) -> Option<Vec<String>> {
        Some(self.tables.as_ref()?.iter().filter(|name| !self.bookkeeping.contains(name)).cloned().collect())
    }
}

impl Job for DropTables {
    const SOURCE: &'static str = include_str!("DropTables.cfc");
    type Event = ();
    type Output = Listing;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(self.database)
    }
}
