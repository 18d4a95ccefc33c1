//! What runs for an app. Asking starts nothing, and keeps nothing alive.

use project::App;
use serde::Serialize;

use crate::{
    migrate,
    runtime::engine_home,
    serve::{self, ServerFolder},
};

#[derive(Serialize)]
pub struct Status {
    /// The name and version of the private engine.
    pub engine: String,
    /// `stopped`, `idle` or `busy`.
    #[serde(rename = "engineState")]
    pub engine_state: &'static str,
    /// Where the app is served.
    pub url: Option<String>,
    /// The versions that the development database recorded when a command last looked.
    pub applied: Option<Vec<String>>,
}

pub fn status(app: &App) -> Status {
    let engines = engine_home().map(|home| engine::running_engines(&home)).unwrap_or_default();
    let own = engines.iter().find(|engine| engine.app_root.as_deref() == Some(app.root()));
    Status {
        engine: format!("Lucee {}", engine::LUCEE_VERSION),
        engine_state: own.map_or("stopped", |engine| if engine.busy { "busy" } else { "idle" }),
        url: ServerFolder::of(app).ok().and_then(|folder| folder.port()).map(serve::url),
        applied: migrate::last_seen::read(app),
    }
}
