//! The database that the specs are about to use.

use engine::{Database, Refusal};
use project::{App, text};

use crate::{
    Code, Error, Result, migrate,
    runtime::{Runtime, explain},
};

/// Brings the test database up to date, and returns the versions that it applied.
pub fn prepare(runtime: &Runtime) -> Result<Vec<String>> {
    if let Some(server) = runtime.backend.server() {
        if !runner_switches_database(runtime.app) {
            return Err(Error::new(
                Code::NoDatabase,
                "This app's test runner does not switch to `<datasource>_test`, so it may use the development database.",
                "Use --backend=private, or accept that with --no-test-db --yes.",
            ));
        }
        return server.migrate_test_database().map_err(|error| explain(error, Some(runtime.app)));
    }
    let ledger = match migrate::read_ledger(runtime, Database::Test) {
        Ok(ledger) => ledger,
        // An app may have no database at all.
        Err(engine::Error::Refused(Refusal::NoDatasource { .. })) if runtime.app.migration_files().is_empty() => {
            return Ok(Vec::new());
        }
        Err(error) => return Err(explain(error, Some(runtime.app))),
    };
    let outcome = migrate::apply(runtime, Database::Test, &ledger, &ledger.latest()?)?;
    let Some((step, _)) = &outcome.failure else { return Ok(outcome.migrated) };
    let message = format!("No spec ran, because migration {} failed on the test database.", step.version);
    Err(Error::new(Code::Failed, message, "Fix the migration, and try again.").with(outcome))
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
