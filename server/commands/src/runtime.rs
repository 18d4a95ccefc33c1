//! The way from a verb to the engine, and from the engine's errors back to the contract's codes.

use std::{env, path::PathBuf, time::Duration};

use engine::{Exception, Job, Refusal, Settings, Watch};
use project::App;
use serde::Serialize;

use crate::{
    Code, Context, Error, Output, Problem, Result, Style, Text,
    backend::{Backend, Wishes, explain_fault},
    home,
};

const IDLE_VARIABLE: &str = "WHEELS_LSP_IDLE_SECONDS";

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
        let settings = &unchecked_settings(context, Some(app))?;
        watching(context, |watch| {
            let backend = Backend::open(context, settings, wishes, watch)?;
            work(&Runtime { context, app, backend, settings })
        })
    }

    /// For after a change of the schema, which a running app does not notice.
    pub fn warn_of_stale_server(&self) {
        if let Some(address) = self.backend.running_server(self.context, self.settings) {
            self.context.warn(format!("The dev server at {address} sees this only after `wheels-lsp reload`."));
        }
    }

    pub fn run<J: Job>(&self, job: &J) -> Result<J::Output> {
        self.backend.run(job, |_| {}).map_err(|error| explain(error, Some(self.app)))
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
    settings.app = app.map(|app| engine::App {
        root: app.root().to_owned(),
        web_root: app.web_root(),
        allow_production: context.consents_to_anything(),
    });
    Ok(settings)
}

pub fn engine_home() -> Result<PathBuf> {
    Ok(home()?.join("engine"))
}

/// Lets the engine report to, and be cancelled by, the verb's caller.
pub fn watching<T>(context: &Context, work: impl FnOnce(Watch) -> T) -> T {
    work(Watch { progress: &|message| context.progress(message), cancelled: &|| context.is_cancelled() })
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
            "Copy the framework to vendor/wheels, or run `box install` if the app has a box.json.",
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
    problem.message.lines().for_each(|line| _ = text.line(Style::Plain, format!("    {line}")));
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
        (Refused(Refusal::Production), _) => {
            return Error::needs_consent(
                "This app's environment is `production`, so this command would run on live data.",
            );
        }
        (Refused(refusal), _) => explain_refusal(refusal),
        (DevServer(fault), _) => explain_fault(fault),
        (NoJava(_), _) => (Code::NoJava, "Install Java 17 or later, and put it on PATH or set JAVA_HOME.".into()),
        (NoMaven, _) => (Code::NoEngine, "Install Maven, then run `wheels-lsp engine install`.".into()),
        (Fetch(_), _) => {
            (Code::NoEngine, "Check the network and Maven's settings, then run `wheels-lsp engine install`.".into())
        }
        (DamagedJar(_), _) => (Code::NoEngine, "Delete that file, then run `wheels-lsp engine install`.".into()),
        (Launch { log, .. }, _) => (Code::NoEngine, format!("Java's own output is in {}.", log.display())),
        (Stopped { log }, _) => (Code::Failed, format!("Try again. If nobody stopped it, see {}.", log.display())),
        (Aborted, _) => (Code::Failed, "Look for `abort` or `location` in the app's events and configuration.".into()),
        (NoAnswer(_), _) => (Code::Failed, "Look for an endless loop or a long wait in the app.".into()),
        (Cancelled, _) => (Code::Cancelled, "Run the command again when you are ready.".into()),
        (Io { .. }, _) => (Code::Failed, "Check the permissions and the free space there.".into()),
        (Protocol(_), _) => (Code::Internal, "Please report it, with the command that you ran.".into()),
        (Exception(_) | ServerConfig { .. }, None) => (Code::Failed, "Fix that, and try again.".into()),
    };
    Error::new(code, error.to_string(), hint)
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
        Refusal::DatabaseDown { name, .. } => {
            format!("Check that the database is running and exists, and the address and login of `{name}`.")
        }
        Refusal::Production | Refusal::StartUp { .. } => return (Code::Failed, "Fix that, and try again.".into()),
    };
    (Code::NoDatabase, hint)
}
