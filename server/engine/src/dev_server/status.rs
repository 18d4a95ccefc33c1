//! What a running app says of itself.

use serde::Deserialize;

use crate::DatabaseName;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Status {
    /// Differs for each start of the app.
    pub start: String,
    environment: String,
    pub datasource: String,
    pub twin: Twin,
    pub database: Option<DatabaseName>,
    pub test_database: Option<DatabaseName>,
}

/// The datasource `<name>_test`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Twin {
    Missing,
    Shared,
    Separate,
}

impl Status {
    pub fn is_production(&self) -> bool {
        self.environment.eq_ignore_ascii_case("production")
    }
}
