use rules::{Checker, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    formats::{Format, Printer},
    metrics::Metrics,
    row::{Coverage, Row},
    selection,
};
use crate::{Command, Context, Effect, Output, Result, Text, Verb, verb};

pub const COMMAND: Command = Command::new("analyze", "Find mistakes in the app's source.", &[verb::<Analyze>()]);

/// Find mistakes in the app's source, with size and complexity figures. Run it after each edit: nothing is started.
#[derive(Deserialize, JsonSchema)]
struct Analyze {
    /// Paths, or models, controllers, views, migrations, routes, config, tests.
    #[serde(default)]
    targets: Vec<String>,
    /// Only these rules.
    #[serde(default)]
    rules: Vec<String>,
    /// How to print the findings.
    format: Option<Format>,
    /// Fail on any error or warning.
    #[serde(default)]
    strict: bool,
    /// False shows what the baseline hides.
    baseline: Option<bool>,
}

#[derive(Serialize)]
struct Analysis {
    findings: Vec<Row>,
    #[serde(flatten)]
    coverage: Coverage,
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
    const EXAMPLE: &'static [&'static str] = &["models", "app/views/posts"];
    type Output = Analysis;

    fn run(self, context: &Context) -> Result<Analysis> {
        let snapshot = context.snapshot()?;
        let checker = match self.baseline {
            Some(false) => Checker::without_baseline(&snapshot)?,
            _ => Checker::new(&snapshot)?,
        };
        let is_wanted = selection::rule_filter(&self.rules)?;
        let files = checker.files(&selection::files(context, &snapshot, &checker, &self.targets)?);
        Ok(Analysis {
            findings: Row::all(&files, |finding| is_wanted(finding.rule)),
            coverage: Coverage::of(&files),
            metrics: Metrics::of(&snapshot, &files),
            strict: self.strict,
            printer: Printer::new(self.format.unwrap_or_default(), context, snapshot.app()),
        })
    }
}

impl Output for Analysis {
    const HOW_TO_NARROW: &'static str = "The gravest findings come first. Pass `targets` or `rules` for the rest.";

    fn summary(&self) -> String {
        self.coverage.summary(&self.findings, "No findings", "wheels-lsp fix")
    }

    fn ok(&self) -> bool {
        self.coverage.crashed.is_empty()
            && (!self.strict || self.findings.iter().all(|row| row.severity == Severity::Hint))
    }

    fn write(&self, text: &mut Text) {
        self.printer.write(self, &self.findings, text, |text| self.metrics.write(text));
    }

    fn abridge(&mut self) {
        self.metrics.abridge();
        self.findings.sort_by_key(|row| std::cmp::Reverse(row.severity));
    }
}

#[cfg(test)]
mod tests {
    use project::App;
    use rules::Checked;

    use super::*;
    use crate::{Caller, Surface, Workspace};

    #[test]
    fn a_crash_fails_the_run_and_names_the_file_whatever_rules_were_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("config")).unwrap();
        std::fs::write(folder.path().join("config/routes.cfm"), "").unwrap();
        let (workspace, caller) = (Workspace::default(), Caller::new(Surface::Mcp, folder.path().into()));
        let files = [Checked::crash("app/views/a.cfm")];
        let analysis = Analysis {
            findings: Row::all(&files, |_| false),
            coverage: Coverage::of(&files),
            metrics: Metrics::default(),
            strict: false,
            printer: Printer::new(Format::Text, &workspace.context(&caller, None), &App::at(folder.path()).unwrap()),
        };
        let (summary, json) = (analysis.summary(), serde_json::json!(analysis));
        assert!(!analysis.ok());
        assert!(summary.contains("could not check app/views/a.cfm. Please report it"), "{summary}");
        assert_eq!(json["findings"][0]["rule"], "internal-error");
        assert_eq!(json["crashed"][0], "app/views/a.cfm");
    }
}
