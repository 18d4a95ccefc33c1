//! The files through which other processes find an app's server, and speak to it.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::PathBuf,
    thread,
    time::Duration,
};

use project::App;
use serde::{Deserialize, Serialize};

use crate::{Code, Error, Result, app_home};

pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct ServerFolder(PathBuf);

#[derive(Serialize, Deserialize)]
pub struct State {
    pub pid: u32,
    /// The port, or why it did not start.
    pub outcome: Result<u16>,
    pub warning: Option<String>,
}

impl ServerFolder {
    pub fn of(app: &App) -> Result<Self> {
        Ok(Self(app_home(app.root())?.join("serve")))
    }

    /// The lock lasts until the file is dropped or the process ends, however that happens.
    pub fn claim(&self) -> Result<File> {
        let lock = self.create("lock")?;
        // Another process holds it for a moment when it asks whether there is a server.
        for _ in 0..5 {
            if lock.try_lock().is_ok() {
                ["stop", "state.json"].iter().for_each(|name| _ = fs::remove_file(self.0.join(name)));
                return Ok(lock);
            }
            thread::sleep(POLL_INTERVAL);
        }
        Err(already_served(self.port()))
    }

    pub fn is_claimed(&self) -> bool {
        File::open(self.0.join("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// That of the server which is running.
    pub fn port(&self) -> Option<u16> {
        self.state().filter(|_| self.is_claimed())?.outcome.ok()
    }

    pub fn state(&self) -> Option<State> {
        serde_json::from_slice(&fs::read(self.0.join("state.json")).ok()?).ok()
    }

    pub fn announce(&self, outcome: Result<u16>, warning: Option<String>) -> Result<()> {
        let state = State { pid: std::process::id(), outcome, warning };
        serde_json::to_writer(self.create("state.json")?, &state).map_err(|error| self.unusable(error.into()))
    }

    pub fn ask_to_stop(&self) -> Result<()> {
        self.create("stop").map(drop)
    }

    /// Without its folder, nothing could find the server to stop it.
    pub fn is_asked_to_stop(&self) -> bool {
        self.0.join("stop").exists() || !self.0.join("lock").exists()
    }

    /// Has a running server start the app again, since Wheels reads each table's columns only once.
    pub fn note_database_change(&self) {
        _ = fs::write(self.database_marker(), jiff::Timestamp::now().to_string());
    }

    pub fn database_marker(&self) -> PathBuf {
        self.0.join("database-changed")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("serve.log")
    }

    pub fn create(&self, name: &str) -> Result<File> {
        project::home::create_private(&self.0)
            .and_then(|()| File::create(self.0.join(name)))
            .map_err(|it| self.unusable(it))
    }

    fn unusable(&self, error: io::Error) -> Error {
        let message = format!("{} cannot be written: {error}.", self.0.display());
        Error::new(Code::Failed, message, "Check the permissions and the free space there.")
    }
}

pub fn url(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

pub fn already_served(port: Option<u16>) -> Error {
    let place = port.map(|port| format!(" at {}", url(port))).unwrap_or_default();
    Error::new(
        Code::Conflict,
        format!("This app is already being served{place}."),
        "Use that, or run `serve stop` first.",
    )
}
