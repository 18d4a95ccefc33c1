//! What the source did not show, as `analyze`, `validate` and `inspect` report it.

use rules::Limit;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Style, Text};

#[derive(Default, Serialize, JsonSchema)]
pub struct LimitRows(Vec<LimitRow>);

#[derive(Serialize, JsonSchema)]
struct LimitRow {
    reason: String,
    hint: String,
    path: Option<String>,
    line: Option<u32>,
    rules: Vec<&'static str>,
}

impl From<Vec<Limit>> for LimitRows {
    fn from(limits: Vec<Limit>) -> Self {
        let row = |Limit { reason, hint, place, rules }| {
            let (path, line) = place.map(|place| (place.path.to_string(), place.line)).unzip();
            LimitRow { reason, hint, path, line, rules }
        };
        Self(limits.into_iter().map(row).collect())
    }
}

impl LimitRows {
    /// A sentence to follow a summary, with a space before it. Empty when there are none.
    pub fn caveat(&self) -> String {
        match self.0.len() {
            0 => String::new(),
            1 => " Not everything could be checked: see the limit.".into(),
            count => format!(" Not everything could be checked: see the {count} limits."),
        }
    }

    pub fn write(&self, text: &mut Text) {
        for LimitRow { reason, hint, path, line, .. } in &self.0 {
            text.span(Style::Warning, "limit: ").line(Style::Plain, reason);
            if let Some((path, line)) = path.as_ref().zip(*line) {
                text.line(Style::Faint, format!("  at {path}:{line}"));
            }
            text.line(Style::Faint, format!("  hint: {hint}"));
        }
    }
}
