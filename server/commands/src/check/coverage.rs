//! What a run of the rules covered, for the summary and for the JSON.

use rules::{Checked, Checker, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    baseline::StaleRow,
    crash::{PLEASE_REPORT, crash_message, crashed},
    row::Row,
    selection::{Selection, passed_over_note},
};
use crate::counted;

const KEPT_WHEN_ABRIDGED: usize = 5;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    files: usize,
    /// The files that are past one of the parser's limits.
    unchecked: Vec<String>,
    /// The files in which wheels-lsp hit a bug.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub crashed: Vec<String>,
    /// The named files that are not checked: those that are not the app's own CFML, and those that it excludes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passed_over: Vec<String>,
    baselined: usize,
    /// The baseline's entries that stand for nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stale: Vec<StaleRow>,
    #[serde(skip)]
    has_coarse_baseline: bool,
}

impl Coverage {
    pub fn of(files: &[Checked]) -> Self {
        let broken =
            files.iter().filter(|file| file.source.skipped().is_some() && project::is_source(&file.source.path));
        Self {
            files: files.len(),
            unchecked: broken.map(|file| file.source.path.to_string()).collect(),
            crashed: crashed(files),
            baselined: files.iter().map(|file| file.baselined.len()).sum(),
            ..Self::default()
        }
    }

    pub fn of_selection(checker: &Checker, selection: Selection, files: &[Checked]) -> Self {
        let stale = checker.baseline().map(|baseline| baseline.stale(files, selection.is_whole_app));
        Self {
            passed_over: selection.passed_over,
            stale: stale.into_iter().flatten().map(StaleRow::from).collect(),
            has_coarse_baseline: checker.baseline().is_some_and(|baseline| baseline.is_coarse()),
            ..Self::of(files)
        }
    }

    /// The summary has the numbers.
    pub fn abridge(&mut self) {
        self.stale.truncate(KEPT_WHEN_ABRIDGED);
        self.passed_over.truncate(KEPT_WHEN_ABRIDGED);
    }

    /// `nothing` is what to say when there are no rows, and `fix` the command that mends the fixable ones.
    pub fn summary(&self, rows: &[Row], nothing: &str, fix: &str) -> String {
        let found = counts(rows).unwrap_or_else(|| nothing.into());
        let mut summary = format!("{found} in {}.", counted(self.files, "file"));
        match rows.iter().filter(|row| row.fixable).count() {
            0 => {}
            fixable => summary += &format!(" `{fix}` mends {fixable}."),
        }
        match &self.unchecked[..] {
            [] => {}
            [only] => summary += &format!(" {only} is past a limit of the parser, and was not checked."),
            several => {
                let which = project::first_few(several, 1);
                summary += &format!(" {which} are past a limit of the parser, and were not checked.");
            }
        }
        if let Some(crash) = crash_message(&self.crashed) {
            summary += &format!(" {crash} {PLEASE_REPORT}");
        }
        summary
            + &passed_over_note(&self.passed_over).map(|note| format!(" {note}")).unwrap_or_default()
            + &self.about_baseline()
    }

    fn about_baseline(&self) -> String {
        let mut text = String::new();
        if self.baselined > 0 {
            text += &format!(" The baseline hides {}.", counted(self.baselined, "finding"));
        }
        if !self.stale.is_empty() {
            let stale = counted(self.stale.len(), "accepted finding");
            text += &format!(" `fix --baseline --prune` drops {stale} that the code no longer has.");
        } else if self.has_coarse_baseline {
            text += " `fix --baseline --prune` updates the baseline's format, so that an old entry cannot hide a new finding.";
        }
        text
    }
}

/// `2 errors, 1 hint`, or `None` when there is nothing.
fn counts(rows: &[Row]) -> Option<String> {
    let count = |severity: Severity| {
        let count = rows.iter().filter(|row| row.severity == severity).count();
        (count > 0).then(|| counted(count, severity.name()))
    };
    let parts: Vec<_> = [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(count).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
