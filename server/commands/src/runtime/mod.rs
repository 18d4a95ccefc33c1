//! The way from a verb to the engine or the dev server.

mod backend;
mod errors;
mod settings;
mod unreached;

use engine::{
    Database, EngineConfig, Job, Line, Monitor, PrivateEngine, Refusal,
    dev_server::ServerJob,
    jobs::{
        browse::{Browse, SessionScope, Visitor},
        migrate::Migrate,
    },
};
use project::App;

use crate::{Code, Context, Error, Result, activity, server_folder::ServerFolder};
pub use backend::{Backend, BackendOptions};
pub use errors::{explain, message, place, production_question, without_maven, write_problem};
pub use settings::{engine_home, options, require_framework, require_front_controller, settings, unchecked_settings};

const UNNAMED_DATABASE: &str = "the app's database";

/// An app, running on its engine or its dev server, for this verb alone.
pub struct Runtime<'a> {
    pub context: &'a Context<'a>,
    pub app: &'a App,
    pub backend: Backend<'a>,
    settings: &'a EngineConfig,
}

impl Runtime<'_> {
    /// Holds the app's lock and engine for the length of `work`.
    pub fn with<T>(context: &Context, work: impl FnOnce(&Runtime) -> Result<T>) -> Result<T> {
        Self::with_options(context, BackendOptions::default(), work)
    }

    pub fn with_options<T>(
        context: &Context,
        requested: BackendOptions,
        work: impl FnOnce(&Runtime) -> Result<T>,
    ) -> Result<T> {
        let app = context.app()?;
        let usual = unchecked_settings(context, Some(app))?;
        let settings = &EngineConfig {
            needs_new_engine: requested.needs_new_engine,
            sends_mail: usual.sends_mail && !requested.holds_mail,
            role: requested.role,
            ..usual
        };
        with_monitor(context, |monitor| {
            let backend = Backend::open(context, settings, requested, monitor)?;
            let runtime = Runtime { context, app, backend, settings };
            let outcome = work(&runtime);
            activity::report(context, runtime.backend.activity(), settings.sends_mail);
            outcome
        })
    }

    /// For a verb that would change the development database in ways that it cannot list. `what` words the question,
    /// given the database.
    pub fn with_consent_to_change<T>(
        context: &Context,
        requested: BackendOptions,
        what: impl Fn(&str) -> String,
        work: impl FnOnce(&Runtime) -> Result<T>,
    ) -> Result<T> {
        context.app()?;
        let mut is_open = false;
        let outcome = Self::with_options(context, requested, |runtime| {
            is_open = true;
            runtime.require_consent_to_change(&what)?;
            work(runtime)
        });
        // A call without consent gets the same answer whether or not the app can start.
        if !is_open && outcome.as_ref().is_err_and(|error| error.code != Code::NeedsConsent) {
            context.require_consent(Error::needs_consent(what(UNNAMED_DATABASE)), ())?;
        }
        outcome
    }

    /// For after a change of the schema, which a running app does not notice.
    pub fn note_schema_change(&self) {
        self.tell_serve_of_change();
        if let Some(address) = self.backend.running_server(self.context, self.settings) {
            self.context.warn(format!("The dev server at {address} sees this only after `wheels-lsp reload`."));
        }
    }

    /// Has `serve` start the app again, and refresh its open pages.
    pub fn tell_serve_of_change(&self) {
        ServerFolder::of(self.app).iter().for_each(ServerFolder::note_database_change);
    }

    pub fn run<J: ServerJob>(&self, job: &J) -> Result<J::Output> {
        self.follow(job, |_| {}).map_err(|error| explain(error, Some(self.app)))
    }

    /// For a caller that wants the job's events, or tells its errors apart.
    pub fn follow<J: ServerJob>(
        &self,
        job: &J,
        mut on_event: impl FnMut(J::Event),
    ) -> Result<J::Output, engine::Error> {
        match &self.backend {
            Backend::Private(session) => minding_production(self.context, session, || session.run(job, &mut on_event)),
            Backend::Server(server) => job.run_on(server, &mut on_event),
        }
    }

    /// For a job that only the private engine can do, which the verb must have required.
    pub fn converse<J: Job>(
        &self,
        job: &J,
        mut on_event: impl FnMut(J::Event, &Line) -> Result<(), engine::Error>,
    ) -> Result<J::Output> {
        let engine = self.backend.private().expect("the private engine was required");
        minding_production(self.context, engine, || engine.converse(job, &mut on_event))
            .map_err(|error| explain(error, Some(self.app)))
    }

    /// A dev server keeps its sessions itself, so it gives an empty one.
    pub fn browse(&self, job: &Browse, visitor: &mut dyn Visitor) -> Result<SessionScope> {
        self.backend.private().map(|_| require_front_controller(self.app)).transpose()?;
        let scope = match &self.backend {
            Backend::Private(engine) => minding_production(self.context, engine, || engine.browse(job, visitor)),
            Backend::Server(server) => server.browse(visitor).map(|()| SessionScope::new()),
        };
        scope.map_err(|error| explain(error, Some(self.app)))
    }

    /// `the SQLite database …`, once a job has reached it.
    pub fn database_in_words(&self) -> String {
        self.backend.activity().database.map_or(UNNAMED_DATABASE.into(), |database| format!("the {database}"))
    }

    fn require_consent_to_change(&self, what: impl FnOnce(&str) -> String) -> Result<()> {
        if self.context.consents_to_anything() {
            return Ok(());
        }
        let look = Migrate::reading(Database::Development);
        match self.backend.server().is_none().then(|| self.follow(&look, |_| {})) {
            Some(Err(error @ engine::Error::Refused(Refusal::Production { .. }))) => {
                Err(explain(error, Some(self.app)))
            }
            // An app need not have a database, and the verb itself will meet any other fault.
            _ => self.context.require_consent(Error::needs_consent(what(&self.database_in_words())), ()),
        }
    }
}

/// Only the engine can word the question about production, so an answer to it is checked after a first attempt.
pub fn minding_production<T>(
    context: &Context,
    session: &PrivateEngine,
    mut attempt: impl FnMut() -> Result<T, engine::Error>,
) -> Result<T, engine::Error> {
    match attempt() {
        Err(engine::Error::Refused(Refusal::Production { databases }))
            if context.require_consent_to_start(production_question(&databases)).is_ok() =>
        {
            session.allow_production();
            attempt()
        }
        outcome => outcome,
    }
}

/// Lets the engine report to, and be cancelled by, the verb's caller.
pub fn with_monitor<T>(context: &Context, work: impl FnOnce(Monitor) -> T) -> T {
    work(Monitor {
        progress: &|message| context.progress(message),
        blocked: &|message| context.blocked(message),
        cancelled: &|| context.is_cancelled(),
    })
}
