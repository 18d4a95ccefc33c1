//! The database that the specs are about to use.

use engine::{
    ConnectionFault, Database, MissingDatabase, Refusal, Unreached,
    dev_server::DevServer,
    jobs::{
        drop_tables::DropTables,
        migrate::{Migrate, Outcome},
        run_specs::Populate,
        set_stamp::SetStamp,
    },
};
use project::{App, WheelsVersion, text};

use super::stamp::{Stamp, digest};
use crate::{
    Code, Error, Result, db,
    migrate::{self, Ledger, Target},
    runtime::{Runtime, explain},
};

/// From this release, Wheels' own runner includes `tests/populate.cfm` before each run, and not only the first.
const POPULATES_EACH_RUN: WheelsVersion = WheelsVersion::new(4, 1, 0);

#[derive(Default)]
pub struct Prepared {
    /// The versions that were applied.
    pub migrated: Vec<String>,
    /// Whether the database was emptied first.
    pub is_rebuilt: bool,
    pub populate: Option<Populate>,
}

/// What a look at the test database calls for.
pub enum Found {
    /// It needs no more than populating.
    Ready(Option<Populate>),
    NeedsWork {
        ledger: Ledger,
        /// Of the migrations that it records, as their files are now.
        digest: String,
    },
}

impl Found {
    /// With `fresh`, the database is built anew in any case.
    pub fn judge(app: &App, outcome: &Outcome, fresh: bool) -> Self {
        let ledger = Ledger::new(app.migration_files(), outcome);
        let stamp = Stamp::of(&ledger);
        // With no migrations to follow, tests/populate.cfm is all that sets the database up.
        if !fresh && stamp.is_none() && ledger.files.is_empty() {
            return Self::Ready((ledger.is_new || always_populates(app)).then_some(Populate { stamp: None }));
        }
        let digest = digest(app, |version| ledger.is_recorded(version));
        let is_migrated = ledger.latest().is_ok_and(|steps| steps.is_empty());
        match stamp {
            Some(stamp) if !fresh && is_migrated && !is_outdated(&ledger, &stamp, &digest) => {
                Self::Ready(populating(app, stamp))
            }
            _ => Self::NeedsWork { ledger, digest },
        }
    }
}

/// Whether a database without a stamp would get one, for which its tables must be known.
pub fn would_adopt(app: &App, fresh: bool) -> bool {
    fresh || !app.migration_files().is_empty()
}

pub fn prepare_on_server(app: &App, server: &DevServer) -> Result<Prepared> {
    if !runner_switches_database(app) {
        return Err(Error::new(
            Code::NoDatabase,
            "This app's test runner does not switch to `<datasource>_test`, so it may use the development database.",
            "Use --backend=private, or accept that with --no-test-db --yes.",
        ));
    }
    let migrated = server.migrate_test_database().map_err(|error| explain(error, Some(app)))?;
    Ok(Prepared { migrated, ..Prepared::default() })
}

/// Makes the test database what the migrations now say, given what a job has `found` there.
pub fn prepare(runtime: &Runtime, found: Result<Found, engine::Error>, fresh: bool) -> Result<Prepared> {
    let app = runtime.app;
    let found = match found {
        Err(engine::Error::Refused(Refusal::DatabaseDown(down))) if down.fault == ConnectionFault::Missing => {
            offer_to_create(runtime, &down)?;
            let look = Migrate { lists_tables: would_adopt(app, fresh), ..Migrate::reading(Database::Test) };
            runtime.follow(&look, |_| {}).map(|outcome| Found::judge(app, &outcome, fresh))
        }
        outcome => outcome,
    };
    match found {
        Ok(Found::Ready(populate)) => Ok(Prepared { populate, ..Prepared::default() }),
        Ok(Found::NeedsWork { ledger, digest }) => bring_up_to_date(runtime, ledger, &digest, fresh),
        // An app may have no database at all.
        Err(engine::Error::Refused(Refusal::NoDatasource { .. })) if app.migration_files().is_empty() => {
            Ok(Prepared::default())
        }
        Err(error) => Err(explain(error, Some(app))),
    }
}

fn bring_up_to_date(runtime: &Runtime, mut ledger: Ledger, recorded_digest: &str, fresh: bool) -> Result<Prepared> {
    let found = Stamp::of(&ledger);
    let mut stamp = found.clone().map_or_else(|| adopt(runtime, &ledger, recorded_digest), Ok)?;
    let is_rebuilt = fresh || is_outdated(&ledger, &stamp, recorded_digest);
    if is_rebuilt {
        empty(runtime, &ledger, &stamp, fresh)?;
        ledger = ledger.emptied();
        (stamp.is_disposable, stamp.is_populated) = (true, false);
    }
    let steps = ledger.latest()?;
    let on_success = Stamp { digest: digest(runtime.app, |_| true), ..stamp.clone() };
    let outcome = migrate::apply(runtime, Target::Test { stamp: Some(on_success.to_text()) }, &ledger, &steps)?;
    stamp.digest = match outcome.failure {
        // Some databases keep the first half of a migration that failed.
        Some(_) if stamp.is_disposable => String::new(),
        // As the files were before they ran, so that one which was saved meanwhile counts as changed.
        None if outcome.pending.is_empty() => on_success.digest.clone(),
        _ => digest(runtime.app, |version| !outcome.pending.iter().any(|pending| pending == version)),
    };
    let is_stamped = match steps.is_empty() {
        true => !is_rebuilt && found.as_ref() == Some(&stamp),
        false => outcome.failure.is_none() && stamp == on_success,
    };
    if !is_stamped {
        runtime.run(&SetStamp { stamp: stamp.to_text() })?;
    }
    if let Some((step, _)) = &outcome.failure {
        let message = format!("No spec ran, because migration {} failed on the test database.", step.version);
        return Err(Error::new(Code::Failed, message, "Fix the migration, and try again.").with(outcome));
    }
    Ok(Prepared { migrated: outcome.migrated, is_rebuilt, populate: populating(runtime.app, stamp) })
}

fn populating(app: &App, stamp: Stamp) -> Option<Populate> {
    let is_due = !stamp.is_populated || always_populates(app);
    is_due.then(|| Populate { stamp: Some(Stamp { is_populated: true, ..stamp }.to_text()) })
}

fn always_populates(app: &App) -> bool {
    app.wheels_version() >= Some(POPULATES_EACH_RUN)
}

fn offer_to_create(runtime: &Runtime, down: &Unreached) -> Result<()> {
    let mut question = Error::needs_consent(format!("{down} This would create it."));
    question.hint += " `wheels-lsp db create` also creates it.";
    runtime.context.require_consent(question, ())?;
    runtime.context.progress("Creating the test database");
    let outcome = db::reach(runtime, Database::Test, MissingDatabase::Create);
    outcome.map(drop).map_err(|error| explain(error, Some(runtime.app)))
}

/// The stamp for a database that has none. It is taken to match the migrations that it records.
fn adopt(runtime: &Runtime, ledger: &Ledger, recorded_digest: &str) -> Result<Stamp> {
    let schema = runtime.context.snapshot()?.migrated_schema();
    let is_explained = |table: &String| !ledger.is_new && schema.table(table).is_some_and(|table| table.complete);
    Ok(Stamp {
        is_disposable: ledger.own_tables.as_ref().is_some_and(|tables| tables.iter().all(is_explained)),
        is_populated: !ledger.is_new,
        digest: recorded_digest.into(),
    })
}

/// Whether applying the pending migrations would not give what applying them all to an empty database gives.
fn is_outdated(ledger: &Ledger, stamp: &Stamp, recorded_digest: &str) -> bool {
    let newest_applied = ledger.applied().next_back().map(|file| file.number());
    let is_out_of_order = ledger.pending().next().is_some_and(|oldest| Some(oldest.number()) < newest_applied);
    stamp.digest != recorded_digest || (stamp.is_disposable && is_out_of_order)
}

fn empty(runtime: &Runtime, ledger: &Ledger, stamp: &Stamp, fresh: bool) -> Result<()> {
    if !stamp.is_disposable {
        let listing = runtime.run(&DropTables { database: Database::Test, dry_run: true })?;
        let tables = listing.own_tables().map_or("those of its migrations".into(), |tables| tables.join(", "));
        let cause = if fresh { "" } else { "A migration or tests/populate.cfm has changed. " };
        let mut question = Error::needs_consent(format!(
            "{cause}This would rebuild {}, which the migrations alone did not make. These tables would be dropped: {tables}.",
            runtime.database_in_words()
        ));
        if !fresh {
            question.hint += " To keep the database as it is, drop its table `wheels_lsp_stamp`.";
        }
        runtime.context.require_consent(question, ())?;
    }
    runtime.context.progress("Rebuilding the test database");
    if runtime.run(&DropTables { database: Database::Test, dry_run: false })?.tables.is_some() {
        return Ok(());
    }
    let reverted = migrate::apply(runtime, Target::Test { stamp: None }, ledger, &ledger.to("0")?)?;
    let Some((step, _)) = &reverted.failure else { return Ok(()) };
    let message =
        format!("No spec ran, because migration {} could not be reverted on the test database.", step.version);
    Err(Error::new(Code::Failed, message, "Empty that database by hand, and try again.").with(reverted))
}

/// Only the runner of Wheels 4 does, and the app's tests/runner.cfm replaces that unless it includes it.
fn runner_switches_database(app: &App) -> bool {
    let own = app.read("tests/runner.cfm").ok();
    let stock = app.framework().and_then(|framework| text::read(&framework.join("tests/app-runner.cfm")).ok());
    stock.is_some_and(|stock| stock.contains("useTestDB"))
        && own.is_none_or(|own| own.text().contains("app-runner.cfm"))
}

/// `kind` is the official CLI's name for a database, such as `postgres` or `sqlserver`.
pub fn require_kind(runtime: &Runtime, database: Database, kind: &str) -> Result<()> {
    let hint = "Leave `db` out. The app's datasources decide which database the specs use.";
    if runtime.backend.server().is_some() {
        return Err(Error::bad_input(
            "On a dev server, `db` only picks a database for the framework's own suite.",
            hint,
        ));
    }
    let ledger = migrate::read_ledger(runtime, database).map_err(|error| explain(error, Some(runtime.app)))?;
    if ledger.product.to_lowercase().replace(' ', "").contains(&kind.to_lowercase()) {
        return Ok(());
    }
    Err(Error::bad_input(format!("The specs would run on {}, not on `{kind}`.", ledger.product), hint))
}
