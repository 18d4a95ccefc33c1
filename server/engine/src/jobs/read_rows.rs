//! Reads rows with SQL. The database itself refuses anything that would write.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Database, Job, JobOptions, JobScope, Secrets};

#[derive(Serialize)]
pub struct ReadRows {
    #[serde(skip)]
    pub database: Database,
    pub sql: String,
    pub limit: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Read {
        table: Rows,
        secrets: Secrets,
    },
    /// With the database's own words.
    Refused(String),
    /// With the name of a product that has no way to forbid writing.
    Unenforceable(String),
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// Whether there are more rows than the limit.
    pub truncated: bool,
}

impl Job for ReadRows {
    const SOURCE: &'static str = include_str!("ReadRows.cfc");
    type Event = ();
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(self.database)
    }

    /// For what the app writes as it starts.
    fn options(&self) -> JobOptions {
        JobOptions { rolls_back: true, ..JobOptions::default() }
    }
}
