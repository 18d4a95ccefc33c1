//! The rules' part in an upgrade: their fixes, and what they find afterwards that they did not before.

use std::collections::HashMap;

use rules::{Checked, Checker, Finding, Severity};
use wheels::Snapshot;

use super::{Journey, moves::Moves, workbench::Workbench};
use crate::{
    Result,
    check::{self, Draft},
};

/// Makes the safe fixes, and returns their number with the findings that are left.
pub fn mend(bench: &mut Workbench, journey: &Journey) -> Result<(usize, Vec<Finding>)> {
    let mut draft = Draft::new(&journey.start(&bench.app()?), Some(journey.to));
    let outcome = check::mend(&mut draft, |_| true, false)?;
    draft.mended().iter().try_for_each(|(path, file)| bench.write(path, file.bytes()))?;
    Ok((outcome.fixes, outcome.left))
}

/// What `analyze` finds after the upgrade, with what the baseline accepted before it set aside again.
pub struct Comparison {
    pub files: Vec<Checked>,
    pub had_baseline: bool,
    /// For each finding of each file, whether it was reported before, and as gravely.
    known: Vec<Vec<bool>>,
}

/// A file's new path, a rule and the text that it reports.
type Key = (String, &'static str, String);

impl Comparison {
    pub fn of(before: &Snapshot, after: &Snapshot, moves: &Moves) -> Result<Self> {
        let mut earlier = HashMap::<Key, Vec<(Severity, bool)>>::new();
        let checker = Checker::new(before)?;
        for file in checker.files(&checker.paths()) {
            let shown = file.findings.iter().map(|finding| (finding, false));
            let mut all: Vec<_> = shown.chain(file.baselined.iter().map(|finding| (finding, true))).collect();
            all.sort_by_key(|(finding, _)| std::cmp::Reverse(finding.span));
            for (finding, is_accepted) in all {
                let key = key(moves.apply(&file.source.path), finding);
                earlier.entry(key).or_default().push((finding.severity, is_accepted));
            }
        }
        let checker = Checker::without_baseline(after)?;
        let mut files = checker.files(&checker.paths());
        let mut known = Vec::new();
        for file in &mut files {
            let mut was_reported = Vec::new();
            for finding in std::mem::take(&mut file.findings) {
                match earlier.get_mut(&key(file.source.path.to_string(), &finding)).and_then(take_next) {
                    Some((severity, true)) if severity >= finding.severity => file.baselined.push(finding),
                    old => {
                        was_reported.push(old.is_some_and(|(severity, _)| severity >= finding.severity));
                        file.findings.push(finding);
                    }
                }
            }
            known.push(was_reported);
        }
        Ok(Self { files, had_baseline: before.find(rules::Baseline::FILE).is_some(), known })
    }

    /// Where the upgrade was begun by hand, an error may come from that and still have been there before.
    pub fn new_findings(&self, with_all_errors: bool) -> impl Iterator<Item = &Finding> {
        let all = self.files.iter().zip(&self.known).flat_map(|(file, known)| file.findings.iter().zip(known));
        let is_wanted = move |(finding, is_known): &(&Finding, &bool)| match finding.severity {
            Severity::Error => !**is_known || with_all_errors,
            Severity::Warning => !**is_known,
            Severity::Hint => false,
        };
        all.filter(is_wanted).map(|(finding, _)| finding)
    }
}

fn key(path: String, finding: &Finding) -> Key {
    (path, finding.rule, finding.text().into())
}

/// The last one stays, since one route of Wheels 1 becomes two, each with its findings.
fn take_next(earlier: &mut Vec<(Severity, bool)>) -> Option<(Severity, bool)> {
    if earlier.len() > 1 { earlier.pop() } else { earlier.first().copied() }
}
