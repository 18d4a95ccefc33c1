//! `setup`: adds the MCP server to the project files that agents and editors read.

mod arguments;
mod client;
mod connections;
mod entry;
mod json;
mod mask;
mod merge;
mod outcome;
mod place;
mod probe;
mod program;
mod secret;
mod toml;
mod user_copy;

use std::{fs, path::Path};

use project::plan::{Action, Plan};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Changes, Command, Context, Effect, Error, Result, Surface, Verb, verb};
use client::Client;
pub use connections::{Connection, connections};
use merge::Merge;
use outcome::{Goal, Outcome};
use program::Program;
pub use user_copy::refresh_user_copy;

pub const COMMAND: Command =
    Command::new("setup", "Connect coding agents to this app's MCP server.", &[verb::<Setup>()]);

/// Connect coding agents to this app's MCP server. It adds one entry to each agent's settings file in the app, and
/// leaves the rest of the file as it is. Then it starts the server, to see that it answers.
#[derive(Deserialize, JsonSchema)]
struct Setup {
    /// The agents to connect. By default: Claude Code, OpenCode, and any other whose files are in the app.
    #[serde(default)]
    clients: Vec<Client>,
    /// Write nothing, and fail unless the files are up to date and the server starts.
    #[serde(default)]
    check: bool,
    /// Disconnect the agents, by removing the entry.
    #[serde(default)]
    remove: bool,
}

impl Verb for Setup {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::DeletesFiles;
    // An agent must not be able to change what agents may start.
    const SURFACES: &'static [Surface] = Surface::FOR_PEOPLE;
    const POSITIONALS: &'static [&'static str] = &["clients"];
    const EXAMPLE: &'static [&'static str] = &["claude", "cursor"];
    type Output = Outcome;

    fn run(self, context: &Context) -> Result<Outcome> {
        let goal = match (self.check, self.remove) {
            (true, true) => return Err(Error::bad_input("`check` and `remove` cannot be used together.", "Give one.")),
            (true, false) => Goal::Check,
            (false, true) => Goal::Remove,
            (false, false) => Goal::Connect,
        };
        let root = context.app()?.root();
        let (clients, program) = (Client::chosen(&self.clients, root), Program::for_app(root)?);

        let mut merge = Merge::default();
        let mut planned = Plan::new(root);
        let mut make_plan = |plan: &mut Plan| -> Result<()> {
            merge = Merge::plan(plan, &clients, &program, goal)?;
            if !merge.rivals.is_empty() && goal != Goal::Check {
                let what = format!("This replaces another `wheels` server in {}.", merge.rivals.join(", "));
                let question = Error::needs_consent(what).with(mask::in_diffs(Changes::preview(plan), plan));
                context.require_consent_to_files(question, plan)?;
            }
            planned = plan.clone();
            Ok(())
        };
        let writes = goal != Goal::Check && !context.is_dry_run();
        let changes = if writes {
            context.change_app(|plan| {
                make_plan(plan)?;
                if goal == Goal::Connect { program.install() } else { Ok(()) }
            })?
        } else {
            let mut plan = Plan::new(root);
            make_plan(&mut plan)?;
            Changes::preview(&plan)
        };
        if writes {
            remove_emptied_folders(&planned);
        }

        let starts = merge.names_program && (goal == Goal::Check || writes);
        let tools = if starts { probe::tools(&program, root) } else { Ok(Vec::new()) };
        let mut touched = planned.changes().iter().filter(|change| !matches!(change.action, Action::Skip(_)));
        Ok(Outcome {
            has_changes: touched.next().is_some(),
            changes: mask::in_diffs(changes, &planned),
            tools: tools.clone().unwrap_or_default(),
            start_failure: tools.err(),
            problems: merge.problems,
            command: program.name,
            names_user_copy: program.is_user_copy && merge.names_program,
            clients,
            goal,
            writes,
        })
    }
}

/// An empty `.cursor` would pass for a sign of that client.
fn remove_emptied_folders(plan: &Plan) {
    let deleted = plan.changes().iter().filter(|change| matches!(change.action, Action::Delete(_)));
    for folder in deleted.filter_map(|change| Path::new(&change.path).parent()).filter(|folder| *folder != "") {
        // It fails, rightly, where the folder holds anything else.
        _ = fs::remove_dir(plan.root().join(folder));
    }
}
