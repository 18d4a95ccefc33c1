use rules::{Checker, Limits, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    coverage::Coverage,
    formats::{Format, Printer},
    listing::Listing,
    metrics::Metrics,
    row::Row,
    selection,
};
use crate::{Command, Context, Effect, Error, Output, Result, Surface, Text, Verb, ci::ReportFile, verb};

pub const COMMAND: Command = Command::new("analyze", "Find mistakes in the app's source.", &[verb::<Analyze>()]);

/// Find mistakes in the app's source, and say what could not be checked. Run it after each edit: it starts nothing.
#[derive(Deserialize, JsonSchema)]
struct Analyze {
    /// Files or folders, or one of: models, controllers, views, migrations, routes, config, tests.
    ///
    /// By default, the whole app is checked.
    #[serde(default)]
    targets: Vec<String>,
    /// Check only these rules.
    ///
    /// Separate their names with commas.
    #[serde(default)]
    rules: Vec<String>,
    /// How to print the findings.
    format: Option<Format>,
    /// Write the findings to this file in the chosen format, and print them as text.
    output: Option<String>,
    /// Print each finding as a GitHub Actions annotation. This works together with --output.
    #[serde(default)]
    ci: bool,
    /// Fail if there is an error or a warning.
    #[serde(default)]
    strict: bool,
    /// Hide the findings accepted in the baseline file (the default).
    ///
    /// Pass --no-baseline to see them too.
    baseline: Option<bool>,
    /// Also list complex functions and long files.
    ///
    /// A shell does so unless you pass --no-metrics.
    metrics: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Analysis {
    #[serde(flatten)]
    listing: Listing,
    metrics: Metrics,
    #[serde(skip)]
    strict: bool,
    #[serde(skip)]
    printer: Printer,
}

impl Verb for Analyze {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["targets"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("target", "targets"), ("path", "targets"), ("paths", "targets"), ("rule", "rules")];
    const SHELL_FIELDS: &'static [&'static str] = &["output", "ci"];
    const EXAMPLE: &'static [&'static str] = &["models", "app/views/posts"];
    type Output = Analysis;

    fn run(self, context: &Context) -> Result<Analysis> {
        let report_file = self.output.as_ref().map(|name| ReportFile::new(context, name)).transpose()?;
        let printed_format = self.printed_format()?;
        let snapshot = context.snapshot()?;
        let checker = match self.baseline {
            Some(false) => Checker::without_baseline(&snapshot)?,
            _ => Checker::new(&snapshot)?,
        };
        let is_wanted = selection::rule_filter(&self.rules)?;
        let selection = selection::files(context, &snapshot, &checker, &self.targets)?;
        let files = checker.files(&selection.paths);
        let rows = Row::all(&files, |finding| is_wanted(finding.rule));
        let mut limits = Limits::of_check(&snapshot, &selection.paths).finish();
        limits.retain(|limit| limit.rules.iter().any(|rule| is_wanted(rule)));
        let coverage = Coverage::of_selection(&checker, selection, &files);
        let mut listing = Listing::new(context, rows, limits.into(), coverage, "No findings");
        // Whoever names the rules, or one file, has asked for all of it.
        listing.folds &= self.rules.is_empty() && files.len() > 1;
        let mut metrics = Metrics::of(&snapshot, &files);
        if !self.metrics.unwrap_or(context.caller().surface != Surface::Mcp) {
            metrics.abridge();
        }
        let printer = |format: Format| Printer::new(format, context, snapshot.app());
        let mut analysis = Analysis { listing, metrics, strict: self.strict, printer: printer(printed_format) };
        if let Some(file) = report_file {
            file.write(&analysis.in_full(&printer(self.format.unwrap_or_default())))?;
        }
        Ok(analysis)
    }
}

impl Analyze {
    fn printed_format(&self) -> Result<Format> {
        let asked = self.format.filter(|_| self.output.is_none()).unwrap_or_default();
        match (self.ci, asked) {
            (false, _) => Ok(asked),
            (true, Format::Text | Format::Github) => Ok(Format::Github),
            (true, _) => Err(Error::bad_input(
                "With `ci`, annotations would be mixed into the report that `format` prints.",
                "Send the report to a file with `--output`.",
            )),
        }
    }
}

impl Analysis {
    /// With every finding, also where the text at a terminal shows only some.
    fn in_full(&mut self, printer: &Printer) -> String {
        let (folds, mut text) = (std::mem::take(&mut self.listing.folds), Text::default());
        self.listing.write(printer, self, &mut text, |text| self.metrics.write(text));
        self.listing.folds = folds;
        text.plain()
    }
}

impl Output for Analysis {
    const HOW_TO_NARROW: &'static str =
        "`omitted` counts the findings that were left out. To see them, pass `rules` or `targets`.";

    fn summary(&self) -> String {
        self.listing.summary.clone()
    }

    fn ok(&self) -> bool {
        self.listing.coverage.crashed.is_empty() && !(self.strict && self.listing.gravest > Some(Severity::Hint))
    }

    fn write(&self, text: &mut Text) {
        self.listing.write(&self.printer, self, text, |text| self.metrics.write(text));
    }

    fn abridge(&mut self) {
        self.metrics.keep_greatest();
        self.listing.abridge(&self.metrics);
    }
}

#[cfg(test)]
mod tests {
    use project::App;
    use rules::Checked;

    use super::*;
    use crate::{Caller, Workspace};

    #[test]
    fn a_crash_fails_the_run_and_names_the_file_whatever_rules_were_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("config")).unwrap();
        std::fs::write(folder.path().join("config/routes.cfm"), "").unwrap();
        let (workspace, caller) = (Workspace::default(), Caller::new(Surface::Mcp, folder.path().into()));
        let files = [Checked::crash("app/views/a.cfm")];
        let (context, rows) = (workspace.context(&caller, None), Row::all(&files, |_| false));
        let analysis = Analysis {
            listing: Listing::new(&context, rows, Vec::new().into(), Coverage::of(&files), "No findings"),
            metrics: Metrics::default(),
            strict: false,
            printer: Printer::new(Format::Text, &context, &App::at(folder.path()).unwrap()),
        };
        let (summary, json) = (analysis.summary(), serde_json::json!(analysis));
        assert!(!analysis.ok());
        assert!(summary.contains("could not check app/views/a.cfm. Please report it"), "{summary}");
        assert_eq!(json["findings"][0]["rule"], "internal-error");
        assert_eq!(json["crashed"][0], "app/views/a.cfm");
    }
}
