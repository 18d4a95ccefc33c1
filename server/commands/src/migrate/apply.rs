//! Takes planned steps on the engine, and believes only what the database records afterwards.

use engine::{
    Database,
    jobs::migrate::{self as job, Action, Migrate, StepEvent},
};

use super::{
    last_seen,
    ledger::{Ledger, Step},
    outcome::{Migrated, TakenStep},
};
use crate::{
    Problem, Result,
    runtime::{self, Runtime, explain},
};

/// The database to migrate, with what [`Migrate`] takes for it.
pub enum Target {
    Development { may_drop: Option<Vec<String>> },
    Test { stamp: Option<String> },
}

pub fn read_ledger(runtime: &Runtime, database: Database) -> Result<Ledger, engine::Error> {
    let mut outcome = runtime.follow(&Migrate::reading(database), |_| {})?;
    if runtime.backend.server().is_some() {
        outcome.allows_down &= wheels::Settings::of(runtime.app).flag("allowMigrationDown") != Some(false);
    }
    let ledger = Ledger::new(runtime.app.migration_files(), &outcome);
    if database == Database::Development {
        last_seen::write(runtime.app, &ledger);
    }
    Ok(ledger)
}

pub fn development_ledger(runtime: &Runtime) -> Result<Ledger> {
    read_ledger(runtime, Database::Development).map_err(|error| explain(error, Some(runtime.app)))
}

/// A step that fails is part of the result, not an error: those before it stay applied.
pub fn apply(runtime: &Runtime, target: Target, before: &Ledger, steps: &[Step]) -> Result<Migrated> {
    let mut taken: Vec<TakenStep> = Vec::new();
    if steps.is_empty() {
        return Ok(Migrated::new(before, taken));
    }
    let (database, may_drop, stamp) = match target {
        Target::Development { may_drop } => (Database::Development, may_drop, None),
        Target::Test { stamp } => (Database::Test, None, stamp),
    };
    if database == Database::Development {
        // A run that is cut off leaves it unknown.
        last_seen::forget(runtime.app);
    }
    let job = Migrate { database, steps: steps.iter().map(for_engine).collect(), may_drop, stamp, lists_tables: false };
    let outcome = runtime.follow(&job, |event| {
        let step = &steps[taken.len()];
        match event {
            StepEvent::Waiting { host } => {
                runtime.context.blocked(format!("Waiting for the migration lock, which a process on {host} holds"));
            }
            StepEvent::Started => {
                runtime.context.progress(format!("Migrating: {} {}", step.action.name(), step.subject()));
            }
            StepEvent::Finished { output } => taken.push(TakenStep {
                step: step.clone(),
                output: output.replace("\r\n", "\n").replace('\r', "\n").trim().into(),
            }),
        }
    });

    let is_schema_change = |taken: &TakenStep| !matches!(taken.step.action, Action::Pretend | Action::Forget);
    if database == Database::Development && taken.iter().any(is_schema_change) {
        runtime.note_schema_change();
    }

    let app = runtime.app;
    let prevented = outcome.as_ref().map(|outcome| outcome.prevented.clone()).unwrap_or_default();
    let at_start =
        |step: &Step, message: &str| Problem { path: step.subject().into(), line: 1, message: message.into() };
    let (after, failure) = match (outcome, steps.get(taken.len())) {
        (Ok(outcome), Some(step)) => {
            let after = Ledger::new(before.files.clone(), &outcome);
            let Some(exception) = outcome.failure else {
                return Err(explain(engine::Error::Cancelled, Some(app)).with(Migrated::new(&after, taken)));
            };
            let message = runtime::message(app, &exception);
            let problem = match runtime::place(app, &exception, step.path.as_deref()) {
                Some((path, line)) => Problem { path, line, message },
                None => at_start(step, &message),
            };
            (after, Some((step.clone(), problem)))
        }
        (Ok(outcome), None) => {
            let after = Ledger::new(before.files.clone(), &outcome);
            let should_be_recorded = |step: &Step| !matches!(step.action, Action::Down | Action::Forget);
            // A version that is reverted and applied again is judged by its last step.
            let last_for = |step: &Step| steps.iter().rfind(|last| last.version == step.version);
            let is_confirmed =
                |step: &Step| last_for(step).is_some_and(should_be_recorded) == after.is_recorded(&step.version);
            let unconfirmed = steps.iter().find(|step| !is_confirmed(step));
            taken.retain(|taken| is_confirmed(&taken.step));
            let message = "It ran without an error, but the database does not record the change.";
            (after, unconfirmed.map(|step| (step.clone(), at_start(step, message))))
        }
        (Err(error @ engine::Error::Aborted), Some(step)) => {
            let after = read_ledger(runtime, database).map_err(|error| explain(error, Some(app)))?;
            (after, Some((step.clone(), at_start(step, &error.to_string()))))
        }
        (Err(error @ engine::Error::Refused(_)), _) => return Err(explain(error, Some(app))),
        (Err(error), _) => {
            let mut error = explain(error, Some(app));
            error.hint += " `migrate info` shows what was applied.";
            return Err(error);
        }
    };
    if database == Database::Development {
        last_seen::write(app, &after);
    }
    Ok(Migrated { failure, prevented, ..Migrated::new(&after, taken) })
}

fn for_engine(step: &Step) -> job::Step {
    let file_name = step.path.as_deref().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let component = file_name.split('.').next().unwrap_or_default().to_owned();
    job::Step { action: step.action, version: step.version.clone(), component }
}
