//! Empties the development database, in one transaction.

use serde::{Deserialize, Serialize};

use crate::dev_server::DevServer;
use crate::{Database, Error, Job, Scope};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DropTables {
    pub dry_run: bool,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// The tables and views that went, or would. `None`, with nothing dropped, on a dev server and for a database
    /// other than SQLite and PostgreSQL.
    pub tables: Option<Vec<String>>,
}

impl Job for DropTables {
    const SOURCE: &'static str = include_str!("DropTables.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> Scope {
        Scope::Migrations(Database::Development)
    }

    fn on_dev_server(&self, _: &DevServer, _: &mut dyn FnMut(())) -> Result<Outcome, Error> {
        Ok(Outcome { tables: None })
    }
}
