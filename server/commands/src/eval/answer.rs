//! What one piece of code gave.

use engine::{Secrets, jobs::evaluate::Evaluated};
use project::App;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::{
    Output, Problem, Style, Text, counted, html,
    story::{Queries, Thrown},
};

const OUTPUT_LIMIT: usize = 64 << 10;

#[derive(Serialize, JsonSchema)]
pub struct Answer {
    value: Value,
    /// Whether a part of the value or of the output was left out.
    truncated: bool,
    output: String,
    queries: Queries,
    exception: Option<Thrown>,
    /// Whether a statement changed the database.
    wrote: bool,
    committed: bool,
    /// Whether the code ended the request, with `abort` or a redirect.
    pub aborted: bool,
    /// How much of the time was the engine's own.
    #[serde(rename = "engineDurationMs", skip_serializing_if = "Option::is_none")]
    pub engine_ms: Option<u64>,
}

impl Answer {
    pub fn new(app: &App, evaluated: Evaluated, commits: bool, secrets: &Secrets) -> Self {
        let mut queries = Queries::default();
        queries.add(evaluated.queries, secrets);
        let mut output = html::printed_text(&evaluated.output);
        let truncated = evaluated.is_cut || output.len() > OUTPUT_LIMIT;
        output.truncate(output.floor_char_boundary(OUTPUT_LIMIT));
        Self {
            value: evaluated.value,
            truncated,
            output,
            wrote: queries.first_write().is_some(),
            queries,
            exception: evaluated.exception.map(|exception| Thrown::new(app, &exception)),
            committed: commits,
            aborted: evaluated.has_ended,
            engine_ms: None,
        }
    }

    pub fn has_committed(&self) -> bool {
        self.wrote && self.committed
    }

    /// All but the summary.
    pub fn write_details(&self, text: &mut Text) {
        self.queries.write(text);
        text.quotation(Style::Plain, "", &self.output);
        if let Some(thrown) = &self.exception {
            text.quotation(Style::Bad, "", &thrown.headline());
            text.quotation(Style::Plain, "", thrown.message.split_once('\n').map_or("", |(_, rest)| rest));
        } else if !self.value.is_null() {
            text.quotation(Style::Plain, "", &format!("{:#}", self.value));
        }
        if self.truncated {
            text.line(Style::Warning, "A part was left out. An array, a query or a struct shows up to 100 items.");
        }
    }

    fn fate_of_writes(&self) -> &'static str {
        match (self.wrote, self.committed) {
            (false, _) => "",
            (true, false) => " Its writes were rolled back.",
            (true, true) => " Its writes were committed.",
        }
    }
}

impl Output for Answer {
    const HOW_TO_NARROW: &'static str = "Ask for fewer rows or columns.";

    fn summary(&self) -> String {
        let outcome = match (&self.exception, &self.value) {
            (Some(thrown), _) => return thrown.headline() + self.fate_of_writes(),
            _ if self.aborted => "ended the request".into(),
            (None, Value::Null) => "gave no value".into(),
            (None, Value::Array(items)) => format!("gave {}", counted(items.len(), "item")),
            (None, _) => "gave a value".into(),
        };
        format!("The code {outcome}, with {}.{}", counted(self.queries.count(), "query"), self.fate_of_writes())
    }

    fn ok(&self) -> bool {
        self.exception.is_none()
    }

    fn write(&self, text: &mut Text) {
        self.write_details(text);
        if self.wrote {
            text.line(Style::Warning, self.fate_of_writes().trim());
        } else if self.ok() && self.value.is_null() {
            text.line(Style::Faint, self.summary());
        }
    }

    fn problems(&self) -> Vec<Problem> {
        self.exception.iter().filter_map(Thrown::problem).collect()
    }

    fn abridge(&mut self) {
        self.queries.abridge();
    }
}
