use engine::{ConnectionFault, Database, DatabaseName, JobScope, MissingDatabase, Refusal, jobs::connect::Connect};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Effect, Output, Result, Style, Text, Verb, counted,
    runtime::{BackendOptions, Runtime, explain},
};

/// Create the development and test databases, if they are missing.
#[derive(Deserialize, JsonSchema)]
pub struct Create {}

#[derive(Serialize, JsonSchema)]
pub struct Created {
    /// Their names.
    created: Vec<String>,
    /// With whether each was missing.
    #[serde(skip)]
    databases: Vec<(DatabaseName, bool)>,
    #[serde(skip)]
    is_dry_run: bool,
}

impl Verb for Create {
    const NAME: &'static str = "create";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const PREVIEWS: bool = true;
    const CHOOSES_BACKEND: bool = false;
    type Output = Created;

    fn run(self, context: &Context) -> Result<Created> {
        let is_dry_run = context.is_dry_run();
        let mode = if is_dry_run { MissingDatabase::Leave } else { MissingDatabase::Create };
        Runtime::with_options(context, BackendOptions::for_looking(), |runtime| {
            let explained = |error| explain(error, Some(runtime.app));
            let development = reach(runtime, Database::Development, mode).map_err(explained)?;
            let test = match reach(runtime, Database::Test, mode) {
                Err(error @ engine::Error::Refused(Refusal::NoTestDatasource { .. })) => {
                    let error = explained(error);
                    context.warn(format!("{} {}", error.message, error.hint));
                    None
                }
                Err(error) => {
                    let mut error = explained(error);
                    if let Some((database, true)) = development.as_ref().filter(|_| !is_dry_run) {
                        error.message =
                            format!("Created the {database}, but not the other database. {}", error.message);
                    }
                    return Err(error);
                }
                Ok(test) => test,
            };
            if let Some(((database, _), engine)) = development.as_ref().zip(runtime.backend.private()) {
                engine.report_database(database.clone());
            }
            let databases: Vec<_> = development.into_iter().chain(test).collect();
            let missing = databases.iter().filter(|(_, was_missing)| *was_missing);
            Ok(Created { created: missing.map(|(database, _)| database.name.clone()).collect(), databases, is_dry_run })
        })
    }
}

/// The database, and whether it was missing.
pub fn reach(
    runtime: &Runtime,
    database: Database,
    missing_database: MissingDatabase,
) -> Result<Option<(DatabaseName, bool)>, engine::Error> {
    let absent_before = runtime.backend.activity().absent.len();
    let outcome = runtime.follow(&Connect { scope: JobScope::Migrations(database), missing_database }, |()| {});
    let activity = runtime.backend.activity();
    let was_missing = activity.absent.len() > absent_before;
    match outcome {
        Ok(_) => {}
        // It had no database when it began.
        Err(engine::Error::Refused(Refusal::StartUp { .. })) if was_missing => {}
        Err(engine::Error::Refused(Refusal::DatabaseDown(down)))
            if down.fault == ConnectionFault::Missing && missing_database == MissingDatabase::Leave =>
        {
            return Ok(Some((down.database, true)));
        }
        Err(error) => return Err(error),
    }
    Ok(activity.database.map(|database| (database, was_missing)))
}

impl Output for Created {
    fn summary(&self) -> String {
        match (self.created.len(), self.is_dry_run) {
            (0, _) => "No database is missing.".into(),
            (count, true) => format!("Would create {}.", counted(count, "database")),
            (count, false) => format!("Created {}. `wheels-lsp migrate` makes the tables.", counted(count, "database")),
        }
    }

    fn write(&self, text: &mut Text) {
        for (database, was_missing) in &self.databases {
            let (style, word) = if *was_missing { (Style::Good, "create") } else { (Style::Faint, "exists") };
            text.span(style, format!("  {word:8}")).line(Style::Plain, database.to_string());
        }
        text.line(Style::Plain, self.summary());
    }
}
