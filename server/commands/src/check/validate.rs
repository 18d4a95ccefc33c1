use rules::{Checker, Limits, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    coverage::Coverage,
    formats::{Format, Printer},
    listing::Listing,
    row::Row,
    selection,
};
use crate::{Command, Context, Effect, Output, Result, Text, Verb, verb};

pub const COMMAND: Command = Command::new("validate", "Fail if the app's source has an error.", &[verb::<Validate>()]);

/// Report only the errors that `analyze` finds, and fail if there is one.
#[derive(Deserialize, JsonSchema)]
struct Validate {
    /// What to check, as for `analyze`.
    ///
    /// By default, the whole app.
    #[serde(default)]
    targets: Vec<String>,
    /// How to print the findings.
    format: Option<Format>,
}

#[derive(Serialize, JsonSchema)]
struct Validation {
    #[serde(flatten)]
    listing: Listing,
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
        let selection = selection::files(context, &snapshot, &checker, &self.targets)?;
        let files = checker.files(&selection.paths);
        let rows = Row::all(&files, |finding| finding.severity == Severity::Error);
        let mut limits = Limits::of_check(&snapshot, &selection.paths);
        limits.add_missing_wheels();
        let coverage = Coverage::of_selection(&checker, selection, &files);
        Ok(Validation {
            listing: Listing::new(context, rows, limits.finish().into(), coverage, "No errors"),
            printer: Printer::new(self.format.unwrap_or_default(), context, snapshot.app()),
        })
    }
}

impl Output for Validation {
    const HOW_TO_NARROW: &'static str =
        "`omitted` counts the errors that were left out. To see them, pass a file or a folder in `targets`.";

    fn summary(&self) -> String {
        self.listing.summary.clone()
    }

    fn ok(&self) -> bool {
        self.listing.gravest.is_none()
    }

    fn write(&self, text: &mut Text) {
        self.listing.write(&self.printer, self, text, |_| {});
    }

    fn abridge(&mut self) {
        self.listing.abridge(&());
    }
}
