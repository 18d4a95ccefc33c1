//! Runs TestBox and RocketUnit files.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::migrate::Outcome;
use crate::{Database, Exception, Job, JobOptions, JobScope};

/// Between cases, Lucee may be compiling the test framework, so a short limit does not apply there.
const LEAST_TIME_BETWEEN_CASES: Duration = Duration::from_secs(60);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunSpecs {
    pub database: Database,
    pub files: Vec<SpecFile>,
    /// For each case.
    #[serde(skip)]
    pub time_limit: Duration,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub populate: Option<Populate>,
    /// Only the cases whose titles, with those of their suites, hold this text in any letter case.
    pub name: String,
    #[serde(skip)]
    pub measures_coverage: bool,
    /// The job begins with [`SpecEvent::Ledger`], and waits for a [`Verdict`]. So a database that needs no work costs no
    /// start of the app of its own.
    pub shows_ledger_first: bool,
    /// Asks for [`Outcome::listing`] in that ledger.
    pub lists_tables: bool,
}

#[derive(Serialize)]
pub struct Verdict {
    /// If not, the job ends.
    pub runs: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub populate: Option<Populate>,
}

/// Runs `tests/populate.cfm` before the files.
#[derive(Clone, Serialize)]
pub struct Populate {
    /// Left in the database once that has worked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
}

#[derive(Serialize)]
pub struct SpecFile {
    /// The dotted path, such as `tests.specs.models.PostSpec`.
    pub component: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Selection>,
    /// Only the cases with these titles, each after those of its suites. Empty for all.
    pub titles: Vec<Vec<String>>,
}

/// The cases whose body begins within these lines.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub first_line: u32,
    pub last_line: u32,
    /// The title of the suite that spans them, so that its cases count even when their bodies lie elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
}

/// All but `Ledger`, `FileStarted` and `SetUp` are about the file that started last.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SpecEvent {
    Ledger {
        ledger: Outcome,
        /// Start-up code may fail for lack of a table.
        has_app_started: bool,
    },
    /// Files start in the order given.
    FileStarted,
    /// The file did not compile, or threw outside its cases.
    FileFailed {
        exception: Exception,
    },
    /// The app's own files that the file's cases ran or read.
    FileFinished {
        used: Vec<String>,
    },
    /// Files that all cases of the run rest on, since they set the app or one of its classes up.
    SetUp {
        used: Vec<String>,
    },
    CaseStarted(Case),
    CaseFinished {
        #[serde(flatten)]
        case: Case,
        status: Status,
        millis: u64,
        exception: Option<Exception>,
        /// What the case printed.
        #[serde(default)]
        output: String,
    },
}

#[derive(Deserialize)]
pub struct Case {
    /// The titles of the enclosing suites, outermost first.
    pub suites: Vec<String>,
    pub name: String,
    /// Where the case's body begins. A dev server does not say, and runs whole files.
    pub line: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Passed,
    Failed,
    Errored,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Errored => "errored",
            Self::Skipped => "skipped",
        }
    }
}

impl Job for RunSpecs {
    const SOURCE: &'static str = include_str!("RunSpecs.cfc");
    const SERVES_PAGES: bool = true;
    type Event = SpecEvent;
    type Output = serde::de::IgnoredAny;

    fn scope(&self) -> JobScope {
        if self.shows_ledger_first { JobScope::Migrations(self.database) } else { JobScope::App(self.database) }
    }

    fn options(&self) -> JobOptions {
        JobOptions { records_files: true, records_lines: self.measures_coverage, ..JobOptions::default() }
    }

    fn time_limit_after(&self, event: &SpecEvent) -> Option<Duration> {
        match event {
            // Populating may take any time.
            SpecEvent::Ledger { .. } => None,
            SpecEvent::CaseStarted(_) => Some(self.time_limit),
            _ => Some(self.time_limit.max(LEAST_TIME_BETWEEN_CASES)),
        }
    }
}
