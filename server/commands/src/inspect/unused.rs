use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::Placed;
use crate::{Context, Effect, Error, Output, Result, Style, Text, Verb, counted};

const KINDS: [&str; 5] = ["action", "view", "route", "function", "model"];

/// List the actions, views, routes, functions and models that nothing uses.
#[derive(Deserialize, JsonSchema)]
pub struct InspectUnused {
    /// List only one kind: action, view, route, function or model.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct UnusedRows {
    unused: Vec<UnusedRow>,
    /// No use is known, but a wildcard route or a computed name could reach them.
    possible: Vec<UnusedRow>,
}

#[derive(Serialize, JsonSchema)]
struct UnusedRow {
    kind: &'static str,
    #[serde(flatten)]
    placed: Placed,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Verb for InspectUnused {
    const NAME: &'static str = "unused";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    type Output = UnusedRows;

    fn run(self, context: &Context) -> Result<UnusedRows> {
        if let Some(name) = self.name.as_ref().filter(|name| !syntax::is_one_of(name, &KINDS)) {
            return Err(Error::unknown("kind", name, KINDS));
        }
        let found = ide::unused::in_app(&context.snapshot()?).into_iter();
        let rows = found.map(|own| UnusedRow {
            kind: own.kind.name(),
            placed: Placed::new(&own.name, &own.place),
            reason: own.doubt,
        });
        let wanted = rows.filter(|row| self.name.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(row.kind)));
        let (unused, possible) = wanted.partition(|row| row.reason.is_none());
        Ok(UnusedRows { unused, possible })
    }
}

impl Output for UnusedRows {
    const HOW_TO_NARROW: &'static str = "Pass `name` for one kind.";

    fn summary(&self) -> String {
        let found = format!("Found {}.", counted(self.unused.len(), "unused name"));
        match self.possible.len() {
            0 => found,
            count => format!("{found} Another {count} may be unused, but the source leaves that in doubt."),
        }
    }

    fn write(&self, text: &mut Text) {
        for UnusedRow { kind, placed, reason } in self.unused.iter().chain(&self.possible) {
            text.span(Style::Warning, if reason.is_some() { "possible " } else { "" })
                .span(Style::Plain, format!("{kind:8} {}  ", placed.name))
                .line(Style::Faint, format!("{}:{}", placed.path, placed.line));
            reason.iter().for_each(|reason| _ = text.line(Style::Faint, format!("  {reason}")));
        }
        if self.unused.iter().any(|row| row.kind == "route") {
            text.line(
                Style::Faint,
                "A route counts as unused when no CFML links to it. Visitors and scripts can still request it.",
            );
        }
        text.line(Style::Plain, self.summary());
    }
}
