//! Chooses between the private engine and the project's dev server.

use std::time::Duration;

use engine::{
    Activity, EngineConfig, EngineRole, Monitor, PrivateEngine, Refusal,
    dev_server::{self, Address, DevServer, ServerOptions},
};
use wheels::{BackendChoice, Options};

use super::{
    errors::explain,
    settings::{options, require_framework},
};
use crate::{Context, Result};

pub enum Backend<'a> {
    Private(PrivateEngine<'a>),
    Server(DevServer<'a>),
}

/// What a verb's own arguments say about the back end.
#[derive(Default)]
pub struct BackendOptions {
    pub requires_server: bool,
    /// The private engine is used whatever `wheels-lsp.toml` says.
    pub requires_private: bool,
    /// No mail is sent, whatever the settings say.
    pub holds_mail: bool,
    pub role: EngineRole,
    pub needs_new_engine: bool,
    pub subpath: Option<String>,
    pub password: Option<String>,
}

impl BackendOptions {
    /// For a verb that promises to change nothing, which only the private engine can see to.
    pub fn for_looking() -> Self {
        Self { requires_private: true, holds_mail: true, ..Self::default() }
    }
}

impl<'a> Backend<'a> {
    pub fn open(
        context: &Context,
        settings: &EngineConfig,
        requested: BackendOptions,
        monitor: Monitor<'a>,
    ) -> Result<Self> {
        let app = context.app()?;
        let options = options(context)?;
        let explained = |error| explain(error, Some(app));
        let prefers_server = context.backend().or(options.backend) == Some(BackendChoice::Server);
        if requested.requires_private || !(requested.requires_server || prefers_server) {
            require_framework(app)?;
            return PrivateEngine::open(settings, monitor).map(Self::Private).map_err(explained);
        }
        let server_options = server_options(&wheels::Settings::of(app), options, requested);
        let addresses = Address::all(app.root(), &server_options).map_err(explained)?;
        let require_consent =
            |databases| context.require_consent_to_start(explained(Refusal::Production { databases }.into()));
        // Where the source tells, not even the proof of the server's identity is sent without consent.
        let is_production = settings.app.as_ref().is_some_and(|app| app.is_production);
        if is_production && !addresses.is_empty() {
            require_consent(Vec::new())?;
        }
        let server = DevServer::open(settings, &addresses, &server_options, monitor).map_err(explained)?;
        if !is_production && server.is_production() {
            require_consent(server.database().into_iter().collect())?;
        }
        Ok(Self::Server(server))
    }

    pub fn activity(&self) -> Activity {
        match self {
            Self::Private(session) => session.activity(),
            Self::Server(server) => Activity { database: server.database(), ..Activity::default() },
        }
    }

    /// How long the jobs took by the engine's own clock, which a dev server does not report.
    pub fn job_millis(&self) -> Option<u64> {
        if let Self::Private(session) = self { Some(session.job_millis()) } else { None }
    }

    pub fn private(&self) -> Option<&PrivateEngine<'a>> {
        if let Self::Private(engine) = self { Some(engine) } else { None }
    }

    pub fn server(&self) -> Option<&DevServer<'a>> {
        match self {
            Self::Private(_) => None,
            Self::Server(server) => Some(server),
        }
    }

    /// The address of the app's dev server, if one is running.
    pub fn running_server(&self, context: &Context, settings: &EngineConfig) -> Option<Address> {
        if let Self::Server(server) = self {
            return Some(server.address.clone());
        }
        let app = context.app().ok()?;
        let server_options =
            server_options(&wheels::Settings::of(app), options(context).ok()?, BackendOptions::default());
        let mut addresses = Address::all(app.root(), &server_options).ok()?;
        addresses.retain(Address::is_taken);
        dev_server::find(settings.app.as_ref()?, &addresses, Duration::from_secs(5), Monitor::NONE).ok()
    }
}

fn server_options(own: &wheels::Settings, options: Options, requested: BackendOptions) -> ServerOptions {
    let setting = |name| own.text(name).map(String::from);
    ServerOptions {
        url: options.server_url,
        subpath: requested.subpath.or_else(|| setting("subpath")),
        password: requested.password.or_else(|| setting("reloadPassword")),
    }
}
