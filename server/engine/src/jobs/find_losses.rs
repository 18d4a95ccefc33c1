//! Tries a migration's statements against what the development database holds, without running them.

use serde::Serialize;

use crate::{Database, Job, JobScope};

/// The output names what would go with its data, as `table` or `table.column`.
#[derive(Serialize)]
pub struct FindLosses {
    /// SQL, in the order that it would run.
    pub statements: Vec<String>,
}

impl Job for FindLosses {
    const SOURCE: &'static str = include_str!("FindLosses.cfc");
    type Event = ();
    type Output = Vec<String>;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(Database::Development)
    }
}
