//! The rules' part in an upgrade: their fixes, and what they find afterwards that they did not before.

use std::collections::{HashMap, HashSet};

use rules::{Checked, Checker, Finding, Severity};
use wheels::Snapshot;

use super::{moves::Moves, workbench::Workbench};
use crate::{
    Result,
    check::{self, Draft},
    journey::Journey,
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

/// How a finding stood before the upgrade.
#[derive(Clone, Copy)]
struct Earlier {
    severity: Severity,
    is_accepted: bool,
}

/// The findings before the upgrade, by their file's new path and their rule.
#[derive(Default)]
struct Before {
    /// A folder such as `modules` is not checked at the top of an app, and is in another place.
    checked: HashSet<String>,
    /// Each list is in reverse order of the text.
    by_text: HashMap<(String, &'static str, String), Vec<Earlier>>,
    /// For those whose text the upgrade has changed, which it does within their lines.
    by_line: HashMap<(String, &'static str, u32), Earlier>,
}

impl Before {
    fn of(snapshot: &Snapshot, moves: &Moves) -> Result<Self> {
        let (mut before, checker) = (Self::default(), Checker::new(snapshot)?);
        for file in checker.files(&checker.paths()) {
            let path = moves.apply(&file.source.path);
            before.checked.insert(path.clone());
            let shown = file.findings.iter().map(|finding| (finding, false));
            let mut all: Vec<_> = shown.chain(file.baselined.iter().map(|finding| (finding, true))).collect();
            all.sort_by_key(|(finding, _)| std::cmp::Reverse(finding.span));
            for (finding, is_accepted) in all {
                let earlier = Earlier { severity: finding.severity, is_accepted };
                before.by_text.entry((path.clone(), finding.rule, finding.text().into())).or_default().push(earlier);
                before.by_line.insert((path.clone(), finding.rule, line(finding)), earlier);
            }
        }
        Ok(before)
    }

    /// The last with a text stays, since one route of Wheels 1 becomes two, each with its findings.
    fn take(&mut self, finding: &Finding) -> Option<Earlier> {
        let path = finding.source.path.to_string();
        let found = match self.by_text.get_mut(&(path.clone(), finding.rule, finding.text().into())) {
            Some(all) if all.len() > 1 => all.pop(),
            Some(last) => last.first().copied(),
            None => self.by_line.get(&(path, finding.rule, line(finding))).copied(),
        };
        found.filter(|earlier| earlier.severity >= finding.severity)
    }
}

fn line(finding: &Finding) -> u32 {
    finding.source.place(finding.span).line
}

impl Comparison {
    pub fn of(before: &Snapshot, after: &Snapshot, moves: &Moves) -> Result<Self> {
        let mut earlier = Before::of(before, moves)?;
        let checker = Checker::without_baseline(after)?;
        let mut files = checker.files(&checker.paths());
        let mut known = Vec::new();
        for file in &mut files {
            let mut was_reported = Vec::new();
            for finding in std::mem::take(&mut file.findings) {
                match earlier.take(&finding) {
                    Some(Earlier { is_accepted: true, .. }) => file.baselined.push(finding),
                    old => {
                        was_reported.push(old.is_some() || !earlier.checked.contains(&*file.source.path));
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
