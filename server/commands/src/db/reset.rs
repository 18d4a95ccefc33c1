use engine::{Database, jobs::drop_tables::DropTables};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Context, Effect, Error, Output, Problem, Result, Style, Text, Verb, counted,
    migrate::{self, Migrated},
    runtime::Runtime,
    seed::{self, Seeded},
};

/// Run the migrations, then the seed files. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Reset {
    /// First drop every table, with its data.
    #[serde(default)]
    drop: bool,
    /// Do not run the seed files.
    #[serde(default)]
    skip_seed: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Rebuilt {
    #[serde(flatten)]
    migration: Migrated,
    /// Tables and views.
    dropped: Vec<String>,
    seeded: Option<Seeded>,
}

impl Verb for Reset {
    const NAME: &'static str = "reset";
    const EFFECT: Effect = Effect::ChangesDatabase;
    type Output = Rebuilt;

    fn run(self, context: &Context) -> Result<Rebuilt> {
        let seeds = !self.skip_seed && seed::has_files(context.app()?)?;
        Runtime::with(context, |runtime| {
            let mut ledger = migrate::development_ledger(runtime)?;
            let drop_tables = |dry_run| runtime.run(&DropTables { database: Database::Development, dry_run });
            let tables = if self.drop { drop_tables(true)?.tables } else { Some(Vec::new()) };
            // Planned before anything goes, so that a refusal costs no data.
            let steps = match (self.drop, &tables) {
                (false, _) => ledger.latest()?,
                (true, Some(_)) => ledger.emptied().latest()?,
                (true, None) => [ledger.to("0")?, ledger.emptied().latest()?].concat(),
            };
            let losses = if self.drop { Vec::new() } else { migrate::foreseen_losses(runtime, &steps)? };
            let preview =
                Migrated { planned: steps.clone(), losses: losses.clone(), ..Migrated::new(&ledger, Vec::new()) };
            let question = Error::needs_consent(question(runtime, tables.as_deref(), &losses, seeds));
            context.require_consent(question.with(preview), migrate::contents(runtime.app, &steps))?;
            let mut dropped = Vec::new();
            if self.drop && tables.is_some() {
                dropped = drop_tables(false)?.tables.unwrap_or_default();
                ledger = ledger.emptied();
            }
            let migration = migrate::apply_with_consent(runtime, &ledger, &steps, losses)?;
            let mut rebuilt = Rebuilt { migration, dropped, seeded: None };
            if seeds && rebuilt.ok() {
                match seed::run_files(runtime, None) {
                    Ok(seeded) => rebuilt.seeded = Some(seeded),
                    Err(mut error) => {
                        error.message = format!("{} But seeding failed. {}", rebuilt.summary(), error.message);
                        return Err(error);
                    }
                }
            }
            Ok(rebuilt)
        })
    }
}

/// Without a list of `tables` to drop, the migrations are reverted instead.
fn question(runtime: &Runtime, tables: Option<&[String]>, losses: &[String], seeds: bool) -> String {
    let loss = match tables {
        _ if !losses.is_empty() => migrate::losses_in_words(losses),
        Some([]) => "Nothing is dropped.".into(),
        Some(tables) => format!("First these are dropped, with all their data: {}.", tables.join(", ")),
        None => "First every migration is reverted, and the data in their tables is lost.".into(),
    };
    format!("This would migrate{} {}. {loss}", if seeds { " and seed" } else { "" }, runtime.database_in_words())
}

impl Output for Rebuilt {
    fn summary(&self) -> String {
        let dropped = match self.dropped.len() {
            0 if self.migration.reverted.is_empty() && self.migration.losses.is_empty() => {
                Some("Dropped nothing.".into())
            }
            0 => None,
            count => Some(format!("Dropped {}.", counted(count, "table"))),
        };
        let parts = [dropped, Some(self.migration.summary()), self.seeded.as_ref().map(Seeded::summary)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn ok(&self) -> bool {
        self.migration.ok()
    }

    fn write(&self, text: &mut Text) {
        self.dropped.iter().for_each(|table| _ = text.span(Style::Bad, "  drop    ").line(Style::Plain, table));
        self.migration.write_details(text);
        self.seeded.iter().for_each(|seeded| seeded.write_details(text));
        text.line(Style::Plain, self.summary());
    }

    fn problems(&self) -> Vec<Problem> {
        self.migration.problems()
    }

    fn abridge(&mut self) {
        self.migration.abridge();
    }
}
