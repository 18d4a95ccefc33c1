//! Consent, which is given to one plan.
//!
//! A `yes` that answers a question counts only for the plan that the question showed. A `yes` that no question came
//! before, as in a script, counts for whatever the verb plans.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, PoisonError},
};

use project::plan::{Action, Plan};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Caller, Code, Context, Error, Result};

/// Beyond this many unanswered calls, the oldest is forgotten.
const MAX_OPEN_QUESTIONS: usize = 1000;

/// The plans that one call has put before the user.
#[derive(Debug, Clone, Default)]
pub struct Shown(Vec<u64>);

#[derive(Default)]
enum Answer {
    #[default]
    None,
    YesTo(Shown),
    YesToAnything,
}

#[derive(Default)]
pub struct Consent {
    /// Identifies the call, whatever the order of its arguments.
    call: u64,
    answer: Answer,
    shown: Mutex<Shown>,
}

impl Consent {
    fn ask(&self, mut question: Error, plan: impl Serialize) -> Result<()> {
        let id = digest(&json!([question.message, plan]));
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.0.push(id);
        match &self.answer {
            Answer::YesToAnything => Ok(()),
            Answer::YesTo(agreed) if agreed.0.contains(&id) => Ok(()),
            Answer::YesTo(agreed) if agreed.0.iter().any(|earlier| !shown.0.contains(earlier)) => {
                question.message = format!("The plan has changed since you were asked. {}", question.message);
                Err(question)
            }
            Answer::YesTo(_) | Answer::None => Err(question),
        }
    }
}

/// What each unanswered call showed, for front ends whose answer is a second call.
#[derive(Default)]
pub struct OpenQuestions(Mutex<VecDeque<(u64, Shown)>>);

impl OpenQuestions {
    /// The consent that a call brings with it.
    pub fn answer(&self, name: &str, arguments: &Value, says_yes: bool, caller: &Caller) -> Consent {
        let mut call = json!([name, arguments]);
        call.sort_all_objects();
        let call = digest(&call);
        let open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = caller.answers.as_ref().or(open.iter().find(|(key, _)| *key == call).map(|(_, shown)| shown));
        let answer = if says_yes { asked.cloned().map_or(Answer::YesToAnything, Answer::YesTo) } else { Answer::None };
        Consent { call, answer, shown: Mutex::default() }
    }

    /// For a call that has ended. Returns what it showed, if that still waits for an answer.
    pub fn settle(&self, context: &Context, error: Option<&Error>) -> Option<Shown> {
        let Consent { call, shown, .. } = &context.consent;
        let shown = shown.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A call that failed before it had a plan leaves the earlier question open.
        if shown.0.is_empty() && error.is_some() {
            return None;
        }
        let is_question = context.is_dry_run() || error.is_some_and(|error| error.code == Code::NeedsConsent);
        let unanswered = (is_question && !shown.0.is_empty()).then_some(shown);
        let mut open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|(key, _)| key != call);
        open.extend(unanswered.clone().map(|shown| (*call, shown)));
        if open.len() > MAX_OPEN_QUESTIONS {
            open.pop_front();
        }
        unanswered
    }
}

fn digest(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.to_string().hash(&mut hasher);
    hasher.finish()
}

impl Context<'_> {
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
        matches!(self.consent.answer, Answer::YesToAnything)
    }
}
