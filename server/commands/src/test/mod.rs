//! `test`: brings the test database up to date, then runs the chosen specs on it.

mod reporters;
mod results;
mod run;
mod select;

use engine::{Database, Refusal};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Code, Command, Context, Effect, Error, Result, Verb, migrate,
    runtime::{Runtime, explain},
    verb,
};
use reporters::{Presentation, Reporter};
use results::Results;

pub const COMMAND: Command = Command::new("test", "Run the app's specs on its test database.", &[verb::<Test>()]);

/// Run the app's specs, with no dev server. Pending migrations reach the test database first, and the development
/// database is never touched. A failure comes back with its file and line.
#[derive(Deserialize, JsonSchema)]
struct Test {
    /// A folder (`models`, `tests.specs.models`), a spec's name or path, or `path:line` for one case or suite.
    filter: Option<String>,
    /// The form of the text.
    #[serde(default)]
    reporter: Reporter,
    /// List every case, not only those that fail.
    #[serde(default)]
    verbose: bool,
    /// Add a GitHub Actions annotation for each failure.
    #[serde(default)]
    ci: bool,
}

impl Verb for Test {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::RunsApp;
    const POSITIONALS: &'static [&'static str] = &["filter"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("directory", "filter"), ("v", "verbose")];
    const EXAMPLE: &'static [&'static str] = &["models"];
    type Output = Results;

    fn run(self, context: &Context) -> Result<Results> {
        let presentation = Presentation { reporter: self.reporter, verbose: self.verbose, ci: self.ci };
        let filter = self.filter.as_deref().unwrap_or_default().trim();
        let files = match select::select(context.app()?, &context.caller().directory, filter)? {
            Ok(files) => files,
            Err(no_match) => return Ok(Results { no_match: Some(no_match), ..Results::new(Vec::new(), presentation) }),
        };
        Runtime::with(context, |runtime| {
            let migrated = migrate_test_database(runtime)?;
            let mut specs = Vec::new();
            let outcome = run::run(runtime, &files, &mut specs);
            let results = Results { migrated, ..Results::new(specs, presentation) };
            match outcome {
                Ok(()) => Ok(results),
                Err(error) if results.specs.is_empty() => Err(explain(error, Some(runtime.app))),
                Err(error) => Err(explain(error, Some(runtime.app)).with(results)),
            }
        })
    }
}

/// Returns the versions that it applied.
fn migrate_test_database(runtime: &Runtime) -> Result<Vec<String>> {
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
