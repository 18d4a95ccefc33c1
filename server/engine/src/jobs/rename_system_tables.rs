//! Renames the migrator's own tables from their Wheels 3 names.

use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobScope};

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

    fn scope(&self) -> JobScope {
        JobScope::Migrations(Database::Development)
    }

    fn is_interruptible(&self) -> bool {
        self.dry_run
    }
}
