//! `console`: one piece of code after another, at a terminal.

use engine::{EngineRole, jobs::evaluate::Evaluate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Answer, evaluate, prompt::Prompt, with_runtime};
use crate::{Command, Context, Effect, Output, Result, Surface, Text, Verb, counted, runtime::Runtime, verb};

pub const COMMAND: Command =
    Command::new("console", "Open a prompt that runs CFScript inside the app.", &[verb::<Console>()]);

/// Open a prompt that runs CFScript inside the app, with history and completion. Variables last until you leave.
/// Database writes are then rolled back, unless you pass --commit.
#[derive(Deserialize, JsonSchema)]
struct Console {
    /// Keep what the code writes to the database. Needs consent.
    #[serde(default)]
    commit: bool,
}

#[derive(Default, Serialize, JsonSchema)]
struct Ended {
    evaluated: usize,
    failed: usize,
    committed: bool,
    /// Where a person has seen each failure, leaving is no failure.
    #[serde(skip)]
    is_interactive: bool,
}

impl Verb for Console {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const SURFACES: &'static [Surface] = &[Surface::Cli];
    const CHOOSES_BACKEND: bool = false;
    type Output = Ended;

    fn run(self, context: &Context) -> Result<Ended> {
        with_runtime(context, EngineRole::Console, self.commit, |runtime| {
            let mut prompt = Prompt::new(runtime.app)?;
            let mut ended = Ended { committed: self.commit, is_interactive: prompt.is_interactive, ..Ended::default() };
            while self.converse(runtime, &mut prompt, &mut ended)? {
                context.print("That ended the request. The app starts again, without your variables.");
            }
            Ok(ended)
        })
    }
}

impl Console {
    /// Returns whether the code ended the request before the user left.
    fn converse(&self, runtime: &Runtime, prompt: &mut Prompt, ended: &mut Ended) -> Result<bool> {
        let mut is_aborted = false;
        evaluate(runtime, &Evaluate { commits: self.commit, time_limit: None }, |answer| {
            match answer {
                None => runtime.context.print(self.greeting(runtime)),
                Some(answer) => {
                    show(runtime.context, &answer);
                    ended.evaluated += 1;
                    ended.failed += usize::from(!answer.ok());
                    is_aborted = answer.aborted;
                }
            }
            if is_aborted { None } else { prompt.read() }
        })?;
        Ok(is_aborted)
    }

    fn greeting(&self, runtime: &Runtime) -> String {
        let fate = if self.commit { "are kept" } else { "are rolled back when you leave" };
        format!("Writes to {} {fate}. Tab completes, and `exit` or Ctrl-D leaves.", runtime.database_in_words())
    }
}

fn show(context: &Context, answer: &Answer) {
    let mut text = Text::default();
    answer.write_details(&mut text);
    text.plain().lines().for_each(|line| context.print(line));
}

impl Output for Ended {
    fn summary(&self) -> String {
        let fate = if self.committed { "Any writes were committed." } else { "Any writes were rolled back." };
        format!("Ran {}, of which {} failed. {fate}", counted(self.evaluated, "input"), self.failed)
    }

    fn ok(&self) -> bool {
        self.is_interactive || self.failed == 0
    }
}
