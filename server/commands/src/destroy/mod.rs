//! `destroy`: takes back what a generator wrote.

mod drop_table;
mod kept;
mod lines;
mod referrers;
mod removal;
mod routes;
mod shared_code;
mod target;
mod uses;

use std::{fs, path::Path};

use codegen::conventions::Conventions;
use project::plan::{Action, Plan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{referrers::Referrer, removal::Removal, target::Target};
use crate::{Changes, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command = Command {
    aliases: &["d"],
    selector: "type",
    ..Command::new("destroy", "Delete what a generator wrote.", &[verb::<Destroy>()])
};

/// Move what a generator wrote to the trash. Without consent, it only shows what would go and what still refers to it.
#[derive(Deserialize, JsonSchema)]
pub struct Destroy {
    /// One of: resource (the default: a model with its pages, API, admin, specs, routes and table), api-resource,
    /// admin, model, controller, view, route, test, helper.
    r#type: Option<String>,
    /// The name that `generate` was given.
    name: Option<String>,
    /// For a view: its action.
    action: Option<String>,
}

impl Verb for Destroy {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::DeletesFiles;
    const POSITIONALS: &'static [&'static str] = &["type", "name", "action"];
    const EXAMPLE: &'static [&'static str] = &["resource", "Post"];
    type Output = Destroyed;

    fn run(self, context: &Context) -> Result<Destroyed> {
        let target = Target::from_words(self.r#type, self.name, self.action)?;
        let app = context.app()?;
        let (mut referrers, mut folders) = (Vec::new(), Vec::new());
        let changes = context.change_app(|plan| {
            let conventions = Conventions::of(app);
            let mut removal = Removal::new(plan, &conventions);
            removal.remove(&target)?;
            referrers = removal.referrers();
            folders = removal.own_folders();
            if plan.changes().iter().all(|change| matches!(change.action, Action::Skip(_))) {
                return Ok(());
            }
            context.require_consent_to_files(refusal(plan, &referrers), plan)
        })?;
        if !context.is_dry_run() {
            // This fails, as it should, for a folder that still holds something.
            folders.iter().for_each(|folder| _ = fs::remove_dir(app.root().join(Path::new(folder))));
        }
        Ok(Destroyed { changes, references: referrers })
    }
}

fn refusal(plan: &Plan, referrers: &[Referrer]) -> Error {
    let count = |is_counted: fn(&Action) -> bool| plan.changes().iter().filter(|one| is_counted(&one.action)).count();
    let (deleted, edited) =
        (count(|one| matches!(one, Action::Delete(_))), count(|one| matches!(one, Action::Edit { .. })));
    let drops = if count(|one| matches!(one, Action::Create(_))) > 0 {
        ", and write a migration that drops the table"
    } else {
        ""
    };
    let mut details = Destroyed { changes: Changes::preview(plan), references: referrers.to_vec() };
    details.abridge();
    let counts = [("delete", deleted), ("edit", edited)].into_iter().filter(|(_, count)| *count > 0);
    let counts: Vec<_> = counts.map(|(verb, count)| format!("{verb} {}", counted(count, "file"))).collect();
    let mut error = Error::needs_consent(format!("This would {}{drops}.", counts.join(" and ")));
    error.hint = "To go ahead, repeat the command with --force (as a tool call: force=true).".into();
    error.with(details)
}

#[derive(Serialize, JsonSchema)]
pub struct Destroyed {
    #[serde(flatten)]
    changes: Changes,
    /// What stays, and refers to something that goes.
    references: Vec<Referrer>,
}

impl Output for Destroyed {
    fn summary(&self) -> String {
        self.changes.summary()
    }

    fn write(&self, text: &mut Text) {
        self.changes.write(text);
        if !self.references.is_empty() {
            text.line(Style::Warning, "These still refer to it:");
        }
        for Referrer { path, line, code, .. } in &self.references {
            text.span(Style::Plain, format!("  {path}:{line}  ")).line(Style::Faint, code);
        }
    }

    fn abridge(&mut self) {
        self.changes.abridge();
    }
}
