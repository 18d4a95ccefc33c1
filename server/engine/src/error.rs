//! The ways in which running CFML fails. No text here holds a secret: the driver removes them first.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;

use crate::{DatabaseName, Unreached, text::read_text};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NoJava(String),
    /// With the names of the jars.
    #[error("Maven (`mvn`), which fetches the engine's jars, was not found. These are missing: {}.", .0.join(", "))]
    NoMaven(Vec<String>),
    #[error("The engine's jars could not be fetched: {0}")]
    Fetch(String),
    #[error("Oracle's driver does not come with wheels-lsp, because of its licence. {cause}")]
    NoOracleDriver { coordinates: String, place: PathBuf, cause: String },
    #[error("{}, which came with wheels-lsp, is missing or damaged.", .0.display())]
    DamagedBundle(PathBuf),
    #[error("{} does not have the expected SHA-256 hash.", .0.display())]
    DamagedJar(PathBuf),
    #[error("Java cannot load the engine from {}, because that path contains `=`.", .0.display())]
    UnusableHome(PathBuf),
    #[error("The engine did not start: {cause}")]
    Launch { cause: String, log: PathBuf },
    #[error("The engine stopped in the middle of the work.")]
    Stopped { log: PathBuf },
    #[error("The app used up the engine's memory.")]
    OutOfMemory,
    #[error("It was stopped after {} s.", .0.as_secs())]
    TimedOut(Duration),
    #[error("{} cannot be read: {cause}", path.display())]
    ServerConfig { path: PathBuf, line: u32, cause: String },
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    DevServer(#[from] ServerError),
    #[error("{0}")]
    Exception(Exception),
    #[error("The app ended the request, with `abort` or a redirect, before the work was done.")]
    Aborted,
    #[error("The server gave no answer: {0}.")]
    NoAnswer(String),
    #[error("Cancelled.")]
    Cancelled,
    #[error("The engine's answer could not be read: {0}")]
    Protocol(#[from] serde_json::Error),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

impl Error {
    pub(crate) fn unrunnable(java: &Path, error: &io::Error) -> Self {
        Self::NoJava(format!("{} cannot be run: {error}", java.display()))
    }

    /// For an engine that vanished during a job.
    pub(crate) fn stopped(log: PathBuf) -> Self {
        let last_words = read_text(&log).unwrap_or_default();
        if last_words.contains("Terminating due to java.lang.OutOfMemoryError") {
            Self::OutOfMemory
        } else {
            Self::Stopped { log }
        }
    }
}

/// Why the driver would not run a job in an app.
#[derive(Debug, Deserialize, thiserror::Error)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Refusal {
    /// With each database that the job might reach.
    #[error("This app's environment is `production`.")]
    Production { databases: Vec<DatabaseName> },
    #[error("The app failed to start: {exception}")]
    StartUp { exception: Exception },
    #[error("The app uses the datasource `{name}`, which is not defined.")]
    NoDatasource { name: String },
    #[error("There is no test datasource `{name}_test`, and tests never run on `{name}`.")]
    NoTestDatasource { name: String },
    #[error("The datasource `{name}` cannot be used: {cause}")]
    UnusableDatasource { name: String, cause: String },
    #[error("The test datasource `{test}` is the same database as `{development}`.")]
    SharedDatabase { test: String, development: String },
    #[error("Nothing was migrated, because the migrator of this version of Wheels has no `{function}`.")]
    UnknownMigrator { function: String },
    #[error("Nothing was migrated, because a process on {host} still holds the migration lock.")]
    MigrationLocked { host: String },
    #[error("Nothing was migrated, because another process has just migrated this database.")]
    MigratedMeanwhile,
    #[error("The datasource `{name}` needs the driver `{class}`, which the engine does not have.")]
    NoDriver { name: String, class: String },
    #[error("The driver of the datasource `{name}` has not been fetched yet.")]
    DriverNotFetched { name: String },
    #[error("{0}")]
    DatabaseDown(Box<Unreached>),
    #[error("The {database} could not be created: {cause}")]
    NotCreated { database: DatabaseName, cause: String },
}

/// Why the dev server could not do a job.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error("No dev server is configured for this app.")]
    NotConfigured,
    #[error("The dev server's address must be like http://localhost:PORT/SUBPATH, on this machine.")]
    BadAddress,
    #[error("No dev server is listening at {0}.")]
    NotListening(String),
    #[error("The server at {0} does not serve this app's files, so it was not used.")]
    Foreign(String),
    #[error("Something is listening at {0}, but gave no HTTP answer.")]
    Silent(String),
    #[error("The dev server does not offer /wheels/cli and the test runner.")]
    BridgeClosed,
    #[error("The dev server refused: {0}")]
    Denied(String),
    #[error("The dev server answered, but did not restart the app.")]
    NotReloaded,
    #[error("The app on the dev server is not working: {0}")]
    AppDown(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Failed(String),
}

/// A CFML exception.
#[derive(Debug, Clone, Deserialize)]
pub struct Exception {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    pub detail: String,
    /// Innermost first.
    pub frames: Vec<Frame>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Frame {
    /// Absolute.
    pub path: PathBuf,
    pub line: u32,
}

impl std::fmt::Display for Exception {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Wheels words its own errors for its error page.
        let plain = |text: &str| if self.kind.starts_with("Wheels.") { text.replace("<br>", " ") } else { text.into() };
        let (message, detail) = (plain(&self.message), plain(&self.detail));
        let (message, detail) = (message.trim(), detail.trim());
        match (message, detail) {
            ("", "") => f.write_str(&self.kind),
            ("", _) => f.write_str(detail),
            _ if message.contains(detail) => f.write_str(message),
            _ => write!(f, "{message}\n{detail}"),
        }
    }
}

pub(crate) trait At<T> {
    /// Names the file that an IO error is about.
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::Io { path: path.to_owned(), source })
    }
}
