//! Fills the development database, with all of the rows or none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobScope};

/// Runs `app/db/seeds.cfm` and `app/db/seeds/<environment>.cfm`. It needs Wheels 4.
#[derive(Serialize)]
pub struct Seed {
    /// By default, the app's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
}

/// Makes up `count` records for each of the models that has a table.
#[derive(Serialize)]
pub struct InventRows {
    pub models: Vec<String>,
    /// The column types that the migrations give, by `Model.property`.
    pub kinds: std::collections::BTreeMap<String, String>,
    pub count: u32,
}

#[derive(Deserialize)]
pub struct Outcome {
    /// The seed files that ran, as paths of the app.
    pub files: Vec<String>,
    /// A model may be here more than once.
    pub records: Vec<Records>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Records {
    pub model: String,
    pub created: u32,
    /// Those that were there already.
    pub skipped: u32,
}

impl Job for Seed {
    const SOURCE: &'static str = include_str!("Seed.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::App(Database::Development)
    }
}

impl Job for InventRows {
    const SOURCE: &'static str = include_str!("InventRows.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::App(Database::Development)
    }
}
