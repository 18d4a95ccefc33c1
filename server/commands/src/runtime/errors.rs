//! The way from the engine's errors back to the contract's codes.

use engine::{Exception, REPOSITORY_VARIABLE, Refusal, ServerError, dev_server::URL_VARIABLE};
use project::App;
use schemars::JsonSchema;
use serde::Serialize;
use wheels::{Options, Snapshot};

use super::unreached;
use crate::{Code, Error, Output, Problem, Style, Text, variables::VariableRead};

const INSTALL_AGAIN: &str = "Install wheels-lsp again, and keep its folder whole.";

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
#[derive(Serialize, JsonSchema)]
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

/// The variable that Lucee missed, if `message` is about one. The line of an exception is the first of its statement.
fn unset_variable(app: &App, path: &str, line: u32, message: &str) -> Option<VariableRead> {
    let message = message.to_lowercase();
    let is_missed = |read: &VariableRead| {
        read.line >= line && message.contains(&format!("key [{}] does", read.name.to_lowercase()))
    };
    VariableRead::in_file(&Snapshot::of(app.clone()), path).into_iter().find(is_missed)
}

pub fn without_maven() -> String {
    if engine::Bundle::own().is_some() {
        return INSTALL_AGAIN.into();
    }
    format!(
        "Install Maven, or set {REPOSITORY_VARIABLE} to the address of a Maven repository such as Maven Central. Then run \
         `wheels-lsp engine install`."
    )
}

fn without_oracle_driver(coordinates: &str, place: &std::path::Path) -> String {
    format!(
        "Download {coordinates} from Maven Central, and save it as {}. Or set {REPOSITORY_VARIABLE} to the address \
         of a Maven repository, and wheels-lsp fetches it.",
        place.display()
    )
}

fn without_java() -> String {
    let is_chosen = std::env::var_os(engine::JAVA_VARIABLE).is_some_and(|folder| !folder.is_empty());
    let way_out = if is_chosen {
        format!("Set {} to the folder of Java 17 or later, or unset it", engine::JAVA_VARIABLE)
    } else if engine::Bundle::own().is_some() {
        format!("Install wheels-lsp again, or set {} to the folder of Java 17 or later", engine::JAVA_VARIABLE)
    } else {
        format!(
            "Install Java 17 or later, and put it on PATH or set JAVA_HOME. If you copied wheels-lsp out of its \
             archive, put the folder {} beside it instead",
            engine::Bundle::NAME
        )
    };
    format!("{way_out}. To use the app's own dev server instead, pass --backend=server.")
}

fn thrown(what: &str, app: &App, exception: &Exception) -> Error {
    let message = message(app, exception);
    match place(app, exception, None) {
        Some((path, line)) if exception.kind == "Wheels.TableNotFound" => {
            let mut error = failed_at(what, Problem { path, line, message });
            error.hint = "Run `migrate`, or write a migration that creates the table.".into();
            error
        }
        Some((path, line)) => match unset_variable(app, &path, line, &message) {
            Some(read) => {
                let message = format!("The variable {} is not set.", read.name);
                let mut error = failed_at(what, Problem { path, line, message });
                error.hint = read.how_to_set(app);
                error
            }
            None => failed_at(what, Problem { path, line, message }),
        },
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
        (DevServer(fault), _) => explain_server_error(fault),
        (NoJava(_), _) => (Code::NoJava, without_java()),
        (NoMaven(_), _) => (Code::NoEngine, without_maven()),
        (Fetch(_), _) => {
            (Code::NoEngine, "Check the network and Maven's settings, then run `wheels-lsp engine install`.".into())
        }
        (NoOracleDriver { coordinates, place, .. }, _) => (Code::NoEngine, without_oracle_driver(coordinates, place)),
        (DamagedBundle(_), _) => (Code::NoEngine, INSTALL_AGAIN.into()),
        (DamagedJar(_), _) => (Code::NoEngine, "Delete that file, then run `wheels-lsp engine install`.".into()),
        (UnusableHome(_), _) => (Code::NoEngine, "Set WHEELS_LSP_HOME to another folder.".into()),
        (Launch { log, .. }, _) => (Code::NoEngine, format!("Java's own output is in {}.", log.display())),
        (Stopped { log }, _) => (Code::Failed, format!("Try again. If nobody stopped it, see {}.", log.display())),
        (OutOfMemory, _) => (
            Code::Failed,
            "The engine has 1 GB of memory. Look for an endless loop, or a query that returns too many rows.".into(),
        ),
        (Aborted, _) => (Code::Failed, "Look for `abort` or `location` in the app's events and configuration.".into()),
        (NoAnswer(_) | TimedOut(_), _) => (Code::Failed, "Look for an endless loop or a long wait in the app.".into()),
        (Cancelled, _) => (Code::Cancelled, "Run the command again when you are ready.".into()),
        (Io { .. }, _) => (Code::Failed, "Check the permissions and the free space there.".into()),
        (Protocol(_), _) => (Code::Internal, "Please report it, with the command that you ran.".into()),
        (Exception(_) | ServerConfig { .. }, None) => (Code::Failed, "Fix that, and try again.".into()),
    };
    Error::new(code, error.to_string(), hint)
}

pub fn production_question(databases: &[engine::DatabaseName]) -> Error {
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
        Refusal::NoDriver { .. } => {
            "It has drivers for SQLite, H2, PostgreSQL, MySQL, MariaDB, SQL Server and Oracle. \
                                     For another database, run this on the app's own server, with --backend=server."
                .into()
        }
        Refusal::DriverNotFetched { .. } => "Run `wheels-lsp engine install`.".into(),
        Refusal::DatabaseDown(down) => unreached::next_step(down),
        Refusal::NotCreated { .. } => {
            "Let that login create databases, or have an administrator create this one.".into()
        }
        Refusal::UnknownMigrator { .. } => {
            return (
                Code::Failed,
                "Update wheels-lsp, or migrate on the app's dev server with --backend=server.".into(),
            );
        }
        Refusal::MigrationLocked { .. } => {
            return (Code::Conflict, "Wait for it to finish. If it is gone, run `wheels-lsp migrate unlock`.".into());
        }
        Refusal::MigratedMeanwhile => return (Code::Conflict, "See `migrate info`, and try again.".into()),
        Refusal::Production { .. } | Refusal::StartUp { .. } => {
            return (Code::Failed, "Fix that, and try again.".into());
        }
    };
    (Code::NoDatabase, hint)
}

fn explain_server_error(fault: &ServerError) -> (Code, String) {
    const PASSWORD: &str = "Set WHEELS_RELOAD_PASSWORD in .env to the app's reloadPassword, which must not be empty. \
                            If you have just changed it, restart the server.";
    let elsewhere = format!("set `server-url` in {} or {URL_VARIABLE}", Options::FILE);
    match fault {
        ServerError::NotConfigured => {
            (Code::NoServer, format!("Give lucee.json or server.json a port, or {elsewhere}."))
        }
        ServerError::BadAddress => {
            (Code::BadInput, format!("Correct `server-url` in {}, or {URL_VARIABLE}.", Options::FILE))
        }
        ServerError::NotListening(_) => (Code::NoServer, format!("Start it, or if it runs elsewhere {elsewhere}.")),
        ServerError::Foreign(_) => {
            (Code::NoServer, format!("Start this app's server on a port of its own, or {elsewhere}."))
        }
        ServerError::Silent(_) => {
            (Code::NoServer, format!("If it is still starting, try again. Otherwise {elsewhere}."))
        }
        ServerError::BridgeClosed => (
            Code::NoServer,
            "Wheels offers them only in the environment `development`. Switch to it, or use --backend=private.".into(),
        ),
        ServerError::Denied(_) | ServerError::NotReloaded => (Code::Failed, PASSWORD.into()),
        ServerError::AppDown(_) => {
            (Code::Failed, "`wheels-lsp request GET / --backend=private` shows the file and line of a failure.".into())
        }
        ServerError::Unsupported(_) => (Code::Conflict, "Use --backend=private.".into()),
        ServerError::Failed(_) => {
            (Code::Failed, "Fix that, and try again. --backend=private also shows the line.".into())
        }
    }
}
