//! `inspect`: what the source says about the app and its parts.

mod app;
mod controller;
mod diagram;
mod file;
mod model;
mod schema;
mod unused;

use schemars::JsonSchema;
use serde::Serialize;
use wheels::{Definition, Located, Place};

use crate::{Command, Style, Text, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("app"),
    ..Command::new(
        "inspect",
        "Describe the parts of the app, from its source alone.",
        &[
            verb::<app::InspectApp>(),
            verb::<model::InspectModel>(),
            verb::<schema::InspectSchema>(),
            verb::<controller::InspectController>(),
            verb::<file::InspectFile>(),
            verb::<unused::InspectUnused>(),
        ],
    )
};

/// A name and where it is written.
#[derive(Serialize, JsonSchema)]
struct Placed {
    name: String,
    path: String,
    line: u32,
}

impl Placed {
    fn new(name: &str, place: &Place) -> Self {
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

fn texts(items: &[Located]) -> Vec<String> {
    items.iter().map(|item| item.text.clone()).collect()
}

fn heading(text: &mut Text, name: &str, place: &str, complete: bool) {
    text.span(Style::Strong, name).span(Style::Faint, format!("  {place}"));
    text.line(Style::Warning, if complete { "" } else { "  (the source does not show all of it)" });
}

/// An indented line, unless there are no items.
fn list<S: AsRef<str>>(text: &mut Text, label: &str, items: impl IntoIterator<Item = S>) {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().into()).collect();
    if !items.is_empty() {
        text.line(Style::Plain, format!("  {label}: {}", items.join(", ")));
    }
}
