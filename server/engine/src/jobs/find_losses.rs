//! Tries a migration's statements against what the development database holds, without running them.

use serde::Serialize;

use crate::dev_server::DevServer;
use crate::{Database, Error, Job, Scope};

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

    fn scope(&self) -> Scope {
        Scope::Migrations(Database::Development)
    }

    fn on_dev_server(&self, server: &DevServer, _: &mut dyn FnMut(())) -> Result<Vec<String>, Error> {
        server.tables_at_risk(&self.statements)
    }
}
