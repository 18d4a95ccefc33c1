use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Column, Table, TableOrigin};

use super::{
    diagram,
    parts::{Placed, heading},
};
use crate::{Context, Effect, Error, Output, Result, Style, Text, Verb, counted, limits::LimitRows};

/// Show the tables and columns that the migrations and the schema file describe.
#[derive(Deserialize, JsonSchema)]
pub struct InspectSchema {
    /// The table to show. Leave it out to see them all.
    name: Option<String>,
    /// `mermaid` draws the tables and their associations.
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Text,
    Mermaid,
}

#[derive(Serialize, JsonSchema)]
pub struct Tables {
    /// Whether the source creates no other table.
    complete: bool,
    tables: Vec<TableRow>,
    limits: LimitRows,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagram: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct TableRow {
    #[serde(flatten)]
    placed: Placed,
    complete: bool,
    origin: TableOrigin,
    columns: Vec<ColumnRow>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ColumnRow {
    #[serde(flatten)]
    placed: Placed,
    #[serde(rename = "type")]
    kind: String,
    nullable: bool,
    primary_key: bool,
}

impl From<&Table> for TableRow {
    fn from(table: &Table) -> Self {
        let column = |column: &Column| ColumnRow {
            placed: Placed::new(&column.name, &column.place),
            kind: column.kind.clone(),
            nullable: column.nullable,
            primary_key: column.primary_key,
        };
        Self {
            placed: Placed::new(&table.name, &table.place),
            complete: table.complete,
            origin: table.origin,
            columns: table.columns.iter().map(column).collect(),
        }
    }
}

impl Verb for InspectSchema {
    const NAME: &'static str = "schema";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("table", "name")];
    type Output = Tables;

    fn run(self, context: &Context) -> Result<Tables> {
        let snapshot = context.snapshot()?;
        Result::clone(&snapshot.options())?;
        snapshot.require_named_schema()?;
        let schema = snapshot.schema();
        let unknown = |name| Error::unknown("table", name, schema.tables.iter().map(|table| &table.name));
        let only = self.name.as_ref().map(|name| schema.table(name).ok_or_else(|| unknown(name))).transpose()?;
        let diagram = (self.format == Some(Format::Mermaid)).then(|| diagram::mermaid(&snapshot, only));
        let tables = match only {
            Some(table) => vec![table.into()],
            None => schema.tables.iter().map(TableRow::from).collect(),
        };
        let mut limits = Limits::new(&snapshot);
        limits.add_tables(self.name.as_deref());
        Ok(Tables { complete: schema.complete, tables, limits: limits.finish().into(), diagram })
    }
}

impl Output for Tables {
    const HOW_TO_NARROW: &'static str = "Pass `name` for one table.";

    fn summary(&self) -> String {
        let caveat = if self.complete { "" } else { " The database may have others that the source does not show." };
        format!("{}.{caveat}", counted(self.tables.len(), "table"))
    }

    fn write(&self, text: &mut Text) {
        if let Some(diagram) = &self.diagram {
            text.line(Style::Plain, diagram);
            return;
        }
        for table in &self.tables {
            heading(text, &table.placed.name, &format!("{}:{}", table.placed.path, table.placed.line), table.complete);
            let width = table.columns.iter().map(|column| column.placed.name.len()).max().unwrap_or(0);
            for column in &table.columns {
                let rule = match (column.primary_key, column.nullable) {
                    (true, _) => ", primary key",
                    (_, false) => ", not null",
                    _ => "",
                };
                text.line(Style::Plain, format!("  {:width$}  {}{rule}", column.placed.name, column.kind));
            }
        }
        self.limits.write(text);
        text.line(Style::Plain, self.summary());
    }
}
