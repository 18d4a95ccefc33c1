//! Describes or calls a drop-in tool: a user's component that extends `driver/tools/Tool.cfc`.

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Job, JobScope};

#[derive(Serialize)]
pub struct RunTool<'a> {
    /// Absolute.
    pub folder: &'a Path,
    /// The file's name without `.cfc`.
    pub component: &'a str,
    /// Without them, the answer is the tool's `name`, `description` and `inputSchema`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<&'a Value>,
    #[serde(skip)]
    pub scope: JobScope,
}

#[derive(Deserialize)]
pub struct Returned {
    /// Null when the tool returned nothing, or the component is no tool.
    #[serde(default)]
    pub value: Value,
}

impl Job for RunTool<'_> {
    const SOURCE: &'static str = include_str!("RunTool.cfc");
    /// Sent once, when the app is up and the tool's own code is about to run.
    type Event = IgnoredAny;
    type Output = Returned;

    fn scope(&self) -> JobScope {
        self.scope
    }
}
