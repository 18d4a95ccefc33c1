use std::collections::BTreeMap;

use ide::rules::{Baseline, Checker, Finding, compatible_edits};
use project::{
    index::{Index, Snapshot},
    plan::Plan,
    text::TextFile,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{secrets, selection, upgrade};
use crate::{Changes, Command, Context, Effect, Error, Result, Verb, counted, verb};

pub const COMMAND: Command = Command::new("fix", "Mend what `analyze` finds.", &[verb::<Fix>()]);

/// One fix can uncover another, as when it makes a file parse.
const MAX_PASSES: usize = 5;

/// Mend the findings of `analyze` that have one sure fix.
#[derive(Deserialize, JsonSchema)]
struct Fix {
    /// As for `analyze`.
    #[serde(default)]
    targets: Vec<String>,
    /// Only these rules.
    #[serde(default)]
    rules: Vec<String>,
    /// Also apply likely fixes, such as the nearest name.
    #[serde(default)]
    r#unsafe: bool,
    /// Mend the findings of `upgrade` to this version instead.
    to: Option<String>,
    /// Mend nothing: accept all findings in the baseline file.
    #[serde(default)]
    baseline: bool,
}

impl Verb for Fix {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["targets"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("target", "targets"), ("path", "targets"), ("paths", "targets"), ("rule", "rules")];
    const EXAMPLE: &'static [&'static str] = &["--rules=mixed-arguments"];
    type Output = Changes;

    fn run(self, context: &Context) -> Result<Changes> {
        let mut secrets = Vec::new();
        let changes = context.change_app(|plan| {
            // Commands work on the disk, so an editor's unsaved text must not be what is mended.
            let index = Index::new(context.app()?.clone());
            if self.baseline {
                self.accept(plan, &index.snapshot())
            } else {
                self.mend(plan, context, index, &mut secrets)
            }
        })?;
        Ok(changes.with_masked_diffs(|diff| secrets::masked(diff, &secrets)))
    }
}

impl Fix {
    fn accept(&self, plan: &mut Plan, snapshot: &Snapshot) -> Result<()> {
        if !self.targets.is_empty() || !self.rules.is_empty() || self.r#unsafe || self.to.is_some() {
            return Err(Error::bad_input(
                "The baseline covers the whole app and every rule.",
                "Give `baseline` alone.",
            ));
        }
        let checker = Checker::without_baseline(snapshot)?;
        let files = checker.files(&checker.paths());
        let findings = || files.iter().flat_map(|file| &file.findings);
        plan.create(Baseline::FILE, Baseline::text(findings()), true)?;
        plan.note(format!("The baseline accepts {}.", counted(findings().count(), "finding")));
        Ok(())
    }

    fn checker<'a>(&self, snapshot: &'a Snapshot) -> Result<Checker<'a>> {
        Ok(match &self.to {
            Some(to) => Checker::for_upgrade(snapshot, upgrade::target_major(snapshot, Some(to))?)?,
            None => Checker::without_baseline(snapshot)?,
        })
    }

    fn mend(&self, plan: &mut Plan, context: &Context, mut index: Index, secrets: &mut Vec<String>) -> Result<()> {
        let is_wanted = selection::rule_filter(&self.rules)?;
        let first = index.snapshot();
        let paths = selection::files(context, &first, &self.checker(&first)?, &self.targets)?;
        let (mut mended, mut count) = (BTreeMap::<String, TextFile>::new(), 0);
        let mut left = Vec::new();
        for pass in 0..=MAX_PASSES {
            let files = self.checker(&index.snapshot())?.files(&paths);
            left = files.into_iter().flat_map(|file| file.findings).filter(|it| is_wanted(it.rule)).collect();
            let mut by_file = BTreeMap::<_, Vec<&Finding>>::new();
            for finding in left.iter().filter(|it| it.fix.as_ref().is_some_and(|fix| fix.safe || self.r#unsafe)) {
                by_file.entry(finding.fixed_source().path.to_string()).or_default().push(finding);
            }
            let count_before = count;
            for (path, findings) in by_file.into_iter().filter(|_| pass < MAX_PASSES) {
                let source = findings[0].fixed_source();
                let file = mended.get(&path).cloned().map_or_else(|| plan.read(&path), Ok)?;
                let (edits, fixes) = compatible_edits(findings.iter().filter_map(|finding| finding.fix.as_ref()));
                let Some(edited) = (file.text() == source.text()).then(|| TextFile::new(file.edited(&edits))) else {
                    continue;
                };
                let parsed = syntax::parse(edited.text());
                if source.has_errors() || !parsed.has_errors() {
                    secrets.extend([secrets::all_in(source), secrets::all_in(&parsed)].concat());
                    index.set_buffer(&path, edited.text());
                    mended.insert(path, edited);
                    count += fixes;
                }
            }
            if count == count_before {
                break;
            }
        }
        for (path, file) in mended {
            plan.create(&path, file.bytes(), true)?;
        }
        let likely = left.iter().filter(|finding| finding.fix.is_some() && !self.r#unsafe).count();
        let more = if likely > 0 {
            format!(" With --unsafe, {likely} of those would get a likely fix.")
        } else {
            String::new()
        };
        plan.note(format!("{}, with {} left.{more}", counted(count, "fix"), counted(left.len(), "finding")));
        Ok(())
    }
}
