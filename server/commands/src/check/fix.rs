use std::collections::HashSet;

use project::plan::Plan;
use rules::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use super::{
    baseline::BaselineChange,
    mend::{self, Draft, Outcome},
    selection,
};
use crate::{
    Changes, Command, Context, Effect, Error, Output, Result, Style, Surface, Text, Verb, counted, journey::Journey,
    verb,
};

pub const COMMAND: Command = Command::new("fix", "Fix the mistakes that `analyze` finds.", &[verb::<Fix>()]);

/// Apply the safe fixes for what `analyze` finds. A safe fix changes nothing that works today.
#[derive(Deserialize, JsonSchema)]
struct Fix {
    /// What to fix, as for `analyze`.
    ///
    /// By default, the whole app.
    #[serde(default)]
    targets: Vec<String>,
    /// Fix only these rules.
    ///
    /// Separate their names with commas.
    #[serde(default)]
    rules: Vec<String>,
    /// Also apply likely fixes, which may change behaviour.
    #[serde(default)]
    r#unsafe: bool,
    /// Instead, fix what would break on this version of Wheels.
    to: Option<String>,
    /// With --to: the version of Wheels that the code was written for, if another one is installed.
    from: Option<String>,
    /// Fix nothing, and accept today's findings in the baseline file.
    ///
    /// Later checks then show only new ones.
    #[serde(default)]
    baseline: bool,
    /// With `baseline`: only drop the entries that have been fixed.
    #[serde(default)]
    prune: bool,
}

#[derive(Serialize, JsonSchema)]
struct Fixed {
    #[serde(flatten)]
    changes: Changes,
    skipped: Vec<Skipped>,
    #[serde(flatten)]
    baseline: Option<BaselineChange>,
}

/// A fix that was tried and does not hold. The line is that of the mended file.
#[derive(Serialize, JsonSchema)]
struct Skipped {
    rule: &'static str,
    path: String,
    line: u32,
    title: String,
    reason: String,
}

impl Verb for Fix {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["targets"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("target", "targets"), ("path", "targets"), ("paths", "targets"), ("rule", "rules")];
    const SHELL_FIELDS: &'static [&'static str] = &["from"];
    const EXAMPLE: &'static [&'static str] = &["--dry-run"];
    type Output = Fixed;

    fn run(self, context: &Context) -> Result<Fixed> {
        self.refuse_contradictions()?;
        let (mut skipped, mut baseline) = (Vec::new(), None);
        let changes = context.change_app(|plan| {
            if self.baseline {
                baseline = Some(BaselineChange::plan(plan, &Snapshot::of(context.app()?.clone()), self.prune)?);
            } else {
                skipped = self.mend(plan, context)?;
            }
            Ok(())
        })?;
        Ok(Fixed { changes, skipped, baseline })
    }
}

impl Fix {
    fn refuse_contradictions(&self) -> Result<()> {
        let is_narrowed = !self.targets.is_empty() || !self.rules.is_empty() || self.r#unsafe || self.to.is_some();
        if self.baseline && is_narrowed {
            let message = "The baseline covers the whole app and every rule.";
            return Err(Error::bad_input(message, "Give `baseline` alone, or with `prune`."));
        }
        if self.from.is_some() && self.to.is_none() {
            return Err(Error::bad_input("`from` works only together with `to`.", "Give `to` with it."));
        }
        if self.prune && !self.baseline {
            return Err(Error::bad_input("`prune` works only together with `baseline`.", "Give `baseline` with it."));
        }
        Ok(())
    }

    fn mend(&self, plan: &mut Plan, context: &Context) -> Result<Vec<Skipped>> {
        let (app, is_chosen_rule) = (context.app()?, selection::rule_filter(&self.rules)?);
        let journey = self.to.as_deref().map(|to| Journey::new(app, self.from.as_deref(), Some(to))).transpose()?;
        let mut draft = match journey {
            Some(journey) => Draft::new(&journey.start(app), Some(journey.to)),
            None => Draft::new(app, None),
        };
        let selection = {
            let snapshot = draft.snapshot();
            selection::files(context, &snapshot, &draft.checker(&snapshot)?, &self.targets)?
        };
        if let Some(note) = selection::passed_over_note(&selection.passed_over) {
            plan.note(note);
        }
        let paths: HashSet<String> = selection.paths.into_iter().collect();
        let is_wanted = |finding: &Finding| is_chosen_rule(finding.rule) && paths.contains(&*finding.source.path);
        let outcome = mend::mend(&mut draft, is_wanted, self.r#unsafe)?;
        for (path, file) in draft.mended() {
            plan.create(path, file.bytes(), true)?;
        }
        plan.note(self.tally(&outcome, context));
        note_migrations(plan, &draft);
        Ok(outcome.skipped.iter().map(|(finding, reason)| Skipped::new(finding, reason)).collect())
    }

    fn tally(&self, outcome: &Outcome, context: &Context) -> String {
        let mut tally =
            format!("{}, with {} left.", counted(outcome.fixes, "fix"), counted(outcome.left.len(), "finding"));
        let likely = outcome.left.iter().filter(|finding| finding.fix.as_ref().is_some_and(|fix| !fix.safe)).count();
        if likely > 0 && !self.r#unsafe {
            let flag = if context.caller().surface == Surface::Mcp { "`unsafe: true`" } else { "--unsafe" };
            tally += &format!(" With {flag}, a likely fix would be tried for {likely} of those.");
        }
        tally
    }
}

fn note_migrations(plan: &mut Plan, draft: &Draft) {
    let snapshot = draft.snapshot();
    let sources = draft.mended().keys().filter_map(|path| snapshot.source(path));
    let count = sources.filter(|source| rules::is_part_of_a_migration(&snapshot, source)).count();
    if count > 0 {
        plan.note(format!(
            "This edits {}. A database that has already run a migration does not get the edit.",
            counted(count, "migration")
        ));
    }
}

impl Skipped {
    fn new(finding: &Finding, reason: &str) -> Self {
        let place = finding.source.place(finding.span);
        let title = finding.fix.as_ref().map(|fix| fix.title.clone()).unwrap_or_default();
        Self { rule: finding.rule, path: place.path.to_string(), line: place.line, title, reason: reason.into() }
    }
}

impl Output for Fixed {
    const HOW_TO_NARROW: &'static str =
        "Where a file's `diff` is empty, it was left out. To see it, pass the file's path in `targets`.";

    fn summary(&self) -> String {
        match self.skipped.len() {
            0 => self.changes.summary(),
            count => format!("{} Skipped {}.", self.changes.summary(), counted(count, "fix")),
        }
    }

    fn write(&self, text: &mut Text) {
        self.baseline.iter().for_each(|baseline| baseline.write(text));
        self.changes.write(text);
        if !self.skipped.is_empty() {
            text.line(Style::Warning, "These fixes were tried and skipped:");
        }
        for Skipped { rule, path, line, title, reason } in &self.skipped {
            text.span(Style::Plain, format!("  {path}:{line}  {title} ({rule}). ")).line(Style::Faint, reason);
        }
    }

    fn abridge(&mut self) {
        self.changes.abridge();
    }
}
