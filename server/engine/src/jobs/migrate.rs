//! Takes migration steps that the caller has planned. With no steps, it only reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::drop_tables::Listing;
use crate::{Database, Exception, Job, JobScope};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Migrate {
    pub database: Database,
    pub steps: Vec<Step>,
    /// The only tables and columns with data, as `table` or `table.column`, that applying a migration may drop.
    /// `None` allows any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub may_drop: Option<Vec<String>>,
    /// Left in the database, as by [`super::set_stamp::SetStamp`], once every step has succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
    /// Asks for [`Outcome::listing`].
    pub lists_tables: bool,
}

impl Migrate {
    pub fn reading(database: Database) -> Self {
        Self { database, steps: Vec::new(), may_drop: None, stamp: None, lists_tables: false }
    }
}

#[derive(Serialize)]
pub struct Step {
    pub action: Action,
    pub version: String,
    /// The file's name without `.cfc`. Empty for [`Action::Forget`].
    pub component: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Up,
    Down,
    /// Down and up in one transaction.
    Redo,
    /// Records the version without running it.
    Pretend,
    /// Removes the record without running anything.
    Forget,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Redo => "redo",
            Self::Pretend => "pretend",
            Self::Forget => "forget",
        }
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StepEvent {
    /// A process on `host` holds Wheels' migration lock.
    Waiting {
        host: String,
    },
    Started,
    /// The step has succeeded, and the migration announced `output`.
    Finished {
        output: String,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Outcome {
    pub datasource: String,
    /// The kind of database, such as `PostgreSQL`.
    pub product: String,
    /// The app's `allowMigrationDown` setting.
    pub allows_down: bool,
    /// The versions in the database after the steps, in no order.
    pub recorded: Vec<String>,
    /// What the last step to start threw. Those after it were not tried.
    pub failure: Option<Exception>,
    /// What that step was kept from dropping, if that is why it threw.
    pub prevented: Vec<String>,
    /// Whether no migration had ever run on the database before this job.
    pub is_new: bool,
    /// What [`super::set_stamp::SetStamp`] last left in a test database, or nothing.
    pub stamp: String,
    /// What a test database without a stamp held before the steps, if that was asked for.
    pub listing: Listing,
}

impl Job for Migrate {
    const SOURCE: &'static str = include_str!("Migrate.cfc");
    type Event = StepEvent;
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(self.database)
    }

    /// Some databases cannot roll a schema change back.
    fn is_interruptible(&self) -> bool {
        self.steps.is_empty()
    }
}
