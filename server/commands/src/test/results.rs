//! What `test` reports.

use engine::jobs::run_specs::Status;
use schemars::JsonSchema;
use serde::Serialize;

use super::{coverage::Coverage, presentation::Presentation};
use crate::{Problem, inert};

#[derive(Default, Serialize, JsonSchema)]
pub struct Results {
    pub passed: usize,
    pub failed: usize,
    pub errored: usize,
    pub skipped: usize,
    pub specs: Vec<Spec>,
    /// The versions that reached the test database first.
    pub migrated: Vec<String>,
    /// Whether that database was emptied before them.
    pub rebuilt: bool,
    /// How much of the time was the engine's own.
    #[serde(rename = "engineDurationMs", skip_serializing_if = "Option::is_none")]
    pub engine_ms: Option<u64>,
    /// How many spec files `failed` or `changed` passed over.
    #[serde(rename = "leftOut")]
    pub left_out: usize,
    /// The test files that run only when they are named.
    #[serde(rename = "notRun", skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// Why those two passed over all, which is no failure.
    #[serde(skip)]
    pub nothing_to_run: Option<&'static str>,
    /// Why the filter found nothing.
    #[serde(skip)]
    pub no_match: Option<String>,
    /// Why the run did not reach its end.
    #[serde(skip)]
    pub cut_off: Option<String>,
    #[serde(skip)]
    pub presentation: Presentation,
}

/// One case, or a file that failed outside its cases. Also the `partial_result` of a progress event.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    pub name: String,
    /// Outermost first.
    pub suites: Vec<String>,
    pub status: Status,
    pub path: String,
    /// Of the failing statement, or else `declared_line`.
    pub line: u32,
    pub declared_line: u32,
    pub message: Option<String>,
    pub duration_ms: u64,
    /// What it printed.
    pub output: String,
    /// Whether it stands for a failure outside the cases, or kept the later ones from running.
    #[serde(skip)]
    pub ends_file: bool,
}

impl Spec {
    pub fn titles(&self) -> Vec<String> {
        self.suites.iter().chain([&self.name]).cloned().collect()
    }

    /// On one line.
    pub fn full_name(&self) -> String {
        inert(&self.titles().join(" > ").replace(['\r', '\n'], " "))
    }

    pub fn is_notable(&self) -> bool {
        self.problem().is_some() || !self.output.is_empty()
    }

    pub fn problem(&self) -> Option<Problem> {
        let message = self.message.clone().unwrap_or_else(|| self.status.name().into());
        matches!(self.status, Status::Failed | Status::Errored).then(|| Problem {
            path: self.path.clone(),
            line: self.line,
            message,
        })
    }
}

impl Results {
    pub fn new(presentation: Presentation) -> Self {
        Self { presentation, ..Self::default() }
    }

    pub fn add(&mut self, spec: Spec) {
        *match spec.status {
            Status::Passed => &mut self.passed,
            Status::Failed => &mut self.failed,
            Status::Errored => &mut self.errored,
            Status::Skipped => &mut self.skipped,
        } += 1;
        self.specs.push(spec);
    }

    pub fn nothing_ran(&self) -> bool {
        self.passed + self.failed + self.errored == 0
    }
}
