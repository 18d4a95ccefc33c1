//! `serve`: the app in a browser.
//!
//! This process listens, serves static files, and hands the other requests to an engine of its own. Before each, it
//! looks for edits, and starts the app again if they need that.

mod changes;
mod detached;
mod foreground;
mod pages;
mod proxy;
mod running_app;
mod static_files;

use std::thread;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Command, Context, Effect, Error, Output, Result, Surface, Verb, runtime,
    server_folder::{POLL_INTERVAL, ServerFolder, already_served, url},
    verb,
};

pub const COMMAND: Command = Command {
    aliases: &["start=start --detach", "stop=stop"],
    default_verb: Some("start"),
    ..Command::new("serve", "Serve the app to a browser.", &[verb::<Start>(), verb::<Stop>(), verb::<Status>()])
};

const STOP_POLLS: u32 = 600;

/// Serve the app on this machine. Edits show at the next request, and an open page refreshes itself. It uses the
/// development database, and mail is captured instead of sent.
#[derive(Deserialize, JsonSchema)]
struct Start {
    /// The port. By default, the first free one from 3000.
    port: Option<u32>,
    /// Run in the background, as it always does for an agent.
    ///
    /// `wheels-lsp serve stop` ends it.
    #[serde(default)]
    detach: bool,
}

/// Stop serving the app.
#[derive(Deserialize, JsonSchema)]
struct Stop {}

/// Say whether the app is served, and where.
#[derive(Deserialize, JsonSchema)]
struct Status {}

#[derive(Serialize, JsonSchema)]
struct Serving {
    running: bool,
    url: Option<String>,
}

impl Verb for Start {
    const NAME: &'static str = "start";
    const EFFECT: Effect = Effect::RunsApp;
    const CHOOSES_BACKEND: bool = false;
    const EXAMPLE: &'static [&'static str] = &["--detach"];
    type Output = Serving;

    fn run(self, context: &Context) -> Result<Serving> {
        let port = self.port.map(u16::try_from).transpose().map_err(|_| {
            Error::bad_input(format!("{} is no port.", self.port.unwrap_or_default()), "Give a number up to 65535.")
        })?;
        let app = context.app()?;
        let mut settings = runtime::settings(context, Some(app))?;
        runtime::require_front_controller(app)?;
        let folder = ServerFolder::of(app)?;
        let detaches = self.detach || context.caller().surface != Surface::Cli;
        match folder.port() {
            Some(running) if detaches && port.is_none_or(|port| port == running) => {
                return Ok(Serving::at(Some(running)));
            }
            Some(running) => return Err(already_served(Some(running))),
            None => {}
        }
        if let Some(app) = settings.app.as_mut().filter(|app| app.is_production) {
            context.require_consent_to_start(runtime::production_question(&[]))?;
            app.allow_production = true;
        }
        if detaches {
            return detached::start(context, &folder, &settings, port).map(|port| Serving::at(Some(port)));
        }
        foreground::serve(context, &folder, settings, port).map(|()| Serving::at(None))
    }
}

impl Verb for Stop {
    const NAME: &'static str = "stop";
    const EFFECT: Effect = Effect::ManagesEngine;
    type Output = Serving;

    fn run(self, context: &Context) -> Result<Serving> {
        let folder = ServerFolder::of(context.app()?)?;
        for _ in 0..STOP_POLLS {
            if !folder.is_claimed() {
                return Ok(Serving::at(None));
            }
            folder.ask_to_stop()?;
            thread::sleep(POLL_INTERVAL);
        }
        Err(Error::new(Code::Failed, "The server did not stop.", "End the process of `wheels-lsp serve` yourself."))
    }
}

impl Verb for Status {
    const NAME: &'static str = "status";
    const EFFECT: Effect = Effect::Reads;
    type Output = Serving;

    fn run(self, context: &Context) -> Result<Serving> {
        Ok(Serving::at(ServerFolder::of(context.app()?)?.port()))
    }
}

impl Serving {
    fn at(port: Option<u16>) -> Self {
        Self { running: port.is_some(), url: port.map(url) }
    }
}

impl Output for Serving {
    fn summary(&self) -> String {
        match &self.url {
            Some(url) => format!("The app is served at {url}"),
            None => "The app is not served now. `serve` starts it.".into(),
        }
    }
}
