//! `test`: brings the test database up to date, then runs the chosen specs on it.

mod database;
mod presentation;
mod reporters;
mod results;
mod run;
mod select;
mod stamp;

use std::{num::NonZeroU32, time::Duration};

use database::Prepared;
use engine::{Database, jobs::run_specs::RunSpecs};
use presentation::{Presentation, Reporter};
use results::Results;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::BackendChoice;

use crate::{
    Command, Context, Effect, Error, Result, Verb,
    runtime::{self, BackendOptions, Runtime, explain},
    verb,
};

const DEFAULT_TIMEOUT_SECONDS: u32 = 60;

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
    /// Start a new engine, and rebuild the test database from the migrations.
    #[serde(default)]
    fresh: bool,
    /// The seconds that one case may take. By default 60.
    timeout: Option<u32>,
    /// False uses the development database. Needs consent.
    test_db: Option<bool>,
    /// Refuse unless the database is of this kind.
    db: Option<String>,
    /// Use the dev server, at this subpath.
    base_path: Option<String>,
    /// Not supported: runs Wheels' own specs.
    #[serde(default)]
    core: bool,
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
        let mut results = Results::new(presentation);
        match self.run_into(context, &mut results) {
            Ok(()) => Ok(results),
            Err(error) if results.specs.is_empty() && presentation.is_for_people() => Err(error),
            // A program that reads only the report must also learn that the run failed.
            Err(error) => {
                let places = error.problems().iter().map(|it| format!("\n{}:{}: {}", it.path, it.line, it.message));
                results.cut_off = Some(places.fold(error.message.clone(), |message, place| message + &place));
                Err(error.with(results))
            }
        }
    }
}

impl Test {
    fn run_into(self, context: &Context, results: &mut Results) -> Result<()> {
        self.refuse_contradictions(context)?;
        let database = if self.test_db == Some(false) { Database::Development } else { Database::Test };
        let filter = self.filter.as_deref().unwrap_or_default().trim();
        let files = match select::select(context.app()?, &context.caller().directory, filter)? {
            Ok(files) => files,
            Err(no_match) => {
                results.no_match = Some(no_match);
                return Ok(());
            }
        };
        let seconds = self.timeout.or(runtime::options(context)?.spec_timeout_seconds.map(NonZeroU32::get));
        let time_limit = Duration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS).into());
        let requested = BackendOptions {
            requires_server: self.base_path.is_some(),
            needs_new_engine: self.fresh,
            subpath: self.base_path,
            password: None,
        };
        let work = |runtime: &Runtime| {
            if self.fresh && runtime.backend.server().is_some() {
                return Err(Error::bad_input(
                    "A dev server cannot start afresh for one run.",
                    "Use --backend=private.",
                ));
            }
            self.db.as_deref().map(|kind| database::require_kind(runtime, database, kind)).transpose()?;
            let Prepared { migrated, is_rebuilt, populate } = match database {
                Database::Test => database::prepare(runtime, self.fresh)?,
                Database::Development => Prepared::default(),
            };
            (results.migrated, results.rebuilt) = (migrated, is_rebuilt);
            let job = RunSpecs { database, files: Vec::new(), time_limit, populate };
            let outcome = run::run(runtime, job, &files, results);
            results.engine_ms = runtime.backend.job_millis();
            outcome.map_err(|error| explain(error, Some(runtime.app)))
        };
        let question = |name: &str| {
            format!("The specs would run on {name}, which is the development database, and may change it.")
        };
        match database {
            Database::Test => Runtime::with_options(context, requested, work),
            Database::Development => Runtime::with_consent_to_change(context, requested, question, work),
        }
    }

    fn refuse_contradictions(&self, context: &Context) -> Result<()> {
        if self.core {
            return Err(Error::bad_input(
                "`core` is the framework's own suite, which needs the databases and set-up of a Wheels checkout.",
                "Run `wheels test --core` there.",
            ));
        }
        if self.base_path.is_some() && context.backend() == Some(BackendChoice::Private) {
            let message = "`base_path` is a dev server's subpath, and the private engine has none.";
            return Err(Error::bad_input(message, "Leave one of the two out."));
        }
        if self.timeout == Some(0) {
            return Err(Error::bad_input("`timeout` is 0, so no case could run.", "Give a number of seconds above 0."));
        }
        Ok(())
    }
}
