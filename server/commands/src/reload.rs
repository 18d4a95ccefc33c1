//! `reload`: restarts the app on its dev server.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Command, Context, Effect, Output, Result, Verb,
    runtime::{BackendOptions, Runtime, explain},
    verb,
};

pub const COMMAND: Command = Command::new("reload", "Restart the app on your own dev server.", &[verb::<Reload>()]);

/// Restart the app on your own running dev server, and check that it came back up.
///
/// `wheels-lsp serve` needs no reload.
#[derive(Deserialize, JsonSchema)]
struct Reload {
    /// The reload password. By default, from the settings or .env.
    password: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Reloaded {
    url: String,
}

impl Verb for Reload {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::RunsApp;
    const CHOOSES_BACKEND: bool = false;
    type Output = Reloaded;

    fn run(self, context: &Context) -> Result<Reloaded> {
        let requested = BackendOptions { requires_server: true, password: self.password, ..BackendOptions::default() };
        Runtime::with_options(context, requested, |runtime| {
            let server = runtime.backend.server().expect("the dev server was required");
            server.reload().map_err(|error| explain(error, Some(runtime.app)))?;
            Ok(Reloaded { url: server.address.to_string() })
        })
    }
}

impl Output for Reloaded {
    fn summary(&self) -> String {
        format!("The app restarted, and answers at {}.", self.url)
    }
}
