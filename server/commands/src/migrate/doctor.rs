use engine::jobs::compile::Compile;
use project::{App, Folder, MigrationFile};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    apply::development_ledger,
    ledger::{Ledger, rank},
    outcome::Migrated,
};
use crate::{Context, Effect, Output, Problem, Result, Style, Text, Verb, counted, runtime::Runtime};

/// Check the migration files against each other and the database.
#[derive(Deserialize, JsonSchema)]
pub struct Doctor {}

#[derive(Serialize, JsonSchema)]
pub struct Diagnosis {
    #[serde(flatten)]
    state: Migrated,
    /// No error, no warning and nothing pending.
    healthy: bool,
    warnings: Vec<String>,
    #[serde(skip)]
    errors: Vec<Problem>,
}

impl Verb for Doctor {
    const NAME: &'static str = "doctor";
    const EFFECT: Effect = Effect::ReadsDatabase;
    type Output = Diagnosis;

    fn run(self, context: &Context) -> Result<Diagnosis> {
        Runtime::with(context, |runtime| {
            let app = runtime.app;
            let ledger = development_ledger(runtime)?;
            let files: Vec<_> = ledger.files.iter().map(|file| app.absolute(&file.path)).collect();
            // A dev server has loaded them all for the ledger.
            let compile = || runtime.run(&Compile { files: &files });
            let uncompiled = if runtime.backend.server().is_some() { Vec::new() } else { compile()? };
            let uncompiled = uncompiled.into_iter().map(|error| Problem {
                path: app.relative(&error.path).unwrap_or_default(),
                line: error.line,
                message: error.message,
            });
            let errors: Vec<_> = uncompiled.chain(duplicates(&ledger)).collect();
            let warnings = warnings(app, &ledger);
            let healthy = errors.is_empty() && warnings.is_empty() && ledger.pending().next().is_none();
            Ok(Diagnosis { state: Migrated::new(&ledger, Vec::new()), healthy, warnings, errors })
        })
    }
}

fn duplicates(ledger: &Ledger) -> impl Iterator<Item = Problem> {
    ledger.duplicates().flat_map(|group| {
        let message = format!("{} has the same version. Give one of them a version of its own.", group[0].path);
        group[1..].iter().map(move |file| Problem { path: file.path.clone(), line: 1, message: message.clone() })
    })
}

fn warnings(app: &App, ledger: &Ledger) -> Vec<String> {
    let orphans = ledger.orphans().map(|version| {
        format!("{version} is recorded but has no file. Restore the file, or run `migrate forget {version}`.")
    });
    let late = ledger.pending().filter(|file| rank(&file.version) < rank(ledger.version())).map(|file| {
        format!("{} is pending but older than version {}, so it will run out of order.", file.path, ledger.version())
    });
    let names = app.names_in(app.folder(Folder::Migrations));
    let is_meant_as_migration = |name: &&String| name.starts_with(|first: char| first.is_ascii_digit());
    let ignored =
        names.iter().filter(is_meant_as_migration).filter(|name| MigrationFile::from_path(name).is_none()).map(
            |name| {
                let path = app.path_in(Folder::Migrations, name);
                format!("{path} is ignored. A migration is named <3 to 14 digits>_<name without dots>.cfc.")
            },
        );
    let misordered = ledger.files.windows(2).find(|pair| pair[0].version > pair[1].version).map(|pair| {
        let (first, second) = (&pair[0].version, &pair[1].version);
        format!("Wheels' own migrator sorts {second} before {first}. Pad the versions to one length with zeros.")
    });
    orphans.chain(late).chain(ignored).chain(misordered).collect()
}

impl Output for Diagnosis {
    fn summary(&self) -> String {
        let (errors, warnings) = (counted(self.errors.len(), "error"), counted(self.warnings.len(), "warning"));
        format!("{errors}, {warnings}. {}", self.state.state())
    }

    fn ok(&self) -> bool {
        self.errors.is_empty()
    }

    fn write(&self, text: &mut Text) {
        for Problem { path, line, message } in &self.errors {
            text.span(Style::Bad, "error: ").line(Style::Plain, format!("{path}:{line}: {message}"));
        }
        for warning in &self.warnings {
            text.span(Style::Warning, "warning: ").line(Style::Plain, warning);
        }
        if !self.state.pending.is_empty() {
            text.line(Style::Plain, format!("Pending: {}", self.state.pending.join(", ")));
        }
        text.line(Style::Plain, self.summary());
    }

    fn problems(&self) -> Vec<Problem> {
        self.errors.clone()
    }
}
