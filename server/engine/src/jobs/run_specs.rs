//! Runs TestBox and RocketUnit files.

use serde::{Deserialize, Serialize};

use crate::dev_server::{self, DevServer};
use crate::{Database, Error, Exception, Job, Scope};

#[derive(Serialize)]
pub struct RunSpecs {
    pub database: Database,
    pub files: Vec<SpecFile>,
}

#[derive(Serialize)]
pub struct SpecFile {
    /// The dotted path, such as `tests.specs.models.PostSpec`.
    pub component: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Selection>,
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

/// All but the first are about the file that started last.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SpecEvent {
    /// Files start in the order given.
    FileStarted,
    /// The file did not compile, or threw outside its cases.
    FileFailed {
        exception: Exception,
    },
    CaseStarted(Case),
    CaseFinished {
        #[serde(flatten)]
        case: Case,
        status: Status,
        millis: u64,
        exception: Option<Exception>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

    fn scope(&self) -> Scope {
        Scope::App(self.database)
    }

    fn on_dev_server(&self, server: &DevServer, on_event: &mut dyn FnMut(SpecEvent)) -> Result<Self::Output, Error> {
        dev_server::specs::run(server, self, on_event).map(|()| serde::de::IgnoredAny)
    }
}
