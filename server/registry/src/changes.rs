//! Previews or applies a verb's plan, and reports it.

use std::path::{Path, PathBuf};

use project::plan::{Action, Change, Plan};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Context, Error, Output, Result, Style, Text, counted, secrets};

/// The output of every verb that changes files.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Changes {
    applied: bool,
    /// The folder that the paths are relative to.
    root: PathBuf,
    changes: Vec<FileChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trash: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct FileChange {
    action: &'static str,
    path: String,
    diff: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// Where a moved file was.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
}

impl Context<'_> {
    /// Makes a plan for the app under its lock, then previews or applies it.
    pub fn change_app(&self, make: impl FnOnce(&mut Plan) -> Result<()>) -> Result<Changes> {
        self.change_files(self.app()?.root(), make)
    }

    /// The same for any `root`, which need not exist yet.
    pub fn change_files(&self, root: &Path, make: impl FnOnce(&mut Plan) -> Result<()>) -> Result<Changes> {
        let lock = if self.dry_run { None } else { Some(self.lock_files(root)?) };
        let mut plan = Plan::new(root);
        make(&mut plan)?;
        let trash = match &lock {
            Some(lock) => self.refuse_unsaved(&plan).and_then(|()| Ok(plan.apply(lock)?))?,
            None => None,
        };
        Ok(Changes { applied: lock.is_some(), trash, ..Changes::preview(&plan) })
    }

    fn refuse_unsaved(&self, plan: &Plan) -> Result<()> {
        let unsaved: Vec<_> = self.caller.unsaved.iter().filter_map(|path| self.app.get()?.relative(path)).collect();
        let mut touched = plan.changes().iter().filter_map(|change| match &change.action {
            Action::Skip(_) => None,
            Action::MoveFrom(from) => Some(from),
            _ => Some(&change.path),
        });
        match touched.find(|path| unsaved.contains(path)) {
            Some(path) => {
                let message = format!("{path} has unsaved edits.");
                Err(Error::new(Code::UnsavedChanges, message, "Save or revert it, and try again."))
            }
            None => Ok(()),
        }
    }
}

impl Changes {
    /// What `plan` would do, such as for the details of a refusal.
    pub fn preview(plan: &Plan) -> Self {
        let changes = plan.changes().iter().map(FileChange::from).collect();
        Self { applied: false, root: plan.root().into(), changes, trash: None, notes: plan.notes().to_vec() }
    }

    /// For files whose secrets are told in another way. `plan` is the one that these are the changes of.
    pub fn with_diffs(mut self, plan: &Plan, diff: impl Fn(&Change) -> String) -> Self {
        self.changes.iter_mut().zip(plan.changes()).for_each(|(shown, change)| shown.diff = diff(change));
        self
    }

    /// For a verb that moves whole folders, and says so in fewer words.
    pub fn write_without_moves(&self, text: &mut Text) {
        self.write_those(text, |change| change.from.is_none());
    }

    fn write_those(&self, text: &mut Text, is_shown: fn(&&FileChange) -> bool) {
        self.changes.iter().filter(is_shown).for_each(|change| change.write(text));
        if !self.applied {
            self.changes.iter().filter(is_shown).for_each(|change| change.write_diff(text));
            text.line(Style::Strong, self.summary());
        }
        if let Some(trash) = &self.trash {
            text.line(Style::Faint, format!("The old files are in {}", trash.display()));
        }
        for note in &self.notes {
            text.line(Style::Plain, note);
        }
    }

    pub fn are_applied(&self) -> bool {
        self.applied
    }

    /// With one change, which has no diff, in place of all those inside a folder.
    pub fn folded(mut self, folder: &str) -> Self {
        let inside = format!("{folder}/");
        let taken: Vec<_> = self.changes.extract_if(.., |change| change.path.starts_with(&inside)).collect();
        if !taken.is_empty() {
            let action = if taken.iter().all(|change| change.action == "delete") { "delete" } else { "modify" };
            let reason = Some(counted(taken.len(), "file"));
            self.changes.push(FileChange { action, path: folder.into(), diff: String::new(), reason, from: None });
        }
        self
    }

    /// For an answer in which something else matters more than a long list of files.
    pub fn keep_first(&mut self, count: usize) {
        if self.changes.len() > count {
            self.notes
                .push(format!("Of {}, only the first {count} are listed.", counted(self.changes.len(), "change")));
            self.changes.truncate(count);
        }
    }

    pub fn without_diffs(mut self) -> Self {
        self.changes.iter_mut().for_each(|change| change.diff.clear());
        self
    }
}

impl From<&Change> for FileChange {
    fn from(change: &Change) -> Self {
        let (action, reason, from) = match &change.action {
            Action::Create(_) | Action::CopyFolder(_) => ("create", None, None),
            Action::Edit { .. } | Action::Replace { .. } => ("modify", None, None),
            Action::MoveFrom(from) => ("move", None, Some(from.clone())),
            Action::Delete(_) => ("delete", None, None),
            Action::Skip(reason) => ("skip", Some(reason.clone()), None),
        };
        Self { action, path: change.path.clone(), diff: secrets::masked_diff(change), reason, from }
    }
}

impl FileChange {
    fn write(&self, text: &mut Text) {
        let style = match self.action {
            "create" => Style::Good,
            "delete" => Style::Bad,
            "skip" => Style::Faint,
            _ => Style::Warning,
        };
        text.span(style, format!("  {:8}", self.action)).span(Style::Plain, &self.path);
        let remark = self.from.as_ref().map(|from| format!("from {from}")).or_else(|| self.reason.clone());
        text.line(Style::Faint, remark.map(|remark| format!(" ({remark})")).unwrap_or_default());
    }

    fn write_diff(&self, text: &mut Text) {
        for line in self.diff.lines() {
            let style = match line.as_bytes() {
                [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..] => Style::Faint,
                [b'+', ..] => Style::Good,
                [b'-', ..] => Style::Bad,
                _ => Style::Plain,
            };
            text.line(style, line);
        }
    }
}

impl Output for Changes {
    fn summary(&self) -> String {
        let changed: Vec<_> = self.changes.iter().filter(|change| change.action != "skip").collect();
        let what = match changed.as_slice() {
            [] => return "Nothing to change.".into(),
            [only] => only.path.clone(),
            _ => counted(changed.len(), "file"),
        };
        match (self.applied, changed.iter().all(|change| change.action == "create")) {
            (true, true) => format!("Created {what}."),
            (true, false) => format!("Changed {what}."),
            (false, true) => format!("Dry run: would create {what}."),
            (false, false) => format!("Dry run: would change {what}."),
        }
    }

    fn write(&self, text: &mut Text) {
        self.write_those(text, |_| true);
    }

    /// The diffs are the point of a dry run, so it keeps the first one and those that fit after it.
    fn abridge(&mut self) {
        const DIFF_BYTES: usize = 16_000;
        let mut used = 0;
        for change in &mut self.changes {
            if self.applied || (used > 0 && used + change.diff.len() > DIFF_BYTES) {
                change.diff.clear();
            }
            used += change.diff.len();
        }
    }
}
