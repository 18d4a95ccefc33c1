//! The forms in which findings are printed.

mod fingerprints;
mod gitlab;
mod junit;
mod sarif;
mod text;

use project::App;
use rules::Severity;
use schemars::JsonSchema;
use serde::Deserialize;

use super::row::Row;
use crate::{Context, Output, Style, Surface, Text, ci};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
    Junit,
    Gitlab,
}

/// How one call shows its findings.
pub struct Printer {
    format: Format,
    /// An agent gets one line for each finding, since it reads the files itself.
    is_terse: bool,
    /// What the paths start with in the formats for CI.
    prefix: String,
}

impl Printer {
    pub fn new(format: Format, context: &Context, app: &App) -> Self {
        Self { format, is_terse: context.caller().surface == Surface::Mcp, prefix: ci::repository_prefix(app) }
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn write_row(&self, row: &Row, text: &mut Text) {
        if self.is_terse { text::terse(row, text) } else { text::annotated(row, text) }
    }

    /// `more` writes what people read between the findings and the summary.
    pub fn write(&self, output: &impl Output, rows: &[Row], text: &mut Text, more: impl FnOnce(&mut Text)) {
        match self.format {
            Format::Text => {
                rows.iter().for_each(|row| self.write_row(row, text));
                more(text);
                text.line(if output.ok() { Style::Strong } else { Style::Bad }, output.summary());
            }
            Format::Github => {
                rows.iter().for_each(|row| _ = text.line(Style::Plain, self.annotation(row)));
                more(text);
                text.line(Style::Plain, output.summary());
            }
            Format::Json => _ = text.line(Style::Plain, format!("{:#}", ci::as_json(output))),
            Format::Sarif => _ = text.line(Style::Plain, format!("{:#}", sarif::log(rows, &self.prefix))),
            Format::Gitlab => _ = text.line(Style::Plain, format!("{:#}", gitlab::report(rows, &self.prefix))),
            Format::Junit => _ = text.span(Style::Plain, junit::report(rows, &self.prefix, &output.summary())),
        }
    }

    fn annotation(&self, row: &Row) -> String {
        let level = if row.severity == Severity::Hint { "notice" } else { row.severity.name() };
        let file = format!("{}{}", self.prefix, row.path);
        let mut properties =
            vec![("file", file), ("line", row.line.to_string()), ("endLine", row.end_line.to_string())];
        // GitHub takes columns only within one line.
        if row.line == row.end_line {
            properties.extend([("col", row.column.to_string()), ("endColumn", row.end_column.to_string())]);
        }
        properties.push(("title", row.rule.into()));
        ci::annotation(level, &properties, &row.message)
    }
}
