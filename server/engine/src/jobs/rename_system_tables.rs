//! Renames the migrator's own tables from their Wheels 3 names.

use serde::{Deserialize, Serialize};

use crate::dev_server::{self, DevServer};
use crate::{Database, Error, Job, Scope};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RenameSystemTables {
    pub dry_run: bool,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// False before Wheels 4.
    pub supported: bool,
    /// The statements that ran, or would. None if there is nothing to rename.
    pub sql: Vec<String>,
    pub errors: Vec<String>,
}

impl Job for RenameSystemTables {
    const SOURCE: &'static str = include_str!("RenameSystemTables.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> Scope {
        Scope::Migrations(Database::Development)
    }

    fn is_interruptible(&self) -> bool {
        self.dry_run
    }

    fn on_dev_server(&self, server: &DevServer, _: &mut dyn FnMut(())) -> Result<Outcome, Error> {
        dev_server::migrate::rename_system_tables(server, self.dry_run)
    }
}
