//! The one way in for every front end.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
    sync::{Mutex, OnceLock},
    time::Instant,
};

use serde_json::Value;

use crate::{
    Arguments, Caller, Code, Command, CommandList, Context, Effect, Error, Report, Result, Surface,
    binder::{self, Invocation},
    consent::{Consent, OpenQuestions},
    indexes::Indexes,
};

/// What lives as long as the process does, across calls.
#[derive(Default)]
pub struct Workspace {
    pub indexes: Indexes,
    tool_names: Vec<&'static str>,
    open_questions: OpenQuestions,
}

impl Workspace {
    /// `commands` are all that the program has.
    pub fn new(commands: CommandList) -> Self {
        Self { tool_names: commands.on(Surface::Mcp).map(|command| command.name).collect(), ..Self::default() }
    }

    pub fn call(&self, command: &Command, arguments: Arguments, caller: &Caller) -> Report {
        let start = log_start(command.name, caller);
        let report = guarded(|| Ok(self.run(command, binder::bind(command, arguments, caller.surface)?, caller)))
            .unwrap_or_else(Report::from);
        log_end(command.name, start, report.ok, report.error.as_ref());
        report
    }

    /// `root` is the one that the arguments name.
    pub fn context<'a>(&'a self, caller: &'a Caller, root: Option<PathBuf>) -> Context<'a> {
        // Some clients pass `${workspaceFolder}` on without filling it in.
        let root = root.into_iter().chain(caller.root.clone()).find(|root| !root.to_string_lossy().contains("${"));
        Context {
            tool_names: &self.tool_names,
            indexes: &self.indexes,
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
    pub fn call_tool<T>(
        &self,
        name: &str,
        arguments: &Value,
        says_yes: bool,
        caller: &Caller,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let consent = self.open_questions.answer(name, arguments, says_yes, caller.answers.as_ref());
        let context = Context { consent, ..self.context(caller, None) };
        let start = log_start(name, caller);
        let outcome = work(&context);
        log_end(name, start, outcome.is_ok(), outcome.as_ref().err());
        self.open_questions.settle(&context.consent, context.dry_run, outcome.as_ref().err());
        outcome
    }

    fn run(&self, command: &Command, invocation: Invocation, caller: &Caller) -> Report {
        let Invocation { verb, input, root, dry_run, consented, backend } = invocation;
        let consent = self.open_questions.answer(&command.name_with(verb), &input, consented, caller.answers.as_ref());
        let context = Context { dry_run, backend, consent, effect: verb.effect, ..self.context(caller, root) };

        let mut report = (verb.run)(input, &context).unwrap_or_else(Report::from);
        report.shown = self.open_questions.settle(&context.consent, context.dry_run, report.error.as_ref());
        if let Some(app) = context.app.get().filter(|_| verb.effect.runs_cfml()) {
            let unseen: Vec<_> = caller.unsaved.iter().filter_map(|path| app.relative(path)).collect();
            if !unseen.is_empty() {
                report.warn(format!("This ran without your unsaved edits in {}.", unseen.join(", ")));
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

    #[test]
    fn a_panic_becomes_a_report() {
        const EXPLODE: Command = Command::new("explode", "", &[verb::<Explode>()]);
        let report = Workspace::default().call(&EXPLODE, Arguments::default(), &Caller::new(Surface::Mcp, ".".into()));
        assert_eq!(report.json()["error"]["code"], "internal");
        assert!(report.summary.ends_with("fuse 3"));
    }
}
