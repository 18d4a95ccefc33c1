//! The answer to a look-up by name.

use lucee::Entry;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Error, Output, Result, Style, Text};

#[derive(Serialize, JsonSchema)]
pub struct Lookup {
    #[serde(skip)]
    summary: String,
    url: Option<String>,
    /// Null when there is no such name.
    descriptor: Option<Value>,
    suggestions: Vec<String>,
}

impl Lookup {
    /// `note` says why there are no descriptions.
    pub fn hit(heading: String, entry: Entry, note: Option<String>) -> Self {
        let mut descriptor = match entry {
            Entry::Function(function) => json!(function),
            Entry::Tag(tag) => json!(tag),
        };
        if let Some(note) = note {
            descriptor["note"] = note.into();
        }
        Self { summary: heading, url: Some(entry.url()), descriptor: Some(descriptor), suggestions: Vec::new() }
    }

    /// `other_kind` points to the other tool, if that knows the name.
    pub fn miss(kind: &str, name: &str, near: &[Entry], other_kind: Option<String>) -> Self {
        let suggestions: Vec<_> = near.iter().map(|entry| entry.title()).collect();
        let way_out = other_kind.unwrap_or_else(|| match suggestions.is_empty() {
            true => "Try search_lucee_docs.".into(),
            false => format!("Did you mean: {}?", suggestions.join(", ")),
        });
        Self { summary: format!("{kind} '{name}' not found. {way_out}"), url: None, descriptor: None, suggestions }
    }
}

pub fn filled<'a>(key: &str, value: &'a str, example: &str) -> Result<&'a str> {
    match value.trim() {
        "" => Err(Error::bad_input(format!("`{key}` is empty."), format!("Give one, such as `{example}`."))),
        value => Ok(value),
    }
}

impl Output for Lookup {
    const TEXT_ONLY: bool = true;
    const MAY_BE_CUT: bool = false;

    fn summary(&self) -> String {
        self.summary.clone()
    }

    fn write(&self, text: &mut Text) {
        let (Some(url), Some(descriptor)) = (&self.url, &self.descriptor) else {
            text.line(Style::Plain, &self.summary);
            return;
        };
        text.line(Style::Strong, format!("## {}", self.summary));
        text.line(Style::Plain, format!("\nDocumentation: {url}\n\n```json\n{descriptor}\n```"));
    }
}
