//! What a running verb knows of its surroundings.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock, PoisonError, atomic::Ordering},
};

use project::{
    App,
    plan::{Action, AppLock, Interrupted, Plan},
};
use serde::Serialize;

use crate::{Caller, Code, Effect, Error, Output, Progress, Report, Result, consent::Consent, indexes::Indexes};

pub struct Context<'a> {
    /// Those of the built-in MCP tools.
    pub tool_names: &'a [&'static str],
    pub(crate) indexes: &'a Indexes,
    pub(crate) caller: &'a Caller,
    pub(crate) root: Option<PathBuf>,
    pub(crate) dry_run: bool,
    pub(crate) effect: Effect,
    pub(crate) consent: Consent,
    pub(crate) backend: Option<wheels::BackendChoice>,
    pub(crate) app: OnceLock<App>,
    pub(crate) warnings: Mutex<Vec<String>>,
    pub(crate) addenda: Mutex<Vec<Report>>,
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
        // Undoing half an upgrade also undoes its layout.
        Ok(self.app.get_or_init(|| app.rearranged().unwrap_or(app)))
    }

    /// Keeps a verb from building on, or running, half the plan of a process that was killed.
    pub fn recover_files(&self, root: &Path) -> Result<()> {
        let is_needed = !self.dry_run && app_home(root).is_ok_and(|home| AppLock::has_open_plan(&home));
        if is_needed { self.lock_files(root).map(drop) } else { Ok(()) }
    }

    pub(crate) fn lock_files(&self, root: &Path) -> Result<AppLock> {
        let lock = AppLock::acquire(&app_home(root)?)?;
        let (paths, fate) = match lock.recover(root)? {
            Some(Interrupted::Undone(paths)) => (paths, "are now undone"),
            Some(Interrupted::Kept(paths)) => (paths, "stay, because its files were edited since"),
            None => return Ok(lock),
        };
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy().replace('\\', "/")).collect();
        self.warn(format!("An earlier command was cut off halfway. Its changes to {} {fate}.", paths.join(", ")));
        Ok(lock)
    }

    /// What the app's source says now, an editor's unsaved edits included.
    pub fn snapshot(&self) -> Result<wheels::Snapshot> {
        Ok(self.indexes.snapshot(self.app()?))
    }

    /// The root if one was named, else the caller's directory.
    pub fn directory(&self) -> &Path {
        self.root.as_deref().unwrap_or(&self.caller.directory)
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

    /// Text that a shell shows at once, while the verb goes on.
    pub fn print(&self, text: impl AsRef<str>) {
        (self.caller.on_progress)(Progress::output(text.as_ref()));
    }

    pub fn blocked(&self, message: impl Into<String>) {
        (self.caller.on_progress)(Progress { message: message.into(), partial_result: None, is_blocked: true });
    }

    /// Fails with `question`, made by [`Error::needs_consent`], unless the user has agreed to it and to `plan`, which
    /// is whatever the question's words leave out. A dry run passes, and counts as having shown the plan.
    pub fn require_consent(&self, question: Error, plan: impl Serialize) -> Result<()> {
        let verdict = self.consent.ask(question, plan);
        if self.is_dry_run() { Ok(()) } else { verdict }
    }

    /// The same for what `plan` does to the files that exist. New ones may be named after the time of day.
    pub fn require_consent_to_files(&self, question: Error, plan: &Plan) -> Result<()> {
        let losses =
            plan.changes().iter().filter(|change| !matches!(change.action, Action::Create(_) | Action::Skip(_)));
        self.require_consent(question, losses.map(|change| (&change.path, change.diff())).collect::<Vec<_>>())
    }

    /// For what even a dry run does, such as starting the app.
    pub fn require_consent_to_start(&self, question: Error) -> Result<()> {
        self.consent.ask(question, ())
    }

    /// Whether `yes` was given with no question before it, so that there is no need to word one.
    pub fn consents_to_anything(&self) -> bool {
        self.consent.is_for_anything()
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
