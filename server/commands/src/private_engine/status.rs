use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::row::EngineRow;
use crate::{Context, Effect, Output, Result, Style, Surface, Text, Verb, counted, runtime::engine_home};

/// Show whether Java and Lucee are installed, and which engines are running.
#[derive(Deserialize, JsonSchema)]
pub struct Status {}

#[derive(Serialize, JsonSchema)]
pub struct EngineStatus {
    java: Option<String>,
    lucee: &'static str,
    installed: bool,
    /// Whether this app's engine is among them or, outside an app, whether there is any.
    running: bool,
    engines: Vec<EngineRow>,
}

impl Verb for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Reads;
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    type Output = EngineStatus;

    fn run(self, context: &Context) -> Result<EngineStatus> {
        let home = engine_home()?;
        let engines = engine::running_engines(&home);
        let root = context.app().ok().map(|app| app.root());
        Ok(EngineStatus {
            java: engine::working_java().ok().map(|java| java.display().to_string()),
            lucee: engine::LUCEE_VERSION,
            installed: engine::is_installed(&home),
            running: engines.iter().any(|engine| root.is_none() || engine.app_root.as_deref() == root),
            engines: engines.iter().map(EngineRow::from).collect(),
        })
    }
}

impl Output for EngineStatus {
    fn summary(&self) -> String {
        format!("{} running.", counted(self.engines.len(), "engine"))
    }

    fn write(&self, text: &mut Text) {
        let java = self.java.as_deref().unwrap_or("not found (install Java 17 or later)");
        let jars = if self.installed { "installed" } else { "not installed (run `wheels-lsp engine install`)" };
        text.line(Style::Plain, format!("Java: {java}")).line(Style::Plain, format!("Lucee {}: {jars}", self.lucee));
        let row = |engine: &EngineRow| {
            let state = if engine.busy { "busy" } else { "idle" };
            [engine.pid.to_string(), engine.port.to_string(), state.into(), engine.root.clone().unwrap_or_default()]
        };
        if !self.engines.is_empty() {
            text.table(["PID", "Port", "State", "App"], &self.engines.iter().map(row).collect::<Vec<_>>());
        }
        text.line(Style::Plain, self.summary());
    }
}
