//! What the caller tells the engine.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::ids::sha256;

#[derive(Debug, Clone)]
pub struct EngineConfig {
    /// A per-user folder that is the engine's alone. It holds the jars and one server folder for each app.
    pub home: PathBuf,
    /// Without an app, the engine runs plain CFML.
    pub app: Option<App>,
    /// A folder of CFML that the jobs load besides the app's.
    pub other_sources: Option<PathBuf>,
    /// How long the engine waits for another job before it exits.
    pub idle: Duration,
    /// Whether an engine that is running is replaced even if nothing has changed.
    pub needs_new_engine: bool,
    /// Whether mail is delivered as well as reported.
    pub sends_mail: bool,
    /// Where this machine reaches a `host` or `host:port` that a datasource names.
    pub hosts: BTreeMap<String, String>,
    pub role: EngineRole,
}

/// An app has an engine for each role, so that work which lasts for hours keeps no command waiting.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EngineRole {
    /// Shared by all processes, which take turns.
    #[default]
    Commands,
    Serve,
    Console,
}

impl EngineRole {
    pub(crate) const ALL: [Self; 3] = [Self::Commands, Self::Serve, Self::Console];

    /// Whether the engine ends with the process that started it.
    pub(crate) fn is_owned(self) -> bool {
        self != Self::Commands
    }

    fn folder_suffix(self) -> &'static str {
        match self {
            Self::Commands => "",
            Self::Serve => "-serve",
            Self::Console => "-console",
        }
    }
}

impl EngineConfig {
    /// Settings for plain CFML, with the usual idle time.
    pub fn new(home: impl Into<PathBuf>) -> Self {
        Self {
            home: home.into(),
            app: None,
            other_sources: None,
            idle: Duration::from_secs(600),
            needs_new_engine: false,
            sends_mail: false,
            hosts: BTreeMap::new(),
            role: EngineRole::Commands,
        }
    }

    /// The folder of this app's lock and private engine.
    pub(crate) fn server_folder(&self) -> PathBuf {
        let name = match &self.app {
            Some(app) => sha256(app.root.as_os_str().as_encoded_bytes())[..16].to_owned(),
            None => "plain".to_owned(),
        };
        self.home.join("servers").join(name + self.role.folder_suffix())
    }
}

#[derive(Debug, Clone)]
pub struct App {
    /// Absolute, with links resolved, because it identifies the app's engine.
    pub root: PathBuf,
    /// The folder of `Application.cfc`.
    pub web_root: PathBuf,
    /// Whether its source or its variables say that its environment is `production`. Running it may still show that.
    pub is_production: bool,
    /// Whether the user agreed to run an app whose environment is `production`.
    pub allow_production: bool,
}

/// How a caller follows and interrupts the work.
#[derive(Clone, Copy)]
pub struct Monitor<'a> {
    /// Told of each wait that a person would notice.
    pub progress: &'a dyn Fn(&str),
    /// Told when the work cannot start until another process is done, however long that takes.
    pub blocked: &'a dyn Fn(&str),
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Monitor<'_> {
    pub const NONE: Monitor<'static> = Monitor { progress: &|_| {}, blocked: &|_| {}, cancelled: &|| false };

    /// One beat of a polling loop.
    pub(crate) fn pause(&self) -> Result<(), crate::Error> {
        if (self.cancelled)() {
            return Err(crate::Error::Cancelled);
        }
        std::thread::sleep(POLL_INTERVAL);
        Ok(())
    }
}

pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(10);
