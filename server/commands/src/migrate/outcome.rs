//! What the `migrate` verbs report.

use engine::jobs::migrate::Action;
use schemars::JsonSchema;
use serde::Serialize;

use super::ledger::{Ledger, Step};
use crate::{Output, Problem, Style, Text, counted, runtime::write_problem};

#[derive(Serialize, JsonSchema)]
pub struct Migrated {
    pub datasource: String,
    pub version: String,
    pub migrated: Vec<String>,
    pub reverted: Vec<String>,
    pub pending: Vec<String>,
    /// Recorded versions that have no file.
    pub orphans: Vec<String>,
    pub steps: Vec<TakenStep>,
    /// The steps of a dry run, or those that wait for consent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub planned: Vec<Step>,
    #[serde(skip)]
    pub failure: Option<(Step, Problem)>,
    /// The tables and columns that the step which failed was kept from dropping.
    #[serde(skip)]
    pub prevented: Vec<String>,
    /// The tables and columns with data that the steps drop, or would.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct TakenStep {
    #[serde(flatten)]
    pub step: Step,
    /// What the migration announced.
    pub output: String,
}

impl Migrated {
    pub fn new(ledger: &Ledger, steps: Vec<TakenStep>) -> Self {
        Self {
            datasource: ledger.datasource.clone(),
            version: ledger.version().into(),
            migrated: versions(&steps, Action::Up),
            reverted: versions(&steps, Action::Down),
            pending: ledger.pending().map(|file| file.version.clone()).collect(),
            orphans: ledger.orphans().cloned().collect(),
            steps,
            planned: Vec::new(),
            failure: None,
            prevented: Vec::new(),
            losses: Vec::new(),
        }
    }

    /// Counts steps that the same command took before these.
    pub fn prepend(&mut self, earlier: Vec<TakenStep>) {
        self.steps.splice(..0, earlier);
        (self.migrated, self.reverted) = (versions(&self.steps, Action::Up), versions(&self.steps, Action::Down));
    }

    pub fn write_details(&self, text: &mut Text) {
        for TakenStep { step, output } in &self.steps {
            write_step(text, Style::Good, step.action.name(), step);
            text.quotation(Style::Faint, "            ", output);
        }
        self.planned.iter().for_each(|step| write_step(text, Style::Warning, step.action.name(), step));
        self.losses.iter().for_each(|name| _ = text.span(Style::Bad, "  drops   ").line(Style::Plain, name));
        if let Some((step, problem)) = &self.failure {
            write_step(text, Style::Bad, "failed", step);
            write_problem(text, problem);
        }
        if !self.orphans.is_empty() {
            text.line(
                Style::Warning,
                format!("Recorded in the database, but without a file: {}.", self.orphans.join(", ")),
            );
        }
    }

    /// `The database is at version 003, with 2 pending.`
    pub fn state(&self) -> String {
        let pending = if self.pending.is_empty() { "none".into() } else { self.pending.len().to_string() };
        format!("The database is at version {}, with {pending} pending.", self.version)
    }
}

fn versions(steps: &[TakenStep], action: Action) -> Vec<String> {
    let matching = steps.iter().filter(|taken| [action, Action::Redo].contains(&taken.step.action));
    matching.map(|taken| taken.step.version.clone()).collect()
}

/// `revert 2 migrations and apply 1 migration`, or the same in the past.
pub fn in_words<'a>(steps: impl Iterator<Item = &'a Step>, past: bool) -> String {
    let actions: Vec<Action> = steps.map(|step| step.action).collect();
    let phrase = |same: &[Action]| {
        let (present, done, rest) = match same[0] {
            Action::Up => ("apply", "applied", ""),
            Action::Down => ("revert", "reverted", ""),
            Action::Redo => ("revert and reapply", "reverted and reapplied", ""),
            Action::Pretend => ("record", "recorded", " without running it"),
            Action::Forget => ("drop the record of", "dropped the record of", ""),
        };
        format!("{} {}{rest}", if past { done } else { present }, counted(same.len(), "migration"))
    };
    actions.chunk_by(PartialEq::eq).map(phrase).collect::<Vec<_>>().join(" and ")
}

fn write_step(text: &mut Text, style: Style, label: &str, step: &Step) {
    text.span(style, format!("  {label:8}")).line(Style::Plain, step.subject());
}

impl Output for Migrated {
    fn summary(&self) -> String {
        let done = in_words(self.steps.iter().map(|taken| &taken.step), true);
        let what = match &self.failure {
            Some((step, _)) if done.is_empty() => format!("Migration {} failed", step.version),
            Some((step, _)) => format!("{done}, then {} failed", step.version),
            None if !self.planned.is_empty() => format!("Would {}", in_words(self.planned.iter(), false)),
            None if done.is_empty() => "Nothing to do".into(),
            None => done,
        };
        format!("{}. {}", project::inflect::capitalize(&what), self.state())
    }

    fn ok(&self) -> bool {
        self.failure.is_none()
    }

    fn write(&self, text: &mut Text) {
        self.write_details(text);
        text.line(Style::Plain, self.summary());
    }

    fn problems(&self) -> Vec<Problem> {
        self.failure.iter().map(|(_, problem)| problem.clone()).collect()
    }

    fn abridge(&mut self) {
        self.steps.iter_mut().for_each(|taken| taken.output.clear());
    }
}
