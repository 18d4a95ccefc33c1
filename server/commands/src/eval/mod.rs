//! `eval` and `console`: CFScript inside the app.

mod answer;
mod console;
mod prompt;
mod script;

use std::time::Duration;

use answer::Answer;
pub use console::COMMAND as CONSOLE;
use engine::{
    EngineRole, Secrets,
    jobs::evaluate::{Evaluate, EvaluateEvent},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Command, Context, Effect, Error, Result, Verb,
    runtime::{BackendOptions, Runtime, explain},
    verb,
};

/// An agent cannot interrupt an endless loop, as a person at the console can.
const TIME_LIMIT: Duration = Duration::from_secs(180);

pub const COMMAND: Command = Command::new("eval", "Run CFScript inside the app.", &[verb::<Eval>()]);

/// Run CFScript inside the app, on its development database. Shows the last expression's value, the output and the
/// queries. Database writes are rolled back unless `commit` is given, but file writes and calls to other hosts are
/// real.
#[derive(Deserialize, JsonSchema)]
struct Eval {
    /// CFScript, such as model("Post").count().
    code: String,
    /// Keep the database writes. Needs consent.
    #[serde(default)]
    commit: bool,
}

impl Verb for Eval {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["code"];
    const CHOOSES_BACKEND: bool = false;
    const EXAMPLE: &'static [&'static str] = &["model(\"Post\").count()"];
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        if self.code.trim().is_empty() {
            return Err(Error::bad_input(
                "There is no code to run.",
                "Pass some CFScript, such as `model(\"Post\").count()`.",
            ));
        }
        with_runtime(context, EngineRole::Commands, self.commit, |runtime| {
            let (mut code, mut answer) = (Some(self.code.clone()), None);
            evaluate(runtime, &Evaluate { commits: self.commit, time_limit: Some(TIME_LIMIT) }, |last| {
                answer = last;
                code.take()
            })?;
            let mut answer = answer.ok_or_else(|| explain(engine::Error::Aborted, Some(runtime.app)))?;
            answer.engine_ms = runtime.backend.job_millis();
            Ok(answer)
        })
    }
}

fn with_runtime<T>(
    context: &Context,
    role: EngineRole,
    commits: bool,
    work: impl FnOnce(&Runtime) -> Result<T>,
) -> Result<T> {
    let options = BackendOptions { role, holds_mail: !commits, ..BackendOptions::for_looking() };
    if !commits {
        return Runtime::with_options(context, options, work);
    }
    let question = |database: &str| format!("What this code writes to {database} would be kept.");
    Runtime::with_consent_to_change(context, options, question, work)
}

/// Runs the pieces of code that `next` gives, in one start of the app. It gets the answer to the piece before.
/// After an answer that has ended the request, what it gives is not run.
fn evaluate(runtime: &Runtime, job: &Evaluate, mut next: impl FnMut(Option<Answer>) -> Option<String>) -> Result<()> {
    let (mut secrets, mut has_ended) = (Secrets::default(), false);
    let outcome = runtime.converse(job, |event, line| {
        let answer = match event {
            EvaluateEvent::Ready { secrets: kept } => {
                secrets = kept;
                None
            }
            EvaluateEvent::Evaluated(evaluated) => {
                has_ended = evaluated.has_ended;
                Some(Answer::new(runtime.app, *evaluated, job.commits, &secrets))
            }
        };
        if answer.as_ref().is_some_and(Answer::has_committed) {
            runtime.tell_serve_of_change();
        }
        match next(answer) {
            Some(code) => line.reply(&script::keeping_value(&code)),
            None => line.hang_up(),
        }
    });
    if has_ended { Ok(()) } else { outcome.map(drop) }
}
