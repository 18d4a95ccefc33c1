//! `engine`: looks after the private Lucee. Other commands start it by themselves.

mod install;
mod status;
mod stop;

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Command, Surface, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("status"),
    ..Command::new(
        "engine",
        "Show, stop or install the private Lucee that runs your app.",
        &[verb::<status::Status>(), verb::<stop::Stop>(), verb::<install::Install>()],
    )
};

/// An agent has no need of these, and should not stop an engine that others are using.
const SURFACES: &[Surface] = &[Surface::Cli, Surface::Lsp, Surface::Palette];

#[derive(Serialize, JsonSchema)]
struct EngineRow {
    /// Null for the engine that runs plain CFML.
    root: Option<String>,
    pid: u32,
    port: u16,
    busy: bool,
    log: String,
}

impl From<&engine::RunningEngine> for EngineRow {
    fn from(running: &engine::RunningEngine) -> Self {
        let root = running.app_root.as_ref().map(|root| root.display().to_string());
        Self { root, pid: running.pid, port: running.port, busy: running.busy, log: running.log.display().to_string() }
    }
}
