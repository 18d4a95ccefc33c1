//! A running engine, as `status` and `stop` report it.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub(super) struct EngineRow {
    /// Null for the engine that runs plain CFML.
    pub(super) root: Option<String>,
    pub(super) pid: u32,
    pub(super) port: u16,
    pub(super) busy: bool,
    log: String,
}

impl From<&engine::RunningEngine> for EngineRow {
    fn from(running: &engine::RunningEngine) -> Self {
        let root = running.app_root.as_ref().map(|root| root.display().to_string());
        Self { root, pid: running.pid, port: running.port, busy: running.busy, log: running.log.display().to_string() }
    }
}
