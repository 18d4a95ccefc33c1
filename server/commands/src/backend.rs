//! Chooses between the private engine and the project's dev server.

use std::time::Duration;

use engine::{
    Activity, Refusal, Session, Settings, Watch,
    dev_server::{self, Address, DevServer, Fault, Hints, URL_VARIABLE},
};
use wheels::{BackendChoice, Options};

use crate::{
    Code, Context, Error, Result,
    runtime::{explain, require_framework},
};

pub enum Backend<'a> {
    Private(Session<'a>),
    Server(DevServer<'a>),
}

/// What a verb's own arguments say about the back end.
#[derive(Default)]
pub struct Wishes {
    pub requires_server: bool,
    pub needs_new_engine: bool,
    pub subpath: Option<String>,
    pub password: Option<String>,
}

impl<'a> Backend<'a> {
    pub fn open(context: &Context, settings: &Settings, wishes: Wishes, watch: Watch<'a>) -> Result<Self> {
        let app = context.app()?;
        let options = options(context)?;
        let explained = |error| explain(error, Some(app));
        if !wishes.requires_server && context.backend().or(options.backend) != Some(BackendChoice::Server) {
            require_framework(app)?;
            return Session::open(settings, watch).map(Self::Private).map_err(explained);
        }
        let hints = hints(&wheels::Settings::of(app), options, wishes);
        let addresses = Address::all(app.root(), &hints).map_err(explained)?;
        let require_consent =
            |databases| context.require_consent_to_start(explained(Refusal::Production { databases }.into()));
        // Where the source tells, not even the proof of the server's identity is sent without consent.
        let is_production = settings.app.as_ref().is_some_and(|app| app.is_production);
        if is_production && !addresses.is_empty() {
            require_consent(Vec::new())?;
        }
        let server = DevServer::open(settings, &addresses, &hints, watch).map_err(explained)?;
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

    /// A dev server does not tell.
    pub fn job_millis(&self) -> Option<u64> {
        if let Self::Private(session) = self { Some(session.job_millis()) } else { None }
    }

    pub fn server(&self) -> Option<&DevServer<'a>> {
        match self {
            Self::Private(_) => None,
            Self::Server(server) => Some(server),
        }
    }

    /// The address of the app's dev server, if one is running.
    pub fn running_server(&self, context: &Context, settings: &Settings) -> Option<Address> {
        if let Self::Server(server) = self {
            return Some(server.address.clone());
        }
        let app = context.app().ok()?;
        let hints = hints(&wheels::Settings::of(app), options(context).ok()?, Wishes::default());
        let mut addresses = Address::all(app.root(), &hints).ok()?;
        addresses.retain(Address::is_taken);
        dev_server::find(settings.app.as_ref()?, &addresses, Duration::from_secs(5), Watch::NONE).ok()
    }
}

pub fn options(context: &Context) -> Result<Options> {
    (*context.snapshot()?.options()).clone().map_err(|invalid| {
        let message = format!("{}:{}: {}", Options::FILE, invalid.place.line, invalid.reason);
        Error::bad_input(message, "Correct that line, and try again.")
    })
}

fn hints(own: &wheels::Settings, options: Options, wishes: Wishes) -> Hints {
    let setting = |name| own.text(name).map(String::from);
    Hints {
        url: options.server_url,
        subpath: wishes.subpath.or_else(|| setting("subpath")),
        password: wishes.password.or_else(|| setting("reloadPassword")),
    }
}

pub fn explain_fault(fault: &Fault) -> (Code, String) {
    const PASSWORD: &str = "Set WHEELS_RELOAD_PASSWORD in .env to the app's reloadPassword, which must not be empty. \
                            If you have just changed it, restart the server.";
    let elsewhere = format!("set `server-url` in {} or {URL_VARIABLE}", Options::FILE);
    match fault {
        Fault::NotConfigured => (Code::NoServer, format!("Give lucee.json or server.json a port, or {elsewhere}.")),
        Fault::BadAddress => (Code::BadInput, format!("Correct `server-url` in {}, or {URL_VARIABLE}.", Options::FILE)),
        Fault::NotListening(_) => (Code::NoServer, format!("Start it, or if it runs elsewhere {elsewhere}.")),
        Fault::Foreign(_) => (Code::NoServer, format!("Start this app's server on a port of its own, or {elsewhere}.")),
        Fault::Silent(_) => (Code::NoServer, format!("If it is still starting, try again. Otherwise {elsewhere}.")),
        Fault::BridgeClosed => {
            (Code::NoServer, "They need the environment `development`. Switch to it, or use --backend=private.".into())
        }
        Fault::Denied(_) | Fault::NotReloaded => (Code::Failed, PASSWORD.into()),
        Fault::AppDown(_) => {
            (Code::Failed, "`wheels-lsp request GET / --backend=private` shows the file and line of a failure.".into())
        }
        Fault::Unsupported(_) => (Code::Conflict, "Use --backend=private.".into()),
        Fault::Failed(_) => (Code::Failed, "Fix that, and try again. --backend=private also shows the line.".into()),
    }
}
