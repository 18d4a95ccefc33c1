//! What runs for an app. Asking starts nothing, and keeps nothing alive.

use project::App;
use serde::Serialize;

use crate::{
    migrate,
    runtime::engine_home,
    server_folder::{self, ServerFolder},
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
    let own: Vec<_> = engines.iter().filter(|engine| engine.app_root.as_deref() == Some(app.root())).collect();
    let url = ServerFolder::of(app).ok().and_then(|folder| folder.port()).map(server_folder::url);
    // The engine that serves the app is in its one job all the time, and no command waits for it.
    let is_busy = own.iter().filter(|engine| engine.busy).count() > usize::from(url.is_some());
    Status {
        engine: format!("Lucee {}", engine::LUCEE_VERSION),
        engine_state: match (own.is_empty(), is_busy) {
            (true, _) => "stopped",
            (false, true) => "busy",
            (false, false) => "idle",
        },
        url,
        applied: migrate::last_seen::read(app),
    }
}
