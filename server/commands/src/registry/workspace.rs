//! The one way in for every front end.

use std::{
    any::Any,
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock, PoisonError},
    time::Instant,
};

use project::App;
use serde_json::Value;
use wheels::{Index, Snapshot};

use super::{
    binder::{self, Invocation},
    consent::{Consent, OpenQuestions},
};
use crate::{Arguments, Caller, Code, Command, Context, Effect, Error, Report, Result};

/// What lives as long as the process does, across calls.
#[derive(Default)]
pub struct Workspace {
    /// Each app has its own lock. The outer one is held only to find it.
    indexes: Mutex<HashMap<App, Arc<Mutex<Option<Index>>>>>,
    open_questions: OpenQuestions,
}

impl Workspace {
    /// Runs `work` on the app's one index, such as to tell it of an edit. It holds the app's lock, which a disk scan
    /// may hold too: take a snapshot and leave.
    pub fn with_index<T>(&self, app: &App, work: impl FnOnce(&mut Index) -> T) -> T {
        let lock = self.indexes.lock().unwrap_or_else(PoisonError::into_inner).entry(app.clone()).or_default().clone();
        let mut index = lock.lock().unwrap_or_else(|poisoned| {
            // The panic may have left a change half made.
            let mut index = poisoned.into_inner();
            if let Some(index) = index.as_mut() {
                index.reset();
            }
            lock.clear_poison();
            index
        });
        work(index.get_or_insert_with(|| Index::new(app.clone())))
    }

    /// The app as it is now: what the index has read is first checked against the disk.
    pub fn snapshot(&self, app: &App) -> Snapshot {
        let snapshot = self.with_index(app, |index| {
            index.refresh();
            index.snapshot()
        });
        snapshot.recheck_all();
        snapshot
    }

    pub fn call(&self, command: &Command, arguments: Arguments, caller: &Caller) -> Report {
        let start = log_start(command.name, caller);
        let report = guarded(|| Ok(self.run(command, binder::bind(command, arguments, caller.surface)?, caller)))
            .unwrap_or_else(Report::from);
        log_end(command.name, start, report.ok, report.error.as_ref());
        report
    }

    /// `root` is the one that the arguments name.
    pub(crate) fn context<'a>(&'a self, caller: &'a Caller, root: Option<PathBuf>) -> Context<'a> {
        // Some clients pass `${workspaceFolder}` on without filling it in.
        let root = root.into_iter().chain(caller.root.clone()).find(|root| !root.to_string_lossy().contains("${"));
        Context {
            workspace: self,
            caller,
            root: root.map(|root| caller.directory.join(root)),
            dry_run: false,
            effect: Effect::Reads,
            consent: Consent::default(),
            backend: None,
            app: OnceLock::new(),
            warnings: Mutex::default(),
            addenda: Mutex::default(),
        }
    }

    /// For a call that is no verb's, under the same rules of consent.
    pub(crate) fn call_tool<T>(
        &self,
        name: &str,
        arguments: &Value,
        says_yes: bool,
        caller: &Caller,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let consent = self.open_questions.answer(name, arguments, says_yes, caller);
        let context = Context { consent, ..self.context(caller, None) };
        let start = log_start(name, caller);
        let outcome = work(&context);
        log_end(name, start, outcome.is_ok(), outcome.as_ref().err());
        self.open_questions.settle(&context, outcome.as_ref().err());
        outcome
    }

    fn run(&self, command: &Command, invocation: Invocation, caller: &Caller) -> Report {
        let Invocation { verb, input, root, dry_run, consented, backend } = invocation;
        let consent = self.open_questions.answer(&command.name_with(verb), &input, consented, caller);
        let context = Context { dry_run, backend, consent, effect: verb.effect, ..self.context(caller, root) };

        let mut report = (verb.run)(input, &context).unwrap_or_else(Report::from);
        report.shown = self.open_questions.settle(&context, report.error.as_ref());
        if let Some(app) = context.app.get().filter(|_| verb.effect.runs_cfml()) {
            let unseen: Vec<_> = caller.unsaved.iter().filter_map(|path| app.relative(path)).collect();
            if !unseen.is_empty() {
                report.warn(format!("Unsaved edits were not seen in {}.", unseen.join(", ")));
            }
        }
        context.addenda.into_inner().unwrap_or_default().into_iter().for_each(|addendum| report.attach(addendum));
        context.warnings.into_inner().unwrap_or_default().into_iter().for_each(|warning| report.warn(warning));
        report.finish();
        report.app = context.app.into_inner();
        report
    }
}

fn log_start(name: &str, caller: &Caller) -> Instant {
    tracing::info!(name, surface = ?caller.surface, "command started");
    Instant::now()
}

/// Only an error's code is logged, because its message may quote an argument.
fn log_end(name: &str, start: Instant, ok: bool, error: Option<&Error>) {
    let error = error.map(|error| tracing::field::debug(error.code));
    tracing::info!(name, ok, error, took = ?start.elapsed(), "command finished");
}

/// Runs `work` so that a panic costs only this request.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = format!("wheels-lsp hit a bug: {}", panic_message(&*panic));
        Err(Error::new(Code::Internal, message, "Please report it, with the command that you ran."))
    })
}

fn panic_message(panic: &dyn Any) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Changes, Effect, Surface, Verb, verb};

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Explode {}

    impl Verb for Explode {
        const NAME: &'static str = "";
        const EFFECT: Effect = Effect::Reads;
        type Output = Changes;

        fn run(self, _: &Context) -> Result<Changes> {
            panic!("fuse {}", 3)
        }
    }

    fn app_in(folder: &tempfile::TempDir) -> App {
        std::fs::create_dir(folder.path().join("config")).unwrap();
        std::fs::write(folder.path().join("config/routes.cfm"), "").unwrap();
        App::at(folder.path()).unwrap()
    }

    #[test]
    fn one_app_answers_while_another_is_locked() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let ([busy, other], workspace) = (folders.each_ref().map(app_in), Arc::new(Workspace::default()));
        let ((answer, answers), shared) = (std::sync::mpsc::channel(), workspace.clone());
        let files = workspace.with_index(&busy, |_| {
            std::thread::spawn(move || answer.send(shared.snapshot(&other).files()));
            // The limit only keeps a broken test from hanging.
            answers.recv_timeout(std::time::Duration::from_secs(240))
        });
        assert_eq!(files.unwrap(), ["config/routes.cfm"]);
    }

    #[test]
    fn a_panic_under_the_lock_loses_no_buffer_and_leaves_no_poison() {
        let folder = tempfile::tempdir().unwrap();
        let (app, workspace) = (app_in(&folder), Workspace::default());
        workspace.with_index(&app, |index| index.set_buffer("unsaved.cfm", "typed"));
        assert!(guarded::<()>(|| workspace.with_index(&app, |_| panic!("a bug"))).is_err());
        assert_eq!(workspace.snapshot(&app).source("unsaved.cfm").unwrap().text(), "typed");
        assert!(!workspace.indexes.lock().unwrap()[&app].is_poisoned());
    }

    #[test]
    fn a_panic_becomes_a_report() {
        const EXPLODE: Command = Command::new("explode", "", &[verb::<Explode>()]);
        let report = Workspace::default().call(&EXPLODE, Arguments::default(), &Caller::new(Surface::Mcp, ".".into()));
        assert_eq!(report.json()["error"]["code"], "internal");
        assert!(report.summary.ends_with("fuse 3"));
    }
}
