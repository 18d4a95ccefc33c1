//! Runs the rules on files, with the app's configuration, suppression comments and baseline.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use project::{WheelsVersion, nearest};
use rayon::prelude::*;
use syntax::{Kind, Role, Span};
use wheels::{Exclusions, InvalidFile, Level, Options, Snapshot, Source};

use super::{Baseline, Checked, Finding, Rule, Runs, Severity, safety, suppression, upgrades};
use crate::{check::Check, finding::Findings};

pub struct Checker<'a> {
    snapshot: &'a Snapshot,
    baseline: Option<Arc<Baseline>>,
    exclusions: Exclusions,
    upgrade_to: Option<WheelsVersion>,
    rules: Vec<&'static Rule>,
}

/// The check was stopped, and nothing of it is kept.
#[derive(Debug, PartialEq, Eq)]
pub struct Cancelled;

impl<'a> Checker<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Result<Self, InvalidFile> {
        Ok(Self { baseline: Some(Baseline::of(snapshot)?), ..Self::without_baseline(snapshot)? })
    }

    pub fn without_baseline(snapshot: &'a Snapshot) -> Result<Self, InvalidFile> {
        let options = Result::clone(&snapshot.options())?;
        snapshot.require_named_schema()?;
        let unknown = options.rules.keys().find(|name| super::all().all(|rule| rule.name != *name));
        if let Some((name, source)) = unknown.zip(snapshot.find(Options::FILE).and_then(|path| snapshot.source(&path)))
        {
            let meant = nearest(name, super::all().map(|rule| rule.name));
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            let start = source.text().find(name).unwrap_or_default();
            let place = source.place(Span::new(start, start + name.len()));
            return Err(InvalidFile { place, reason: format!("there is no rule `{name}`{hint}") });
        }
        Ok(Self {
            snapshot,
            baseline: None,
            exclusions: options.exclude,
            upgrade_to: None,
            rules: super::all().collect(),
        })
    }

    /// Finds only what changes between the app's Wheels and this version.
    pub fn for_upgrade(snapshot: &'a Snapshot, version: WheelsVersion) -> Result<Self, InvalidFile> {
        // Code that is excluded from the usual check must run on the new version all the same.
        Ok(Self { upgrade_to: Some(version), exclusions: Exclusions::default(), ..Self::without_baseline(snapshot)? })
    }

    /// Every file that is worth checking.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = self.snapshot.files();
        if self.upgrade_to.is_some() {
            paths.extend(upgrades::other_files(self.snapshot));
        }
        paths.retain(|path| !self.exclusions.covers(path));
        paths
    }

    pub fn is_excluded(&self, path: &str) -> bool {
        self.exclusions.covers(path)
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        self.baseline.as_deref()
    }

    /// Checks on all cores. Files that do not exist are left out.
    pub fn files(&self, paths: &[String]) -> Vec<Checked> {
        self.snapshot.recheck_all();
        // A few files may need only some of it. A panic is left to the files that need the value.
        if paths.len() > 8 {
            _ = catch_unwind(AssertUnwindSafe(|| self.prepare(paths)));
        }
        paths.par_iter().filter_map(|path| self.file(path)).collect()
    }

    /// Asks for the app-wide facts first, so that the threads do not each work them out.
    fn prepare(&self, paths: &[String]) {
        let snapshot = self.snapshot;
        snapshot.config();
        let app_wide = || (snapshot.api(), snapshot.mixins(), snapshot.routes(), snapshot.schema());
        rayon::join(app_wide, || snapshot.preload(paths));
        semantic::prepare(snapshot);
    }

    /// A panic in the parser or in a rule gives [`Checked::crash`].
    pub fn file(&self, path: &str) -> Option<Checked> {
        self.file_unless(path, &|| false).expect("nothing cancels it")
    }

    /// The same, asking before each rule whether to stop.
    pub fn file_unless(&self, path: &str, is_cancelled: &dyn Fn() -> bool) -> Result<Option<Checked>, Cancelled> {
        let key = format!("{path} {:?}", self.upgrade_to);
        let derive = || self.snapshot.try_derive(&key, |snapshot| self.run_rules(snapshot, path, is_cancelled));
        let Ok(kept) = catch_unwind(AssertUnwindSafe(derive)) else { return Ok(Some(Checked::crash(path))) };
        let mut checked = Option::clone(&*kept?);
        if let Some((checked, baseline)) = checked.as_mut().filter(|it| !it.has_crashed()).zip(self.baseline.as_ref()) {
            baseline.hide(checked);
        }
        Ok(checked)
    }

    fn run_rules(
        &self,
        snapshot: &Snapshot,
        path: &str,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Checked>, Cancelled> {
        let options = snapshot.options();
        let (Some(source), Ok(options)) = (snapshot.source(path), &*options) else { return Ok(None) };
        if source.crashed {
            return Ok(Some(Checked::crash(path)));
        }
        let check = Check::new(snapshot, &source, self.upgrade_to, || crate::all().map(|rule| rule.name).collect());
        let is_of_concern = !check.is_plugin() || (check.is_upgrade && !upgrades::is_in_obsolete_plugin(&check));
        let is_code = check.is_cfml() && source.skipped().is_none() && is_of_concern;
        let mut findings = Vec::new();
        for rule in self.rules.iter().filter(|rule| self.runs(rule, &check) && (is_code || rule.reads_any_text)) {
            if is_cancelled() {
                return Err(Cancelled);
            }
            let severity = match options.rules.get(rule.name) {
                Some(Level::Off) => continue,
                Some(Level::Error) => Some(Severity::Error),
                Some(Level::Warning) => Some(Severity::Warning),
                Some(Level::Hint) => Some(Severity::Hint),
                None => None,
            };
            let mut found = Findings { rule: rule.name, severity: rule.severity, source: &source, all: Vec::new() };
            (rule.check)(&check, &mut found);
            found.all.retain(|finding| rule.reads_any_text || !follows_from_syntax_error(&source, finding.span));
            findings
                .extend(found.all.into_iter().map(|it| Finding { severity: severity.unwrap_or(it.severity), ..it }));
        }
        findings.sort_by_key(|finding| (finding.span, finding.rule));
        findings.dedup_by_key(|finding| (finding.span, finding.rule));
        let suppressions = suppression::all_in(&source);
        findings.retain(|finding| !suppressions.iter().any(|suppression| suppression.covers(finding)));
        findings.iter_mut().for_each(|finding| safety::demote_by_place(&check, finding));
        drop(check);
        Ok(Some(Checked::new(source, findings)))
    }

    fn runs(&self, rule: &Rule, check: &Check) -> bool {
        match (rule.runs, self.upgrade_to) {
            (Runs::Always | Runs::AlsoOnUpgradeTo(_), None) => true,
            (Runs::AlsoOnUpgradeTo(steps) | Runs::OnlyOnUpgradeTo(steps), Some(_)) => {
                steps.iter().any(|&step| check.crosses(step))
            }
            _ => false,
        }
    }
}

/// A broken statement may have been misread, and with it whatever it sets, checks or calls.
fn follows_from_syntax_error(source: &Source, span: Span) -> bool {
    let is_on_damaged_value = || {
        let receiver = source.node_at(span.start as usize).child(Role::Receiver);
        receiver.is_some_and(|receiver| receiver.kind() == Kind::Identifier && source.has_in_damage(receiver.name()))
    };
    source.has_errors()
        && (source.is_damaged(span) || source.has_in_damage(span.of(source.text())) || is_on_damaged_value())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use fixture::Fixture;

    use super::*;

    const FILES: &str = "
//- app/views/posts/one.cfm
<cfoutput>#model('Tag').count()#</cfoutput>
//- app/views/posts/two.cfm
<cfoutput>#model('Tag').count()#</cfoutput>
";
    const ONE: &str = "app/views/posts/one.cfm";
    const TWO: &str = "app/views/posts/two.cfm";

    fn rules_of(checked: &Checked) -> Vec<&str> {
        checked.findings.iter().map(|finding| finding.rule).collect()
    }

    #[test]
    fn a_panic_in_a_rule_costs_one_file_and_is_reported() {
        static FAULTY: Rule = Rule { check: |check, _| assert_ne!(&*check.source.path, ONE), ..Rule::DEFAULT };
        let fixture = Fixture::blog(FILES);
        let mut checker = Checker::new(&fixture.snapshot).unwrap();
        checker.rules.push(&FAULTY);
        let files = checker.files(&checker.paths());
        let of = |path: &str| files.iter().find(|file| &*file.source.path == path).unwrap();
        assert_eq!(rules_of(of(ONE)), [Checked::CRASH]);
        assert_eq!(rules_of(of(TWO)), ["unknown-model"]);
        assert_eq!(files.iter().filter(|file| file.has_crashed()).count(), 1);
    }

    #[test]
    fn a_cancelled_check_stops_at_the_next_rule_and_keeps_nothing() {
        let fixture = Fixture::blog(FILES);
        let (checker, asked) = (Checker::new(&fixture.snapshot).unwrap(), Cell::new(0));
        let at_the_third_rule = || asked.replace(asked.get() + 1) >= 2;
        assert_eq!(checker.file_unless(ONE, &at_the_third_rule).err(), Some(Cancelled));
        assert_eq!(asked.get(), 3);
        assert_eq!(rules_of(&checker.file(ONE).unwrap()), ["unknown-model"]);
    }
}
