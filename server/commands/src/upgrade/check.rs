use rules::{Checker, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use super::record::Aftermath;
use crate::{
    Context, Effect, Output, Result, Style, Surface, Text, Verb,
    check::{Coverage, Format, Printer, Row},
    journey::{self, Journey},
};

/// List what in the app would break on a newer Wheels. It fails if anything would, and changes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Check {
    /// The version of Wheels to go to. By default 4.
    to: Option<String>,
    /// The version that the code was written for, if another is installed.
    from: Option<String>,
    /// How to print the findings.
    format: Option<Format>,
    /// Fail on hints too.
    #[serde(default)]
    strict: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Breaks {
    current_version: String,
    target_version: String,
    findings: Vec<Row>,
    #[serde(flatten)]
    coverage: Coverage,
    /// What changes for every app.
    notes: Vec<String>,
    unknown_steps: Vec<String>,
    #[serde(flatten)]
    aftermath: Option<Aftermath>,
    #[serde(skip)]
    journey: Journey,
    #[serde(skip)]
    strict: bool,
    #[serde(skip)]
    is_for_agent: bool,
    #[serde(skip)]
    printer: Printer,
}

impl Verb for Check {
    const NAME: &'static str = "check";
    const EFFECT: Effect = Effect::Reads;
    const SHELL_FIELDS: &'static [&'static str] = &["format", "strict"];
    const EXAMPLE: &'static [&'static str] = &["--to=4"];
    type Output = Breaks;

    fn run(self, context: &Context) -> Result<Breaks> {
        let app = context.app()?;
        let journey = Journey::new(app, self.from.as_deref(), self.to.as_deref())?;
        let is_installed = app.wheels_version() == Some(journey.from);
        let snapshot = if is_installed { context.snapshot()? } else { Snapshot::of(journey.start(app)) };
        let checker = Checker::for_upgrade(&snapshot, journey.to)?;
        let files = checker.files(&if journey.has_steps() { checker.paths() } else { Vec::new() });
        let is_swapped = self.from.is_some() || journey.from.major != app.wheels_major();
        Ok(Breaks {
            current_version: if is_swapped { journey.from.short() } else { crate::reports::version(app) },
            target_version: self.to.unwrap_or_else(|| journey.to.major.to_string()),
            findings: Row::all(&files, |_| true),
            coverage: Coverage::of(&files),
            notes: journey.general_changes(),
            unknown_steps: journey.unknown_steps(),
            aftermath: Aftermath::recorded(&context.snapshot()?),
            journey,
            strict: self.strict,
            is_for_agent: context.caller().surface == Surface::Mcp,
            printer: Printer::new(self.format.unwrap_or_default(), context, app),
        })
    }
}

impl Output for Breaks {
    fn summary(&self) -> String {
        let (current, target) = (&self.current_version, &self.target_version);
        if !self.journey.has_steps() {
            let state =
                format!("The app is on Wheels {current}, so there is nothing to change for {}.", self.journey.to);
            return match &self.aftermath {
                Some(aftermath) => format!("{state} {}", aftermath.summary()),
                None => format!("{state} If its code is written for an older version, name that in `from`."),
            };
        }
        let fix = if self.is_for_agent { "upgrade(subcommand: \"apply\")" } else { "wheels-lsp upgrade apply" };
        let fix =
            if self.journey.to.major == journey::NEWEST_MAJOR { fix.into() } else { format!("fix --to={target}") };
        let found = self.coverage.summary(&self.findings, "nothing found", &fix);
        [format!("From Wheels {current} to {}: {found}", self.journey.to)]
            .into_iter()
            .chain(self.unknown_steps.iter().cloned())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn ok(&self) -> bool {
        self.unknown_steps.is_empty() && self.findings.iter().all(|row| row.severity == Severity::Hint && !self.strict)
    }

    fn write(&self, text: &mut Text) {
        self.printer.write(self, &self.findings, text, |text| {
            for note in &self.notes {
                text.line(Style::Plain, note);
            }
            self.aftermath.iter().for_each(|aftermath| aftermath.write(text));
        });
    }

    fn abridge(&mut self) {
        self.findings.sort_by_key(|row| std::cmp::Reverse(row.severity));
        self.aftermath.iter_mut().for_each(Aftermath::abridge);
    }
}
