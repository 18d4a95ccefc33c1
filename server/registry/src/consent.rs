//! Consent, which is given to one plan.
//!
//! A `yes` that answers a question counts only for the plan that the question showed. A `yes` that no question came
//! before, as in a script, counts for whatever the verb plans.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, PoisonError},
};

use serde::Serialize;
use serde_json::{Value, json};

use crate::{Code, Error, Result};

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
    pub fn is_for_anything(&self) -> bool {
        matches!(self.answer, Answer::YesToAnything)
    }

    pub fn ask(&self, mut question: Error, plan: impl Serialize) -> Result<()> {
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
    pub fn answer(&self, name: &str, arguments: &Value, says_yes: bool, answers: Option<&Shown>) -> Consent {
        let mut call = json!([name, arguments]);
        call.sort_all_objects();
        let call = digest(&call);
        let open = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = answers.or(open.iter().find(|(key, _)| *key == call).map(|(_, shown)| shown));
        let answer = if says_yes { asked.cloned().map_or(Answer::YesToAnything, Answer::YesTo) } else { Answer::None };
        Consent { call, answer, shown: Mutex::default() }
    }

    /// For a call that has ended. Returns what it showed, if that still waits for an answer.
    pub fn settle(&self, consent: &Consent, is_dry_run: bool, error: Option<&Error>) -> Option<Shown> {
        let Consent { call, shown, .. } = consent;
        let shown = shown.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A call that failed before it had a plan leaves the earlier question open.
        if shown.0.is_empty() && error.is_some() {
            return None;
        }
        let is_question = is_dry_run || error.is_some_and(|error| error.code == Code::NeedsConsent);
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
