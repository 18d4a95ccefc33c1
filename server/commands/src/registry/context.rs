//! What a running verb knows of its surroundings.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use project::App;
use serde_json::Value;

use super::consent::Consent;
use crate::{Code, Effect, Error, Output, Report, Result, Shown, Surface, Workspace};

/// What a front end tells the registry about one call.
#[derive(Clone)]
pub struct Caller {
    pub surface: Surface,
    /// Where the search for the app starts, and what relative paths are relative to.
    pub directory: PathBuf,
    /// The app, unless the arguments name one.
    pub root: Option<PathBuf>,
    /// Files that the editor holds with unsaved edits.
    pub unsaved: Vec<PathBuf>,
    /// The most bytes that the text, and the JSON, may have.
    pub size_limit: Option<usize>,
    /// The question that this call answers, if the front end asked it itself.
    pub answers: Option<Shown>,
    pub cancelled: Arc<AtomicBool>,
    pub on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Caller {
    pub fn new(surface: Surface, directory: PathBuf) -> Self {
        Self {
            surface,
            directory,
            root: None,
            unsaved: Vec::new(),
            size_limit: None,
            answers: None,
            cancelled: Arc::default(),
            on_progress: Arc::new(|_| {}),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub message: String,
    /// A part of the result that is already final, such as one spec's outcome.
    pub partial_result: Option<Value>,
    /// Whether the verb waits for another process. Even a log should show that.
    pub is_blocked: bool,
}

impl Progress {
    /// A line that another program wrote, which a shell shows at once and for good.
    pub fn output(line: &str) -> Self {
        Self { message: line.into(), partial_result: Some(serde_json::json!({ "output": line })), is_blocked: false }
    }

    pub fn as_output(&self) -> Option<&str> {
        self.partial_result.as_ref()?["output"].as_str()
    }
}

pub struct Context<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) caller: &'a Caller,
    pub(super) root: Option<PathBuf>,
    pub(super) dry_run: bool,
    pub(super) effect: Effect,
    pub(super) consent: Consent,
    pub(super) backend: Option<wheels::BackendChoice>,
    pub(super) app: OnceLock<App>,
    pub(super) warnings: Mutex<Vec<String>>,
    pub(super) addenda: Mutex<Vec<Report>>,
}

impl Context<'_> {
    pub fn app(&self) -> Result<&App> {
        if let Some(app) = self.app.get() {
            return Ok(app);
        }
        let app = match &self.root {
            Some(root) if !root.is_dir() => {
                let message = format!("The root {} is not a folder.", root.display());
                return Err(Error::new(Code::NoApp, message, "Give --root the folder of a Wheels app."));
            }
            Some(root) => App::discover(root)?,
            None => App::discover(&self.caller.directory)?,
        };
        if self.effect != Effect::Reads {
            self.recover_files(app.root())?;
        }
        Ok(self.app.get_or_init(|| app))
    }

    /// What the app's source says now, an editor's unsaved edits included.
    pub fn snapshot(&self) -> Result<wheels::Snapshot> {
        Ok(self.workspace.snapshot(self.app()?))
    }

    /// The root if one was named, else the caller's directory.
    pub fn directory(&self) -> &Path {
        self.root.as_deref().unwrap_or(&self.caller.directory)
    }

    pub fn workspace(&self) -> &Workspace {
        self.workspace
    }

    pub fn caller(&self) -> &Caller {
        self.caller
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// The one that the arguments ask for.
    pub fn backend(&self) -> Option<wheels::BackendChoice> {
        self.backend
    }

    pub fn is_cancelled(&self) -> bool {
        self.caller.cancelled.load(Ordering::Relaxed)
    }

    /// Adds a warning to the report, whatever the verb's result.
    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.into());
    }

    /// Adds keys and lines to the report, whatever the verb's result.
    pub fn attach(&self, addendum: impl Output) {
        let addendum = Report::of(addendum, self.caller.size_limit.map(|limit| limit / 4));
        self.addenda.lock().unwrap_or_else(PoisonError::into_inner).push(addendum);
    }

    pub fn progress(&self, message: impl Into<String>) {
        (self.caller.on_progress)(Progress { message: message.into(), ..Progress::default() });
    }

    pub fn blocked(&self, message: impl Into<String>) {
        (self.caller.on_progress)(Progress { message: message.into(), partial_result: None, is_blocked: true });
    }
}

/// The per-user folder.
pub fn home() -> Result<PathBuf> {
    project::home::folder().map_err(no_home)
}

/// The per-user folder of the app at `root`.
pub fn app_home(root: &Path) -> Result<PathBuf> {
    project::home::app_folder(root).map_err(no_home)
}

fn no_home(error: io::Error) -> Error {
    Error::new(
        Code::Failed,
        format!("There is no per-user folder: {error}."),
        "Set WHEELS_LSP_HOME to a writable folder.",
    )
}
