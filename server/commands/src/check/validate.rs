use rules::{Checker, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    formats::{Format, Printer},
    row::{Coverage, Row},
    selection,
};
use crate::{Command, Context, Effect, Output, Result, Text, Verb, verb};

pub const COMMAND: Command = Command::new("validate", "Fail if the app's source has an error.", &[verb::<Validate>()]);

/// Report only the errors of `analyze`, and fail if there is one.
#[derive(Deserialize, JsonSchema)]
struct Validate {
    /// As for `analyze`.
    #[serde(default)]
    targets: Vec<String>,
    /// How to print the findings.
    format: Option<Format>,
}

#[derive(Serialize)]
struct Validation {
    findings: Vec<Row>,
    #[serde(flatten)]
    coverage: Coverage,
    #[serde(skip)]
    printer: Printer,
}

impl Verb for Validate {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["targets"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("target", "targets"), ("path", "targets"), ("paths", "targets")];
    type Output = Validation;

    fn run(self, context: &Context) -> Result<Validation> {
        let snapshot = context.snapshot()?;
        let checker = Checker::new(&snapshot)?;
        let files = checker.files(&selection::files(context, &snapshot, &checker, &self.targets)?);
        Ok(Validation {
            findings: Row::all(&files, |finding| finding.severity == Severity::Error),
            coverage: Coverage::of(&files),
            printer: Printer::new(self.format.unwrap_or_default(), context, snapshot.app()),
        })
    }
}

impl Output for Validation {
    const HOW_TO_NARROW: &'static str = "Pass `targets` with a file or a folder.";

    fn summary(&self) -> String {
        self.coverage.summary(&self.findings, "No errors", "wheels-lsp fix")
    }

    fn ok(&self) -> bool {
        self.findings.is_empty()
    }

    fn write(&self, text: &mut Text) {
        self.printer.write(self, &self.findings, text, |_| {});
    }
}
