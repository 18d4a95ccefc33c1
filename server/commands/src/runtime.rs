//! The way from a verb to the engine, and from the engine's errors back to the contract's codes.

use std::{env, path::PathBuf, time::Duration};

use engine::{
    Database, Exception, Job, Refusal, Session, Settings, Watch,
    http::Request,
    jobs::{migrate::Migrate, serve_page::Page},
};
use project::App;
use serde::Serialize;

use crate::{
    Code, Context, Error, Output, Problem, Result, Style, Text, activity,
    backend::{Backend, Wishes, explain_fault, options},
    home,
};

const IDLE_VARIABLE: &str = "WHEELS_LSP_IDLE_SECONDS";
const MAIL_VARIABLE: &str = "WHEELS_LSP_SEND_MAIL";

/// An app, running on its engine or its dev server, for this verb alone.
pub struct Runtime<'a> {
    pub context: &'a Context<'a>,
    pub app: &'a App,
    pub backend: Backend<'a>,
    settings: &'a Settings,
}

impl Runtime<'_> {
    /// Holds the app's lock and engine for the length of `work`.
    pub fn with<T>(context: &Context, work: impl FnOnce(&Runtime) -> Result<T>) -> Result<T> {
        Self::with_wishes(context, Wishes::default(), work)
    }

    pub fn with_wishes<T>(context: &Context, wishes: Wishes, work: impl FnOnce(&Runtime) -> Result<T>) -> Result<T> {
        let app = context.app()?;
        let settings =
            &Settings { needs_new_engine: wishes.needs_new_engine, ..unchecked_settings(context, Some(app))? };
        watching(context, |watch| {
            let backend = Backend::open(context, settings, wishes, watch)?;
            let runtime = Runtime { context, app, backend, settings };
            let outcome = work(&runtime);
            activity::report(context, runtime.backend.activity(), settings.sends_mail);
            outcome
        })
    }

    /// For after a change of the schema, which a running app does not notice.
    pub fn warn_of_stale_server(&self) {
        if let Some(address) = self.backend.running_server(self.context, self.settings) {
            self.context.warn(format!("The dev server at {address} sees this only after `wheels-lsp reload`."));
        }
    }

    pub fn run<J: Job>(&self, job: &J) -> Result<J::Output> {
        self.follow(job, |_| {}).map_err(|error| explain(error, Some(self.app)))
    }

    /// For a caller that wants the job's events, or tells its errors apart.
    pub fn follow<J: Job>(&self, job: &J, mut on_event: impl FnMut(J::Event)) -> Result<J::Output, engine::Error> {
        match &self.backend {
            Backend::Private(session) => minding_production(self.context, session, || session.run(job, &mut on_event)),
            Backend::Server(server) => job.on_dev_server(server, &mut on_event),
        }
    }

    pub fn page(&self, request: Request) -> Result<Page> {
        let page = match &self.backend {
            Backend::Private(session) => minding_production(self.context, session, || session.page(request.clone())),
            Backend::Server(server) => server.page(request),
        };
        page.map_err(|error| explain(error, Some(self.app)))
    }

    /// `the SQLite database …`, once a job has reached it.
    pub fn database_in_words(&self) -> String {
        self.backend.activity().database.map_or("the app's database".into(), |database| format!("the {database}"))
    }

    /// For a verb that would change the development database in ways that it cannot list. `what` words the question,
    /// given the database.
    pub fn require_consent_to_change(&self, what: impl FnOnce(&str) -> String) -> Result<()> {
        if self.context.consents_to_anything() {
            return Ok(());
        }
        let look = Migrate { database: Database::Development, steps: Vec::new(), may_drop: None };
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
    session: &Session,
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

/// For the engine of `app`, or else the one that runs plain CFML.
pub fn settings(context: &Context, app: Option<&App>) -> Result<Settings> {
    app.map(require_framework).transpose()?;
    unchecked_settings(context, app)
}

fn unchecked_settings(context: &Context, app: Option<&App>) -> Result<Settings> {
    let mut settings = Settings::new(engine_home()?);
    settings.idle = idle_time()?.unwrap_or(settings.idle);
    settings.sends_mail = env::var(MAIL_VARIABLE).is_ok_and(|value| value == "1" || value.eq_ignore_ascii_case("true"));
    let Some(app) = app else { return Ok(settings) };
    settings.sends_mail |= options(context)?.send_mail;
    let environments =
        [engine::chosen_environment(app.root()), project::Settings::of(app).text("environment").map(String::from)];
    settings.app = Some(engine::App {
        root: app.root().to_owned(),
        web_root: app.web_root(),
        is_production: environments.iter().flatten().any(|name| name.eq_ignore_ascii_case("production")),
        allow_production: context.consents_to_anything(),
    });
    Ok(settings)
}

pub fn engine_home() -> Result<PathBuf> {
    Ok(home()?.join("engine"))
}

/// Lets the engine report to, and be cancelled by, the verb's caller.
pub fn watching<T>(context: &Context, work: impl FnOnce(Watch) -> T) -> T {
    work(Watch {
        progress: &|message| context.progress(message),
        blocked: &|message| context.blocked(message),
        cancelled: &|| context.is_cancelled(),
    })
}

fn idle_time() -> Result<Option<Duration>> {
    let Some(value) = env::var(IDLE_VARIABLE).ok().filter(|value| !value.is_empty()) else { return Ok(None) };
    match value.trim().parse() {
        Ok(seconds @ 1..) => Ok(Some(Duration::from_secs(seconds))),
        _ => Err(Error::bad_input(
            format!("{IDLE_VARIABLE} is `{value}`."),
            "Set it to a whole number above 0, or unset it.",
        )),
    }
}

pub fn require_framework(app: &App) -> Result<()> {
    let missing = |message: String, hint| Err(Error::new(Code::NoFramework, message, hint));
    let Some(framework) = app.framework() else {
        return missing(
            "Wheels is not installed in this app: it has neither vendor/wheels nor wheels.".into(),
            "Run `wheels-lsp install`.",
        );
    };
    if framework.join("Wirebox.cfc").exists() && app.find("vendor/wirebox").or(app.find("wirebox")).is_none() {
        return missing(
            "This version of Wheels needs WireBox, which is not in vendor/wirebox.".into(),
            "Run `box install`.",
        );
    }
    let entry = app.web_root().join("Application.cfc");
    if !entry.exists() {
        let message = format!("{} is missing, so the app cannot start.", app.relative(&entry).unwrap_or_default());
        return missing(message, "Restore it from version control, or copy it from a new app.");
    }
    Ok(())
}

/// Where in the user's own code an exception arose: in the file `preferred` if it passed through there.
pub fn place(app: &App, exception: &Exception, preferred: Option<&str>) -> Option<(String, u32)> {
    let is_framework = |path: &str| ["vendor/", "wheels/"].iter().any(|folder| path.starts_with(folder));
    let frames = || exception.frames.iter().filter_map(|frame| Some((app.relative(&frame.path)?, frame.line.max(1))));
    frames()
        .find(|(path, _)| Some(path.as_str()) == preferred)
        .or_else(|| frames().find(|(path, _)| !is_framework(path)))
}

/// An exception's text, with the app's files named as everywhere else.
pub fn message(app: &App, exception: &Exception) -> String {
    exception.to_string().replace(&format!("{}{}", app.root().display(), std::path::MAIN_SEPARATOR), "")
}

/// The place of an error whose message is already shown.
#[derive(Serialize)]
struct Located {
    #[serde(skip)]
    problem: Problem,
}

impl Output for Located {
    fn summary(&self) -> String {
        String::new()
    }

    fn write(&self, _: &mut Text) {}

    fn problems(&self) -> Vec<Problem> {
        vec![self.problem.clone()]
    }
}

/// `path:line` and the message, indented under a heading.
pub fn write_problem(text: &mut Text, problem: &Problem) {
    text.line(Style::Strong, format!("    {}:{}", problem.path, problem.line));
    text.quotation(Style::Plain, "    ", &problem.message);
}

fn failed_at(what: &str, problem: Problem) -> Error {
    let message = format!("{what} at {}:{}: {}", problem.path, problem.line, problem.message);
    Error::new(Code::Failed, message, "Fix that line, and try again.").with(Located { problem })
}

fn thrown(what: &str, app: &App, exception: &Exception) -> Error {
    let message = message(app, exception);
    match place(app, exception, None) {
        Some((path, line)) if exception.kind == "Wheels.TableNotFound" => {
            let mut error = failed_at(what, Problem { path, line, message });
            error.hint = "Run `migrate`, or write a migration that creates the table.".into();
            error
        }
        Some((path, line)) => failed_at(what, Problem { path, line, message }),
        None if exception.kind == "WheelsLsp.InvalidSeed" => {
            Error::new(Code::Failed, message, "No row was kept. Write valid ones with seedOnce() in app/db/seeds.cfm.")
        }
        None => Error::new(
            Code::Failed,
            format!("{what}: {message}"),
            "Check the app's configuration and its copy of Wheels.",
        ),
    }
}

pub fn explain(error: engine::Error, app: Option<&App>) -> Error {
    use engine::Error::*;
    let (code, hint) = match (&error, app) {
        (Refused(Refusal::StartUp { exception }), Some(app)) => {
            return thrown("The app failed to start", app, exception);
        }
        (Exception(exception), Some(app)) => return thrown("The app failed", app, exception),
        (ServerConfig { path, line, cause }, Some(app)) => {
            let path = app.relative(path).unwrap_or_else(|| path.display().to_string());
            return failed_at(
                "The server's settings are not valid JSON",
                Problem { path, line: *line, message: cause.clone() },
            );
        }
        (Refused(Refusal::Production { databases }), _) => return production_question(databases),
        (Refused(refusal), _) => explain_refusal(refusal),
        (DevServer(fault), _) => explain_fault(fault),
        (NoJava(_), _) => (Code::NoJava, "Install Java 17 or later, and put it on PATH or set JAVA_HOME. To use the app's own dev server instead, pass --backend=server.".into()),
        (NoMaven, _) => (Code::NoEngine, "Install Maven, then run `wheels-lsp engine install`.".into()),
        (Fetch(_), _) => {
            (Code::NoEngine, "Check the network and Maven's settings, then run `wheels-lsp engine install`.".into())
        }
        (DamagedJar(_), _) => (Code::NoEngine, "Delete that file, then run `wheels-lsp engine install`.".into()),
        (UnusableHome(_), _) => (Code::NoEngine, "Set WHEELS_LSP_HOME to another folder.".into()),
        (Launch { log, .. }, _) => (Code::NoEngine, format!("Java's own output is in {}.", log.display())),
        (Stopped { log }, _) => (Code::Failed, format!("Try again. If nobody stopped it, see {}.", log.display())),
        (OutOfMemory, _) => (Code::Failed, "The engine has 1 GB. Look for a loop or a query that gathers without end.".into()),
        (Aborted, _) => (Code::Failed, "Look for `abort` or `location` in the app's events and configuration.".into()),
        (NoAnswer(_) | TimedOut(_), _) => (Code::Failed, "Look for an endless loop or a long wait in the app.".into()),
        (Cancelled, _) => (Code::Cancelled, "Run the command again when you are ready.".into()),
        (Io { .. }, _) => (Code::Failed, "Check the permissions and the free space there.".into()),
        (Protocol(_), _) => (Code::Internal, "Please report it, with the command that you ran.".into()),
        (Exception(_) | ServerConfig { .. }, None) => (Code::Failed, "Fix that, and try again.".into()),
    };
    Error::new(code, error.to_string(), hint)
}

fn production_question(databases: &[engine::DatabaseName]) -> Error {
    let names: Vec<_> = databases.iter().map(|database| format!("the {database}")).collect();
    let place = if names.is_empty() { String::new() } else { format!(", in {}", names.join(" or ")) };
    Error::needs_consent(format!(
        "This app's environment is `production`, so this command would run on live data{place}."
    ))
}

fn explain_refusal(refusal: &Refusal) -> (Code, String) {
    const PLACES: &str = "in config/app.cfm, lucee.json or CFConfig.json";
    let hint = match refusal {
        Refusal::NoDatasource { name } => {
            format!("Define `{name}` {PLACES}, or set dataSourceName in config/settings.cfm.")
        }
        Refusal::NoTestDatasource { name } => format!("Define `{name}_test` {PLACES}, on a database of its own."),
        Refusal::SharedDatabase { test, .. } => format!("Nothing was run. Give `{test}` a database of its own."),
        Refusal::UnusableDatasource { .. } => "Complete its definition, and try again.".into(),
        // H2 lets one process at a time open a file.
        Refusal::DatabaseDown { cause, .. } if cause.contains("Database may be already in use") => {
            "Stop the server that has the file open, or run this there with --backend=server.".into()
        }
        Refusal::DatabaseDown { name, .. } => {
            format!("Check that the database is running and exists, and the address and login of `{name}`.")
        }
        Refusal::Production { .. } | Refusal::StartUp { .. } => {
            return (Code::Failed, "Fix that, and try again.".into());
        }
    };
    (Code::NoDatabase, hint)
}
