//! `seed`: runs the app's seed files, or makes up rows when asked to.

use std::collections::BTreeMap;

use engine::jobs::seed::{self as job, InventRows, Records};
use project::{App, Folder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use crate::{Code, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, runtime::Runtime, verb};

pub const COMMAND: Command =
    Command::new("seed", "Fill the development database with starting data.", &[verb::<Seed>()]);

const SHARED_FILE: &str = "app/db/seeds.cfm";
const ROWS_PER_MODEL: u32 = 10;

/// Fill the development database from app/db/seeds.cfm and seeds/<environment>.cfm, in one transaction.
#[derive(Deserialize, JsonSchema)]
struct Seed {
    /// Which seed file to run. The database stays the same.
    environment: Option<String>,
    /// `generate` makes up rows. The others run the seed files.
    mode: Option<Mode>,
    /// Make up 10 rows per model instead.
    #[serde(default)]
    generate: bool,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Auto,
    Convention,
    Generate,
}

#[derive(Serialize, JsonSchema)]
pub struct Seeded {
    created: u32,
    skipped: u32,
    files: Vec<String>,
    models: Vec<Records>,
}

impl Verb for Seed {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const EXAMPLE: &'static [&'static str] = &["--generate"];
    type Output = Seeded;

    fn run(self, context: &Context) -> Result<Seeded> {
        let app = context.app()?;
        if self.generate || self.mode == Some(Mode::Generate) {
            if self.mode == Some(Mode::Convention) {
                return Err(Error::bad_input("`generate` contradicts `mode=convention`.", "Give one of them."));
            }
            let models = model_names(app);
            let job = InventRows { kinds: column_kinds(&models, &context.snapshot()?), models, count: ROWS_PER_MODEL };
            let seeded = Seeded::from(Runtime::with(context, |runtime| runtime.run(&job))?);
            if seeded.created == 0 {
                return Err(Error::new(Code::Failed, "No model has a table.", "Run `wheels-lsp migrate` first."));
            }
            return Ok(seeded);
        }
        let is_name = |name: &String| name.chars().all(|it| it.is_ascii_alphanumeric() || ['_', '-'].contains(&it));
        if let Some(environment) = self.environment.as_ref().filter(|name| !is_name(name)) {
            let message = format!("`{environment}` is not the name of an environment.");
            return Err(Error::bad_input(message, "Use letters, digits, `_` and `-`."));
        }
        if !has_files(app)? {
            return Err(nothing_to_seed());
        }
        let seeded = Runtime::with(context, |runtime| run_files(runtime, self.environment.clone()))?;
        if seeded.files.is_empty() {
            return Err(nothing_to_seed());
        }
        let own_file = self.environment.map(|name| format!("app/db/seeds/{name}.cfm"));
        if let Some(missing) = own_file.filter(|file| !seeded.files.contains(file)) {
            context.warn(format!("There is no {missing}, so only {SHARED_FILE} ran."));
        }
        Ok(seeded)
    }
}

fn nothing_to_seed() -> Error {
    Error::bad_input(
        format!("Nothing was seeded: there is neither {SHARED_FILE} nor a file for this environment in app/db/seeds."),
        "Write seedOnce(...) calls there, or pass --generate for made-up rows.",
    )
}

/// Whether the app has a seed file for any environment. It is an error if its Wheels cannot run them.
pub fn has_files(app: &App) -> Result<bool> {
    let found = app.absolute(SHARED_FILE).exists() || !app.names_in("app/db/seeds").is_empty();
    if found && app.framework().is_some_and(|framework| !framework.join("Seeder.cfc").exists()) {
        return Err(Error::new(Code::Conflict, "Seed files need Wheels 4.", "Insert the rows in a migration instead."));
    }
    Ok(found)
}

pub fn run_files(runtime: &Runtime, environment: Option<String>) -> Result<Seeded> {
    runtime.run(&job::Seed { environment }).map(Seeded::from)
}

fn model_names(app: &App) -> Vec<String> {
    let files = app.names_in(app.folder(Folder::Models));
    let names = files.iter().filter_map(|file| file.strip_suffix(".cfc"));
    names.filter(|name| !name.eq_ignore_ascii_case("Model") && !name.starts_with('_')).map(String::from).collect()
}

fn column_kinds(models: &[String], snapshot: &Snapshot) -> BTreeMap<String, String> {
    let mut kinds = BTreeMap::new();
    for name in models {
        for property in &snapshot.model(name).properties {
            let kind = property.column.as_ref().map(|column| column.kind.to_string());
            kinds.extend(kind.map(|kind| (format!("{name}.{}", property.name), kind)));
        }
    }
    kinds
}

impl From<job::Outcome> for Seeded {
    fn from(outcome: job::Outcome) -> Self {
        let mut seeded = Self { created: 0, skipped: 0, files: outcome.files, models: Vec::new() };
        for records in outcome.records {
            seeded.created += records.created;
            seeded.skipped += records.skipped;
            match seeded.models.iter_mut().find(|known| known.model.eq_ignore_ascii_case(&records.model)) {
                Some(known) => {
                    known.created += records.created;
                    known.skipped += records.skipped;
                }
                None => seeded.models.push(records),
            }
        }
        seeded
    }
}

impl Seeded {
    pub fn write_details(&self, text: &mut Text) {
        self.files.iter().for_each(|file| _ = text.span(Style::Good, "  seed    ").line(Style::Plain, file));
        for Records { model, created, skipped } in &self.models {
            text.line(Style::Faint, format!("  {model}: {created} created, {skipped} skipped"));
        }
    }
}

impl Output for Seeded {
    fn summary(&self) -> String {
        format!("Seeded: {} created, {} skipped.", self.created, self.skipped)
    }

    fn write(&self, text: &mut Text) {
        self.write_details(text);
        text.line(Style::Plain, self.summary());
    }
}
