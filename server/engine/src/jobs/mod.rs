//! The kinds of work that the engine does. Each is a Rust type here and a CFML component beside it.

pub mod browse;
pub mod compile;
pub mod connect;
pub mod describe_tables;
pub mod drop_tables;
pub mod evaluate;
pub mod find_losses;
pub mod migrate;
pub mod migration_lock;
pub mod read_rows;
pub mod rename_system_tables;
pub mod run_specs;
pub mod run_tool;
pub mod seed;
pub mod serve;
pub mod set_stamp;

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The job, as JSON, is the `input` of its component's `perform(job, input)`, whose return value is the `Output`.
/// `job` is `driver/Job.cfc`: `job.emit(...)` sends an `Event`, and app text must pass through `job.shown(...)`.
pub trait Job: Serialize {
    /// The CFML component.
    const SOURCE: &'static str;
    /// Whether the app answers plain HTTP requests while the job runs. If the component has `onSessionStart()`,
    /// `onPageStart()`, `onPageError(error)` and `onPageEnd()`, they are called inside those requests.
    const SERVES_PAGES: bool = false;

    type Event: DeserializeOwned;
    type Output: DeserializeOwned;

    fn scope(&self) -> JobScope;

    fn options(&self) -> JobOptions {
        JobOptions::default()
    }

    /// Whether the engine may be killed at any point when the client cancels or dies. If not, the component should
    /// ask `job.isCancelled()` between its steps.
    fn is_interruptible(&self) -> bool {
        true
    }

    /// How long the job may be silent after this event, before the engine is stopped.
    fn time_limit_after(&self, _: &Self::Event) -> Option<Duration> {
        None
    }
}

/// What the engine does for a job from before the app starts.
#[derive(Debug, Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JobOptions {
    /// All that is written to any database is rolled back, and a statement that could not be is refused.
    pub rolls_back: bool,
    /// For `agent/Queries.java`.
    pub records_queries: bool,
    /// For `agent/FilesRun.java`.
    pub records_files: bool,
    /// For [`Activity::lines_run`](crate::Activity).
    pub records_lines: bool,
    pub keeps_sessions: bool,
    pub missing_database: MissingDatabase,
}

/// What becomes of a database that is not there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MissingDatabase {
    /// Only one in a file is made.
    #[default]
    CreateFile,
    /// The app's own is also made on a server.
    Create,
    /// None is made. For a file, an empty one in memory stands in.
    Leave,
}

/// What is around a job when it runs.
#[derive(Debug, Clone, Copy)]
pub enum JobScope {
    /// Lucee alone.
    Plain,
    /// The app, freshly started, at the point where a request would reach its controller.
    App(Database),
    /// The app, started even if its start-up code misses a table. No request events run.
    Migrations(Database),
    /// The app, freshly started. Its request events are left to the pages that it serves.
    Pages(Database),
}

impl JobScope {
    pub(crate) fn database(self) -> Option<Database> {
        match self {
            Self::Plain => None,
            Self::App(database) | Self::Migrations(database) | Self::Pages(database) => Some(database),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Database {
    /// The datasources as the app declares them.
    Development,
    /// Every connection leads to a `_test` twin, or is refused.
    Test,
}
