//! `fix --baseline`, and what the other commands say of the baseline's stale entries.

use std::sync::Arc;

use project::plan::Plan;
use registry::secrets::Secrets;
use rules::{Baseline, Checker, Stale};
use schemars::JsonSchema;
use serde::Serialize;
use wheels::Snapshot;

use super::{crash::refuse_crashes, row::Row};
use crate::{Error, Result, Style, Text, counted};

/// Of each list, in the text.
const SHOWN: usize = 50;

/// A finding that was accepted and is gone, so it has no line.
#[derive(Serialize, JsonSchema)]
pub struct StaleRow {
    rule: String,
    path: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    function: String,
    message: String,
}

impl From<Stale> for StaleRow {
    fn from(Stale { path, entry }: Stale) -> Self {
        let text = Secrets::of(&path, &entry.text).masked(0..entry.text.len());
        let function = entry.identity.map(|identity| identity.function).unwrap_or_default();
        let place = if function.is_empty() { String::new() } else { format!(" in `{function}`") };
        Self { rule: entry.rule, path, function, message: format!("`{text}`{place} is no longer reported.") }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BaselineChange {
    accepted: Vec<Row>,
    dropped: Vec<StaleRow>,
}

impl BaselineChange {
    /// Plans the baseline without its stale entries, and with the new findings unless it only prunes.
    pub fn plan(plan: &mut Plan, snapshot: &Snapshot, only_prunes: bool) -> Result<Self> {
        if only_prunes && snapshot.find(Baseline::FILE).is_none() {
            let message = format!("There is no {} to prune.", Baseline::FILE);
            return Err(Error::bad_input(message, "`fix --baseline` writes one."));
        }
        let baseline = match Baseline::of(snapshot) {
            Err(invalid) if only_prunes => return Err(invalid.into()),
            // One that a merge has broken is written anew.
            read => read.unwrap_or_else(|_| Arc::default()),
        };
        let checker = Checker::without_baseline(snapshot)?;
        let mut files = refuse_crashes(checker.files(&checker.paths()))?;
        files.iter_mut().for_each(|file| baseline.hide(file));
        plan.create(Baseline::FILE, Baseline::text(&files, !only_prunes), true)?;

        let new = Row::all(&files, |_| true);
        let dropped: Vec<_> = baseline.stale(&files, true).into_iter().map(StaleRow::from).collect();
        let kept: usize = files.iter().map(|file| file.baselined.len()).sum();
        let (accepted, left) = if only_prunes { (Vec::new(), new.len()) } else { (new, 0) };
        let total = counted(kept + accepted.len(), "finding");
        plan.note(format!("The baseline accepts {total}: {} new, and {} dropped.", accepted.len(), dropped.len()));
        if left > 0 {
            plan.note(format!("`analyze` still reports {}.", counted(left, "finding")));
        }
        Ok(Self { accepted, dropped })
    }

    pub fn write(&self, text: &mut Text) {
        let mut accepted: Vec<_> = self.accepted.iter().collect();
        accepted.sort_by_key(|row| (!row.is_about_security(), std::cmp::Reverse(row.severity)));
        let line =
            |row: &Row| format!("{}:{}  {}[{}]: {}", row.path, row.line, row.severity.name(), row.rule, row.message);
        write_list("Newly accepted:", accepted.into_iter().map(line), text);
        write_list(
            "Dropped:",
            self.dropped.iter().map(|row| format!("{}  {}: {}", row.path, row.rule, row.message)),
            text,
        );
    }
}

fn write_list(heading: &str, lines: impl ExactSizeIterator<Item = String>, text: &mut Text) {
    let count = lines.len();
    if count > 0 {
        text.line(Style::Strong, heading);
    }
    lines.take(SHOWN).for_each(|line| _ = text.line(Style::Plain, format!("  {line}")));
    if count > SHOWN {
        text.line(Style::Faint, format!("  And {} more, which --json lists.", count - SHOWN));
    }
}
