//! An exception, with its place in the app's own code.

use engine::Exception;
use project::App;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Problem, runtime};

#[derive(Clone, Serialize, JsonSchema)]
pub struct Thrown {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// `None` when no code of the app's own was running, as for an unknown route.
    pub path: Option<String>,
    pub line: Option<u32>,
}

impl Thrown {
    pub fn new(app: &App, exception: &Exception) -> Self {
        // The front controller is in every trace.
        let is_entry = |path: &str| app.absolute(path).parent() == Some(&app.web_root());
        let (path, line) = runtime::place(app, exception, None).filter(|(path, _)| !is_entry(path)).unzip();
        Self { kind: exception.kind.clone(), message: runtime::message(app, exception), path, line }
    }

    /// Its type, its place and the first line of its message.
    pub fn headline(&self) -> String {
        let place = self.problem().map(|problem| format!(" at {}:{}", problem.path, problem.line));
        format!("{}{}: {}", self.kind, place.unwrap_or_default(), self.message.lines().next().unwrap_or_default())
    }

    pub fn problem(&self) -> Option<Problem> {
        Some(Problem { path: self.path.clone()?, line: self.line?, message: self.message.clone() })
    }
}
