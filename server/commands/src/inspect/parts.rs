//! What the reports of `inspect` are made of.

use schemars::JsonSchema;
use serde::Serialize;
use wheels::{Definition, Located, Place};

use crate::{Style, Text};

/// A name and where it is written.
#[derive(Serialize, JsonSchema)]
pub(super) struct Placed {
    pub(super) name: String,
    pub(super) path: String,
    pub(super) line: u32,
}

impl Placed {
    pub(super) fn new(name: &str, place: &Place) -> Self {
        Self { name: name.into(), path: place.path.to_string(), line: place.line }
    }
}

impl From<&Located> for Placed {
    fn from(located: &Located) -> Self {
        Self::new(&located.text, &located.place)
    }
}

impl From<&Definition> for Placed {
    fn from(definition: &Definition) -> Self {
        Self::new(definition.name(), &definition.place())
    }
}

pub(super) fn texts(items: &[Located]) -> Vec<String> {
    items.iter().map(|item| item.text.clone()).collect()
}

pub(super) fn heading(text: &mut Text, name: &str, place: &str, complete: bool) {
    text.span(Style::Strong, name).span(Style::Faint, format!("  {place}"));
    text.line(Style::Warning, if complete { "" } else { "  (the source does not show all of it)" });
}

/// An indented line, unless there are no items.
pub(super) fn list<S: AsRef<str>>(text: &mut Text, label: &str, items: impl IntoIterator<Item = S>) {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().into()).collect();
    if !items.is_empty() {
        text.line(Style::Plain, format!("  {label}: {}", items.join(", ")));
    }
}
