use jiff::Timestamp;
use project::plan::{Discarded, PlanError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Contents;
use crate::{Code, Context, Effect, Error, Output, Result, Style, Surface, Text, Verb};

const SECONDS_A_DAY: i64 = 24 * 60 * 60;

/// Delete the files in this app's trash for good. Needs consent.
#[derive(Deserialize, JsonSchema)]
pub struct Empty {
    /// Empty the trash of every app, also of apps that were moved or deleted.
    #[serde(default)]
    all: bool,
    /// Delete only what has been in the trash for more than this many days.
    older_than: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Emptied {
    applied: bool,
    #[serde(flatten)]
    contents: Contents,
}

impl Verb for Empty {
    const NAME: &'static str = "empty";
    const EFFECT: Effect = Effect::DeletesFiles;
    // The trash is what undoes an agent's mistakes, so an agent must not empty it.
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    const EXAMPLE: &'static [&'static str] = &["--older-than=30"];
    type Output = Emptied;

    fn run(self, context: &Context) -> Result<Emptied> {
        let latest = self.older_than.map(|days| Timestamp::now().as_second() - i64::from(days) * SECONDS_A_DAY);
        let is_due = |discarded: &Discarded| {
            latest.is_none_or(|latest| discarded.time.is_some_and(|time| time.as_second() <= latest))
        };
        let contents = Contents::read_where(context, self.all, is_due)?;
        if contents.is_empty() {
            return Ok(Emptied { applied: !context.is_dry_run(), contents });
        }
        let question = Error::needs_consent(format!("This deletes {} from the trash, for good.", contents.amount()));
        context.require_consent(question.with(Emptied { applied: false, contents: contents.clone() }), &contents)?;
        if !context.is_dry_run() {
            // Only what was listed goes, so a file that arrives meanwhile stays.
            contents.entries.iter().try_for_each(|entry| entry.discarded.delete()).map_err(explain)?;
        }
        Ok(Emptied { applied: !context.is_dry_run(), contents })
    }
}

fn explain(error: PlanError) -> Error {
    match error {
        PlanError::Io { .. } => {
            let hint = "Check the permissions there. `wheels-lsp trash` lists what is left.";
            Error::new(Code::Failed, format!("The trash could not be emptied: {error}."), hint)
        }
        other => other.into(),
    }
}

impl Output for Emptied {
    fn summary(&self) -> String {
        match self.applied {
            _ if self.contents.is_empty() => "There is nothing to delete from the trash.".into(),
            true => format!("Deleted {} from the trash.", self.contents.amount()),
            false => format!("Dry run: would delete {} from the trash.", self.contents.amount()),
        }
    }

    fn write(&self, text: &mut Text) {
        if !self.applied {
            self.contents.write_entries(text);
        }
        text.line(Style::Strong, self.summary());
    }
}
