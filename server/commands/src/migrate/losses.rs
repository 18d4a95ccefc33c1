//! The data that applying migrations would destroy, and the consent that this takes.

use engine::jobs::{find_losses::FindLosses, migrate::Action};

use super::{
    apply::{Target, apply},
    ledger::{Ledger, Step},
    outcome::Migrated,
};
use crate::{Error, Result, runtime::Runtime};

/// The tables and columns with data that the source of `steps` shows them to drop.
pub fn foreseen_losses(runtime: &Runtime, steps: &[Step]) -> Result<Vec<String>> {
    let applied = steps.iter().filter(|step| step.action == Action::Up).filter_map(|step| step.path.as_deref());
    let snapshot = runtime.context.snapshot()?;
    let statements: Vec<String> = applied.flat_map(|path| snapshot.removals_in(path)).collect();
    // Most migrations only add, and need not start the app once more.
    if statements.iter().any(|sql| sql.to_lowercase().contains("drop")) {
        runtime.run(&FindLosses { statements })
    } else {
        Ok(Vec::new())
    }
}

pub fn losses_in_words(losses: &[String]) -> String {
    let names: Vec<_> = losses.iter().map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [only] => format!("{only} holds data, and would be dropped."),
        _ => format!("{} hold data, and would be dropped.", names.join(", ")),
    }
}

/// Takes `steps` on the development database. A drop beyond the `agreed` ones, which only running a migration can
/// show, is stopped and asked about.
pub fn apply_with_consent(
    runtime: &Runtime,
    before: &Ledger,
    steps: &[Step],
    mut agreed: Vec<String>,
) -> Result<Migrated> {
    let mut taken = Vec::new();
    loop {
        let may_drop = (!runtime.context.consents_to_anything()).then(|| agreed.clone());
        let remaining = &steps[taken.len()..];
        let mut outcome = apply(runtime, Target::Development { may_drop }, before, remaining)?;
        outcome.prepend(taken);
        if outcome.prevented.is_empty() {
            return Ok(Migrated { losses: agreed, ..outcome });
        }
        let stopped = &steps[outcome.steps.len()];
        let question = Error::needs_consent(format!(
            "{} was stopped on {}, because {}",
            stopped.subject(),
            runtime.database_in_words(),
            losses_in_words(&outcome.prevented)
        ));
        if let Err(question) = runtime.context.require_consent(question, ()) {
            let planned = steps[outcome.steps.len()..].to_vec();
            return Err(question.with(Migrated { planned, failure: None, ..outcome }));
        }
        agreed.append(&mut outcome.prevented);
        taken = outcome.steps;
    }
}
