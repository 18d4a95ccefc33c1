use schemars::JsonSchema;
use serde::Deserialize;

use super::Contents;
use crate::{Context, Effect, Output, Result, Style, Surface, Text, Verb};

/// List what is in this app's trash. To get a file back, copy it from its folder.
#[derive(Deserialize, JsonSchema)]
pub struct List {
    /// List the trash of every app, also of apps that were moved or deleted.
    #[serde(default)]
    all: bool,
}

impl Verb for List {
    const NAME: &'static str = "list";
    const EFFECT: Effect = Effect::Reads;
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    type Output = Contents;

    fn run(self, context: &Context) -> Result<Contents> {
        Contents::read(context, self.all)
    }
}

impl Output for Contents {
    fn summary(&self) -> String {
        if self.is_empty() { "The trash is empty.".into() } else { format!("The trash holds {}.", self.amount()) }
    }

    fn write(&self, text: &mut Text) {
        self.write_entries(text);
        text.line(Style::Strong, self.summary());
    }
}
