//! The project's own dev server, reached over the HTTP bridge that Wheels has for its official CLI.
//!
//! A [`DevServer`] exists only for a server on this machine that has served a file just written to this app's web root.
//! Nothing else is ever sent a password.

mod address;
mod bridge;
mod error_page;
mod jobs;
mod loose_json;
mod migrate;
mod probe;
mod seed;
mod specs;
mod status;
mod temporary_file;

use std::{cell::Cell, fs::File, time::Duration};

pub use address::{Address, ServerOptions, URL_VARIABLE};
pub use jobs::ServerJob;
use status::Status;
use temporary_file::TemporaryFile;

use crate::{
    App, DatabaseName, EngineConfig, Error, Monitor, Secrets, ServerError,
    datasources::Variables,
    http::{self, Request, Response},
    jobs::browse::{Page, Story, Visitor},
    lock::lock_app,
};

const PASSWORD_VARIABLES: [&str; 2] = ["WHEELS_RELOAD_PASSWORD", "RELOAD_PASSWORD"];
/// A server takes connections well before it has started, and `wheels start` returns then.
const START_LIMIT: Duration = Duration::from_secs(60);

/// Holds the same lock as a [`crate::PrivateEngine`]: two test runs at once would mix up the server's datasources.
pub struct DevServer<'a> {
    pub address: Address,
    app: App,
    password: String,
    secrets: Secrets,
    monitor: Monitor<'a>,
    /// As of the moment it was found. `None` if the app was not working.
    status: Option<Status>,
    is_testing: Cell<bool>,
    _lock: File,
}

impl<'a> DevServer<'a> {
    /// The first of `addresses` that proves to serve the app of `settings`.
    pub fn open(
        settings: &EngineConfig,
        addresses: &[Address],
        options: &ServerOptions,
        monitor: Monitor<'a>,
    ) -> Result<Self, Error> {
        let app = settings.app.clone().expect("a dev server belongs to an app");
        let lock = lock_app(settings, monitor)?;
        TemporaryFile::sweep(&app);
        let address = find(&app, addresses, START_LIMIT, monitor)?;

        let variables = Variables::of(&app.root);
        let from_variables = || PASSWORD_VARIABLES.iter().find_map(|name| variables.get(name)).map(String::from);
        let password = options.password.clone().or_else(from_variables).unwrap_or_default();
        let mut secrets = Secrets::of(&app.root);
        secrets.add(&password);
        let mut server =
            Self { address, app, password, secrets, monitor, status: None, is_testing: Cell::new(false), _lock: lock };
        server.status = match server.probe() {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            status => status.ok(),
        };
        Ok(server)
    }

    pub fn is_production(&self) -> bool {
        self.status.as_ref().is_some_and(Status::is_production)
    }

    /// The database of the app's own datasource, as far as the server tells.
    pub fn database(&self) -> Option<DatabaseName> {
        let status = self.status.as_ref()?;
        let name = if self.is_testing.get() { &status.test_database } else { &status.database };
        Some(name.clone()?.relative_to(&self.app.root))
    }

    /// `request`'s target is below the app's subpath.
    fn send(&self, request: Request) -> Result<Response, Error> {
        self.address.send(request, self.monitor).map_err(|error| match error {
            Error::NoAnswer(cause) => Error::NoAnswer(self.secrets.redact(&cause)),
            other => other,
        })
    }

    /// Restarts the app, and succeeds only if a new start of it answers.
    pub fn reload(&self) -> Result<(), Error> {
        let query = http::encode([("reload", "true"), ("password", &self.password)]);
        let response = self.send(Request::get(format!("/index.cfm?{query}")))?;
        let after = self.probe()?;
        match &self.status {
            Some(before) if before.start == after.start && response.status >= 500 => Err(self.failure(&response)),
            Some(before) if before.start == after.start => Err(ServerError::NotReloaded.into()),
            _ => self.stop_test_application(),
        }
    }

    /// A request that is not a safe one gets a session with a CSRF token.
    pub fn browse(&self, visitor: &mut dyn Visitor) -> Result<(), Error> {
        while let Some(request) = visitor.next_request() {
            visitor.visited(self.page(request)?);
        }
        Ok(())
    }

    fn page(&self, mut request: Request) -> Result<Page, Error> {
        request.target = self.address.inside(&request.target).to_owned();
        let mut new_cookies = Vec::new();
        if !request.is_safe() {
            let token;
            (token, new_cookies) = self.csrf_token(request.header("Cookie"))?;
            let joint = if request.target.contains('?') { '&' } else { '?' };
            request.target = format!("{}{joint}{}", request.target, http::encode([("authenticityToken", &*token)]));
            let new: Vec<_> = new_cookies.iter().filter_map(|cookie| cookie.split(';').next()).collect();
            let is_kept = |old: &&str| !new.iter().any(|new| new.split('=').next() == old.split('=').next());
            let kept = request.header("Cookie").into_iter().flat_map(|all| all.split("; ")).filter(is_kept);
            let cookies = kept.chain(new.iter().copied()).collect::<Vec<_>>().join("; ");
            request.set_header("Cookie", cookies);
        }
        let mut response = self.send(request)?;
        response.headers.splice(..0, new_cookies.into_iter().map(|cookie| ("set-cookie".into(), cookie)));
        let exception = (response.status >= 400).then(|| self.exception_in(&response)).flatten();
        let story = Story { exception, ..Story::default() };
        Ok(Page { response, story, logs: Vec::new(), secrets: self.secrets.clone() })
    }

    fn exception_in(&self, response: &Response) -> Option<crate::Exception> {
        error_page::exception(&self.secrets.redact(&response.text()), &self.app.root)
    }

    /// For a response that is not the JSON that was asked for.
    fn failure(&self, response: &Response) -> Error {
        match self.exception_in(response) {
            Some(exception) => Error::Exception(exception),
            None => {
                let excerpt = error_page::excerpt(&self.secrets.redact(&response.text()));
                ServerError::AppDown(format!("it answered {}. {excerpt}", response.status).trim().into()).into()
            }
        }
    }
}

/// The first of `addresses` that serves a file which only a reader of the app's web root can know.
pub fn find(app: &App, addresses: &[Address], time_limit: Duration, monitor: Monitor) -> Result<Address, Error> {
    let mut listening = addresses.iter().filter(|address| address.is_listening()).peekable();
    let Some(&first) = listening.peek() else {
        let all: Vec<_> = addresses.iter().map(Address::to_string).collect();
        return Err(if all.is_empty() {
            ServerError::NotConfigured
        } else {
            ServerError::NotListening(all.join(" or "))
        }
        .into());
    };
    let content = crate::ids::random_id();
    let file = TemporaryFile::text(app, &content)?;
    let mut fault = ServerError::Silent(first.to_string());
    for address in listening {
        match address.send(Request { time_limit, ..Request::get(&file.target) }, monitor) {
            Ok(response) if response.body == content.as_bytes() => return Ok(address.clone()),
            Ok(_) => fault = ServerError::Foreign(address.to_string()),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(_) => {}
        }
    }
    Err(fault.into())
}
