//! Reads the lease that Wheels keeps in a database while it is migrated, and may remove it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobScope};

#[derive(Serialize)]
pub struct MigrationLock {
    /// The lease to remove, if it is still as it was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remove: Option<Holder>,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// False before Wheels 4.2.
    pub supported: bool,
    /// As of the job's end.
    pub holder: Option<Holder>,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holder {
    pub owner: String,
    pub host: String,
    pub held_for_seconds: f64,
    /// Whether the lease has run out, so that the next migration would take it over.
    pub expired: bool,
}

impl Job for MigrationLock {
    const SOURCE: &'static str = include_str!("MigrationLock.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(Database::Development)
    }
}
