//! Findings as annotated source, JSON, GitHub annotations or SARIF.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use project::App;
use rules::{self, Severity};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::row::{Excerpt, Row};
use crate::{Context, Output, Style, Surface, Text};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Sarif,
}

/// How one call shows its findings.
pub struct Printer {
    format: Format,
    /// An agent gets one line for each finding, since it reads the files itself.
    is_terse: bool,
    /// The app's folder inside its repository, which is where GitHub and SARIF paths start.
    prefix: String,
}

impl Printer {
    pub fn new(format: Format, context: &Context, app: &App) -> Self {
        let repository = app.root().ancestors().find(|folder| folder.join(".git").exists());
        let below = repository.and_then(|repository| app.root().strip_prefix(repository).ok());
        let prefix = below.into_iter().flatten().map(|part| format!("{}/", part.display())).collect();
        Self { format, is_terse: context.caller().surface == Surface::Mcp, prefix }
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn write_row(&self, row: &Row, text: &mut Text) {
        if self.is_terse { terse(row, text) } else { annotated(row, text) }
    }

    /// `more` writes what people read between the findings and the summary.
    pub fn write(&self, output: &impl Output, rows: &[Row], text: &mut Text, more: impl FnOnce(&mut Text)) {
        match self.format {
            Format::Text => {
                rows.iter().for_each(|row| self.write_row(row, text));
                more(text);
                text.line(if output.ok() { Style::Strong } else { Style::Bad }, output.summary());
            }
            Format::Json => {
                let mut whole = json!({ "ok": output.ok(), "summary": output.summary() });
                if let (Value::Object(whole), Value::Object(own)) = (&mut whole, json!(output)) {
                    whole.extend(own);
                }
                text.line(Style::Plain, format!("{whole:#}"));
            }
            Format::Github => {
                rows.iter().for_each(|row| _ = text.line(Style::Plain, self.annotation(row)));
                more(text);
                text.line(Style::Plain, output.summary());
            }
            Format::Sarif => _ = text.line(Style::Plain, format!("{:#}", self.sarif(rows))),
        }
    }

    fn annotation(&self, row: &Row) -> String {
        let escaped = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let file = escaped(&format!("{}{}", self.prefix, row.path)).replace(':', "%3A").replace(',', "%2C");
        let level = if row.severity == Severity::Hint { "notice" } else { row.severity.name() };
        let Row { rule, line, column, end_line, end_column, .. } = row;
        // GitHub takes columns only within one line.
        let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
        format!("::{level} file={file},line={line},endLine={end_line}{columns},title={rule}::{}", escaped(&row.message))
    }

    fn sarif(&self, rows: &[Row]) -> Value {
        const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
        let level = |severity: Severity| if severity == Severity::Hint { "note" } else { severity.name() };
        let place = |path: &str, region: Value| {
            let uri = utf8_percent_encode(&format!("{}{path}", self.prefix), IN_PATH).to_string();
            json!({ "artifactLocation": { "uri": uri }, "region": region })
        };
        let rules = rules::all().filter(|rule| rows.iter().any(|row| row.rule == rule.name)).map(|rule| {
            json!({
                "id": rule.name,
                "shortDescription": { "text": rule.headline() },
                "fullDescription": { "text": rule.doc },
                "defaultConfiguration": { "level": level(rule.severity) },
            })
        });
        let results = rows.iter().map(|row| {
            let region = json!({
                "startLine": row.line, "startColumn": row.column, "endLine": row.end_line, "endColumn": row.end_column,
            });
            let related = row.related.iter().chain(&row.trace).map(|related| {
                let location = place(&related.path, json!({ "startLine": related.line }));
                json!({ "physicalLocation": location, "message": { "text": related.message } })
            });
            json!({
                "ruleId": row.rule,
                "level": level(row.severity),
                "message": { "text": row.message },
                "locations": [{ "physicalLocation": place(&row.path, region) }],
                "relatedLocations": related.collect::<Vec<_>>(),
            })
        });
        let driver =
            json!({ "name": "wheels-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>() });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results.collect::<Vec<_>>() }],
        })
    }
}

fn terse(row: &Row, text: &mut Text) {
    let Row { path, line, column, rule, message, .. } = row;
    text.line(Style::Plain, format!("{path}:{line}:{column}: {}[{rule}]: {message}", row.severity.name()));
}

fn annotated(row: &Row, text: &mut Text) {
    let Excerpt { code, range, starts_line } = &row.excerpt;
    let title = Level::ERROR.with_name(row.severity.name()).primary_title(&row.message).id(row.rule);
    let origin = Origin::path(&row.path).line(row.line as usize).char_column(row.column as usize);
    let snippet =
        Snippet::source(code).line_start(row.line as usize).annotation(AnnotationKind::Primary.span(range.clone()));
    let mut group = if code.is_empty() || code.get(range.clone()).is_none() {
        title.element(origin)
    } else if *starts_line {
        title.element(snippet.path(&row.path))
    } else {
        // With a path of its own, the snippet would count the column from where it was cut.
        title.element(origin).element(snippet)
    };
    for related in row.related.iter().chain(&row.trace) {
        group = group.element(Level::NOTE.message(format!("{}: {}:{}", related.message, related.path, related.line)));
    }
    if let Some(arguments) = &row.generate {
        group = group.element(Level::HELP.message(format!("wheels-lsp generate {}", tokens(arguments))));
    }
    let style = match row.severity {
        Severity::Error => Style::Bad,
        Severity::Warning => Style::Warning,
        Severity::Hint => Style::Strong,
    };
    let rendered = Renderer::plain().render(&[group]);
    let (heading, rest) = rendered.split_once('\n').unwrap_or((&rendered, ""));
    text.line(style, heading).line(Style::Plain, rest).line(Style::Plain, "");
}

/// An offer lists its arguments in the order of the command line, and holds only plain names.
fn tokens(arguments: &Value) -> String {
    let words = arguments.as_object().into_iter().flatten().flat_map(|(key, value)| match value {
        Value::Bool(_) => vec![format!("--{key}")],
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(String::from).collect(),
        other => Vec::from_iter(other.as_str().map(String::from)),
    });
    words.collect::<Vec<_>>().join(" ")
}
