use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Difference, SchemaFile};

use super::script::Script;
use crate::{Context, Effect, Output, Result, Style, Text, Verb, counted, limits::LimitRows};

/// Compare the database with the migrations and the schema file.
///
/// The command fails if they differ.
#[derive(Deserialize, JsonSchema)]
pub struct Diff {}

#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    differences: Vec<Row>,
    /// The versions of the migrations that the database has not had.
    pending: Vec<String>,
    /// The tables whose columns the source does not show in full.
    uncompared: Vec<String>,
    limits: LimitRows,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    /// `None` for a pending migration.
    table: Option<String>,
    column: Option<String>,
    message: String,
    path: Option<String>,
    line: Option<u32>,
}

impl From<Difference> for Row {
    fn from(Difference { table, column, message, place }: Difference) -> Self {
        let (path, line) = place.map(|place| (place.path.to_string(), place.line)).unzip();
        Self { table: Some(table), column, message, path, line }
    }
}

impl Verb for Diff {
    const NAME: &'static str = "diff";
    const EFFECT: Effect = Effect::ReadsDatabase;
    type Output = Comparison;

    fn run(self, context: &Context) -> Result<Comparison> {
        let snapshot = context.snapshot()?;
        Result::clone(&snapshot.options())?;
        snapshot.require_named_schema()?;
        let Script { text, ledger, .. } = Script::of_database(context)?;
        let (source, database) = (snapshot.schema(), SchemaFile::read("", text.as_bytes()).schema());
        let pending = ledger.pending().map(|file| Row {
            table: None,
            column: None,
            message: format!("The migration {}_{} is pending.", file.version, file.name),
            path: Some(file.path.clone()),
            line: Some(1),
        });
        let differences = pending.chain(source.differences_from(&database).into_iter().map(Row::from)).collect();
        let is_unsure = |name: &&String| source.table(name).map_or(!source.unread.is_empty(), |table| !table.complete);
        let mut limits = Limits::new(&snapshot);
        limits.add_schema(None);
        Ok(Comparison {
            differences,
            pending: ledger.pending().map(|file| file.version.clone()).collect(),
            uncompared: database.tables.iter().map(|table| &table.name).filter(is_unsure).cloned().collect(),
            limits: limits.finish().into(),
        })
    }
}

impl Output for Comparison {
    fn summary(&self) -> String {
        let verdict = match (self.differences.len() - self.pending.len(), self.pending.len()) {
            (0, 0) => "The database matches the source, and no migration is pending.".into(),
            (count, 0) => format!(
                "{}, and no pending migration. Write a migration, or record the database as it is with `wheels-lsp db dump`.",
                counted(count, "difference")
            ),
            (count, pending) => format!(
                "{} and {}. Run `wheels-lsp migrate` first.",
                counted(pending, "pending migration"),
                counted(count, "other difference")
            ),
        };
        match self.uncompared.len() {
            0 => verdict,
            count => format!("{verdict} {} could not be compared.", counted(count, "table")),
        }
    }

    fn ok(&self) -> bool {
        self.differences.is_empty()
    }

    fn write(&self, text: &mut Text) {
        for Row { message, path, line, .. } in &self.differences {
            let place = path.as_ref().zip(*line).map(|(path, line)| format!("  {path}:{line}"));
            text.span(Style::Plain, message).line(Style::Faint, place.unwrap_or_default());
        }
        if !self.uncompared.is_empty() {
            let names = self.uncompared.join(", ");
            text.line(
                Style::Warning,
                format!(
                    "The source does not show all of {names}. `wheels-lsp db dump` writes a schema file that does."
                ),
            );
        }
        self.limits.write(text);
        text.line(Style::Plain, self.summary());
    }
}
