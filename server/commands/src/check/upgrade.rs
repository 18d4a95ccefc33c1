use project::WheelsVersion;
use rules::{Checker, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use super::{
    coverage::Coverage,
    formats::{Format, Printer},
    row::Row,
};
use crate::{Command, Context, Effect, Error, Output, Result, Text, Verb, verb};

pub const COMMAND: Command = Command::new("upgrade", "List what breaks on a newer Wheels.", &[verb::<Upgrade>()]);

/// The newest major version whose changes the rules know.
const NEWEST: u32 = 4;

/// List what in the app breaks on a newer Wheels, and fail if anything does. It changes nothing.
#[derive(Deserialize, JsonSchema)]
struct Upgrade {
    /// Only `check`.
    subcommand: Option<String>,
    /// The version to go to; by default 4.
    to: Option<String>,
    /// How to print the findings.
    format: Option<Format>,
    /// Fail on hints too.
    #[serde(default)]
    strict: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Breaks {
    current_version: String,
    target_version: String,
    findings: Vec<Row>,
    #[serde(flatten)]
    coverage: Coverage,
    #[serde(skip)]
    majors: (u32, u32),
    #[serde(skip)]
    strict: bool,
    #[serde(skip)]
    is_for_agent: bool,
    #[serde(skip)]
    printer: Printer,
}

impl Verb for Upgrade {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["subcommand"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("action", "subcommand")];
    const EXAMPLE: &'static [&'static str] = &["check", "--to=4"];
    type Output = Breaks;

    fn run(self, context: &Context) -> Result<Breaks> {
        match self.subcommand.as_deref().map(str::to_lowercase).as_deref() {
            None | Some("check") => {}
            Some("apply") => {
                let hint = "Replace vendor/wheels yourself. `wheels-lsp fix --to=4` makes the mechanical changes to your code.";
                return Err(Error::bad_input(
                    "`upgrade apply` is refused: wheels-lsp does not replace the framework.",
                    hint,
                ));
            }
            Some(other) => return Err(Error::unknown("upgrade subcommand", other, ["check"])),
        }
        let snapshot = context.snapshot()?;
        let (app, target) = (snapshot.app(), target_major(&snapshot, self.to.as_deref())?);
        let checker = Checker::for_upgrade(&snapshot, target)?;
        let files = checker.files(&if target > app.wheels_major() { checker.paths() } else { Vec::new() });
        Ok(Breaks {
            current_version: crate::reports::version(app),
            target_version: self.to.unwrap_or_else(|| target.to_string()),
            findings: Row::all(&files, |_| true),
            coverage: Coverage::of(&files),
            majors: (app.wheels_major(), target),
            strict: self.strict,
            is_for_agent: context.caller().surface == crate::Surface::Mcp,
            printer: Printer::new(self.format.unwrap_or_default(), context, app),
        })
    }
}

pub fn target_major(snapshot: &Snapshot, to: Option<&str>) -> Result<u32> {
    let Some(to) = to else { return Ok(NEWEST) };
    let current = snapshot.app().wheels_major();
    match WheelsVersion::parse(to).map(|version| version.major) {
        Some(major) if major < current => Err(Error::bad_input(
            format!("The app is on Wheels {current}, which is past {to}."),
            "Name a newer version.",
        )),
        Some(major) if major <= NEWEST => Ok(major),
        _ => Err(Error::bad_input(
            format!("No changes are known for Wheels `{to}`."),
            format!("Name a version from 2 to {NEWEST}."),
        )),
    }
}

impl Output for Breaks {
    fn summary(&self) -> String {
        let (current, target) = self.majors;
        if target <= current {
            return format!("The app is already on Wheels {current}, so there is nothing to check.");
        }
        let fix = match self.is_for_agent {
            true => format!("fix(to: \"{target}\")"),
            false => format!("wheels-lsp fix --to={target}"),
        };
        let found = self.coverage.summary(&self.findings, "nothing found", &fix);
        format!("From Wheels {} to {target}: {found}", self.current_version)
    }

    fn ok(&self) -> bool {
        self.findings.iter().all(|row| row.severity == Severity::Hint && !self.strict)
    }

    fn write(&self, text: &mut Text) {
        self.printer.write(self, &self.findings, text, |_| {});
    }

    fn abridge(&mut self) {
        self.findings.sort_by_key(|row| std::cmp::Reverse(row.severity));
    }
}
