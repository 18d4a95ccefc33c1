//! The verbs that change which migrations are applied. They differ only in the steps that they plan.

use engine::jobs::migrate::Action;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    apply::development_ledger,
    ledger::{Ledger, Step, contents},
    losses::{apply_with_consent, foreseen_losses, losses_in_words},
    outcome::{Migrated, in_words},
};
use crate::{Code, Context, Effect, Error, Result, Verb, runtime::Runtime};

fn migrate(context: &Context, plan: impl Fn(&Ledger) -> Result<Vec<Step>>) -> Result<Migrated> {
    Runtime::with(context, |runtime| {
        let mut ledger = development_ledger(runtime)?;
        loop {
            let steps = plan(&ledger)?;
            let error = match take(runtime, &ledger, &steps) {
                Err(error) if error.code == Code::Conflict && only_applies(&steps) => error,
                outcome => return outcome,
            };
            // Two deployments that migrate at once both succeed: the later one applies what is left.
            let now = development_ledger(runtime)?;
            if !steps.iter().any(|step| now.is_recorded(&step.version)) {
                return Err(error);
            }
            ledger = now;
        }
    })
}

fn only_applies(steps: &[Step]) -> bool {
    steps.iter().all(|step| step.action == Action::Up)
}

fn take(runtime: &Runtime, ledger: &Ledger, steps: &[Step]) -> Result<Migrated> {
    let losses = foreseen_losses(runtime, steps)?;
    let preview = || Migrated { planned: steps.to_vec(), losses: losses.clone(), ..Migrated::new(ledger, Vec::new()) };
    if !losses.is_empty() || !only_applies(steps) {
        let question = Error::needs_consent(question(runtime, steps, &losses));
        runtime.context.require_consent(question.with(preview()), contents(runtime.app, steps))?;
    }
    if runtime.context.is_dry_run() {
        return Ok(preview());
    }
    apply_with_consent(runtime, ledger, steps, losses)
}

fn question(runtime: &Runtime, steps: &[Step], losses: &[String]) -> String {
    let subjects: Vec<_> = steps.iter().map(|step| step.subject().rsplit('/').next().unwrap_or_default()).collect();
    let (actions, database) = (in_words(steps.iter(), false), runtime.database_in_words());
    let mut sentences = vec![format!("This would {actions} on {database}: {}.", subjects.join(", "))];
    match steps[0].action {
        Action::Pretend | Action::Forget => sentences
            .push("The database's list of applied migrations would no longer match what was really run.".into()),
        Action::Down | Action::Redo => {
            sentences.push("The data in any table or column that is removed will be lost.".into())
        }
        Action::Up => {}
    }
    sentences.extend((!losses.is_empty()).then(|| losses_in_words(losses)));
    sentences.join(" ")
}

/// Apply every pending migration. Dropping a table or column that holds data needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Latest {}

impl Verb for Latest {
    const NAME: &'static str = "latest";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, Ledger::latest)
    }
}

/// Apply the oldest pending migration.
#[derive(Deserialize, JsonSchema)]
pub struct Up {}

impl Verb for Up {
    const NAME: &'static str = "up";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, Ledger::up)
    }
}

/// Revert the newest applied migration. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Down {}

impl Verb for Down {
    const NAME: &'static str = "down";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, Ledger::down)
    }
}

/// Apply or revert migrations to reach a version. Reverting needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct To {
    /// A migration's version. `to 0` reverts them all.
    version: String,
}

impl Verb for To {
    const NAME: &'static str = "to";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["version"];
    const PREVIEWS: bool = true;
    const EXAMPLE: &'static [&'static str] = &["0", "--dry-run"];
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, |ledger| ledger.to(&self.version))
    }
}

/// Revert a migration and apply it again. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Redo {
    /// The migration's version. By default, the newest applied.
    version: Option<String>,
}

impl Verb for Redo {
    const NAME: &'static str = "redo";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["version"];
    const PREVIEWS: bool = true;
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, |ledger| ledger.redo(self.version.as_deref()))
    }
}

/// Make the database forget a migration whose file is gone. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    /// The version that the database has recorded.
    version: String,
}

impl Verb for Forget {
    const NAME: &'static str = "forget";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["version"];
    const PREVIEWS: bool = true;
    const EXAMPLE: &'static [&'static str] = &["20240131120000", "--dry-run"];
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, |ledger| ledger.forget(&self.version))
    }
}

/// Record a migration as applied without running it. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Pretend {
    /// The migration's version.
    version: String,
}

impl Verb for Pretend {
    const NAME: &'static str = "pretend";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["version"];
    const PREVIEWS: bool = true;
    const EXAMPLE: &'static [&'static str] = &["20240131120000", "--dry-run"];
    type Output = Migrated;

    fn run(self, context: &Context) -> Result<Migrated> {
        migrate(context, |ledger| ledger.pretend(&self.version))
    }
}
