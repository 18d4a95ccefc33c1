//! Runs the rules on files, with the app's configuration, suppression comments and baseline.

use std::sync::Arc;

use project::{
    InvalidFile, Level, Options,
    index::{Snapshot, Source},
    nearest,
};
use rayon::prelude::*;
use syntax::Span;

use super::{Baseline, Check, Finding, Findings, Rule, Runs, Severity, safety, suppression};

pub struct Checker<'a> {
    snapshot: &'a Snapshot,
    baseline: Option<Arc<Baseline>>,
    upgrade_to: Option<u32>,
}

/// The result for one file.
#[derive(Clone)]
pub struct Checked {
    pub source: Arc<Source>,
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// How many more the baseline hides.
    pub baselined: usize,
}

impl<'a> Checker<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Result<Self, InvalidFile> {
        Ok(Self { baseline: Some(Baseline::of(snapshot)?), ..Self::without_baseline(snapshot)? })
    }

    pub fn without_baseline(snapshot: &'a Snapshot) -> Result<Self, InvalidFile> {
        let options = Result::clone(&snapshot.options())?;
        let unknown = options.rules.keys().find(|name| super::all().all(|rule| rule.name != *name));
        if let Some((name, source)) = unknown.zip(snapshot.find(Options::FILE).and_then(|path| snapshot.source(&path)))
        {
            let meant = nearest(name, super::all().map(|rule| rule.name));
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            let start = source.text().find(name).unwrap_or_default();
            let place = source.place(Span::new(start, start + name.len()));
            return Err(InvalidFile { place, reason: format!("there is no rule `{name}`{hint}") });
        }
        Ok(Self { snapshot, baseline: None, upgrade_to: None })
    }

    /// Finds only what changes between the app's Wheels and this major version.
    pub fn for_upgrade(snapshot: &'a Snapshot, major: u32) -> Result<Self, InvalidFile> {
        Ok(Self { upgrade_to: Some(major), ..Self::without_baseline(snapshot)? })
    }

    /// Every file that is worth checking.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = self.snapshot.files();
        if self.upgrade_to.is_some() {
            paths.extend(super::upgrades::other_files(self.snapshot));
        }
        paths
    }

    /// Checks on all cores. Files that do not exist are left out.
    pub fn files(&self, paths: &[String]) -> Vec<Checked> {
        // Asked for first, so that the threads do not each work them out. A few files may need only some of it.
        if paths.len() > 8 {
            self.snapshot.config();
            let snapshot = self.snapshot;
            let app_wide = || (snapshot.api(), lucee::Reference::embedded(), snapshot.routes(), snapshot.schema());
            rayon::join(app_wide, || snapshot.preload(paths));
            crate::meaning::prepare(snapshot);
        }
        paths.par_iter().filter_map(|path| self.file(path)).collect()
    }

    pub fn file(&self, path: &str) -> Option<Checked> {
        let key = format!("{path} {:?}", self.upgrade_to);
        let mut checked = Option::clone(&self.snapshot.derive(&key, |snapshot| self.run_rules(snapshot, path)))?;
        checked.baselined = self.baseline.as_ref().map_or(0, |baseline| baseline.hide(&mut checked.findings));
        Some(checked)
    }

    fn run_rules(&self, snapshot: &Snapshot, path: &str) -> Option<Checked> {
        let (source, options) = (snapshot.source(path)?, snapshot.options());
        let options = Result::as_ref(&options).ok()?;
        let check = Check::new(snapshot, &source, self.upgrade_to);
        let is_code = check.is_cfml() && !source.has_errors() && !path.starts_with("plugins/");
        let mut findings = Vec::new();
        for rule in super::all().filter(|rule| self.runs(rule, &check) && (is_code || rule.reads_any_text)) {
            let severity = match options.rules.get(rule.name) {
                Some(Level::Off) => continue,
                Some(Level::Error) => Some(Severity::Error),
                Some(Level::Warning) => Some(Severity::Warning),
                Some(Level::Hint) => Some(Severity::Hint),
                None => None,
            };
            let mut found = Findings { rule, source: &source, all: Vec::new() };
            (rule.check)(&check, &mut found);
            findings
                .extend(found.all.into_iter().map(|it| Finding { severity: severity.unwrap_or(it.severity), ..it }));
        }
        findings.sort_by_key(|finding| (finding.span, finding.rule));
        findings.dedup_by_key(|finding| (finding.span, finding.rule));
        let suppressions = suppression::all_in(&source);
        findings.retain(|finding| !suppressions.iter().any(|suppression| suppression.covers(finding)));
        findings.iter_mut().for_each(|finding| safety::demote_by_place(&check, finding));
        drop(check);
        Some(Checked { source, findings, baselined: 0 })
    }

    fn runs(&self, rule: &Rule, check: &Check) -> bool {
        match (rule.runs, self.upgrade_to) {
            (Runs::Always | Runs::AlsoOnUpgradeTo(_), None) => true,
            (Runs::AlsoOnUpgradeTo(majors) | Runs::OnlyOnUpgradeTo(majors), Some(target)) => {
                majors.iter().any(|&major| check.config.version.major < major && major <= target)
            }
            _ => false,
        }
    }
}
