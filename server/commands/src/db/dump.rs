use std::path::Path;

use project::text::{self, TextFile};
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Snapshot;

use crate::{Changes, Context, Effect, Error, Result, Verb, counted, migrate::Script};

/// A plan holds the file that it replaces in memory.
const MAX_REPLACED_MEGABYTES: u64 = 16;

/// Write the database's tables, without their rows, to db/schema.sql.
///
/// If wheels-lsp.toml names another schema file, that one is written.
#[derive(Deserialize, JsonSchema)]
pub struct Dump {}

impl Verb for Dump {
    const NAME: &'static str = "dump";
    const EFFECT: Effect = Effect::CopiesDatabase;
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let snapshot = context.snapshot()?;
        Result::clone(&snapshot.options())?;
        let path = snapshot.schema_path();
        let has_rows = check_target(&snapshot, &path)?;
        let script = Script::of_database(context)?;
        if !script.has_tables {
            let hint = "Run `wheels-lsp migrate`, or point the app's datasource at the database that has them.";
            return Err(Error::bad_input(format!("The database has no tables, so {path} was not written."), hint));
        }
        if has_rows && !context.is_dry_run() {
            let question = format!("{path} holds rows, and this would replace it with the tables alone.");
            context.require_consent(Error::needs_consent(question), &script.text)?;
        }
        let changes = context.change_app(|plan| {
            // A checkout may have given the file other line ends, which are no change.
            let old = plan.read(&path).ok();
            let new = script.text.replace('\n', old.as_ref().map_or("\n", |old| text::line_end(old.text())));
            if old.as_ref().map(TextFile::text) == Some(&new) {
                plan.skip(&path, "it is up to date");
            } else {
                plan.create(&path, new, true)?;
            }
            let pending = script.ledger.pending().count();
            if pending > 0 {
                let pending = counted(pending, "pending migration");
                plan.note(format!("The app has {pending}. Dump again after `wheels-lsp migrate`."));
            }
            Ok(())
        })?;
        // The diff would show the rows.
        Ok(if has_rows { changes.without_diffs() } else { changes })
    }
}

/// Refuses a file that must not be replaced. Returns whether it holds rows.
fn check_target(snapshot: &Snapshot, path: &str) -> Result<bool> {
    let Some(file) = snapshot.schema_file() else { return Ok(false) };
    let size = snapshot.app().absolute(path).metadata().map_or(0, |file| file.len());
    let is_named_as_sql = Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("sql"));
    let cause = match &file.fault {
        // `schema` may name the database itself, or any other file, by mistake.
        Some(fault) if size > 0 && (file.has_rows || !is_named_as_sql) => fault.clone(),
        _ if file.has_rows && size > MAX_REPLACED_MEGABYTES << 20 => {
            format!("holds more than {MAX_REPLACED_MEGABYTES} MB with its rows")
        }
        _ => return Ok(file.has_rows),
    };
    let hint = "Move it away, or name another file as `schema` in wheels-lsp.toml.";
    Err(Error::bad_input(format!("{path} was not replaced, because it {cause}."), hint))
}
