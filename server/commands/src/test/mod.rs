//! `test`: brings the test database up to date, then runs the chosen specs on it.

mod database;
mod reporters;
mod results;
mod run;
mod select;

use engine::Database;
use project::BackendChoice;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Command, Context, Effect, Error, Result, Verb,
    backend::Wishes,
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
    /// False uses the development database. Needs consent.
    test_db: Option<bool>,
    /// Refuse unless the database is of this kind.
    db: Option<String>,
    /// Use the dev server, at this subpath.
    base_path: Option<String>,
    /// Always refused.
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
        let database = self.database(context)?;
        let presentation = Presentation { reporter: self.reporter, verbose: self.verbose, ci: self.ci };
        let filter = self.filter.as_deref().unwrap_or_default().trim();
        let files = match select::select(context.app()?, &context.caller().directory, filter)? {
            Ok(files) => files,
            Err(no_match) => return Ok(Results { no_match: Some(no_match), ..Results::new(Vec::new(), presentation) }),
        };
        let wishes = Wishes { requires_server: self.base_path.is_some(), subpath: self.base_path, password: None };
        Runtime::with_wishes(context, wishes, |runtime| {
            self.db.as_deref().map(|kind| database::require_kind(runtime, database, kind)).transpose()?;
            let migrated = if database == Database::Test { database::prepare(runtime)? } else { Vec::new() };
            let mut specs = Vec::new();
            let outcome = run::run(runtime, database, &files, &mut specs);
            let results =
                Results { migrated, engine_ms: runtime.backend.job_millis(), ..Results::new(specs, presentation) };
            match outcome {
                Ok(()) => Ok(results),
                Err(error) if results.specs.is_empty() => Err(explain(error, Some(runtime.app))),
                Err(error) => Err(explain(error, Some(runtime.app)).with(results)),
            }
        })
    }
}

impl Test {
    fn database(&self, context: &Context) -> Result<Database> {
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
        match self.test_db {
            Some(false) if context.consents_to_anything() => Ok(Database::Development),
            Some(false) => {
                Err(Error::needs_consent("The specs would run on the development database, and may change it."))
            }
            _ => Ok(Database::Test),
        }
    }
}
