//! Chooses the fixes that hold: each must take its finding away and bring no other, anywhere in the app.
//!
//! Passes run until one keeps no fix, and none remembers the last. So the final pass is also what a second `fix`
//! would do, and that changes nothing. Each kept fix leaves fewer findings or fewer broken files, so the passes end.

mod compare;
mod draft;
mod follow_up;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rules::{Finding, Fix};

pub use self::draft::Draft;
use self::{compare::Regression, draft::Findings};
use crate::Result;

pub struct Outcome {
    pub fixes: usize,
    /// The wanted findings that the app still has.
    pub left: Vec<Finding>,
    /// Those of them whose fix does not hold, each with the reason.
    pub skipped: Vec<(Finding, String)>,
}

pub fn mend(draft: &mut Draft, is_wanted: impl Fn(&Finding) -> bool, with_likely: bool) -> Result<Outcome> {
    let may_apply =
        |finding: &Finding| is_wanted(finding) && finding.fix.as_ref().is_some_and(|fix| fix.safe || with_likely);
    let mut fixes = 0;
    loop {
        let before = draft.findings(None)?;
        let mut pass = Pass { draft, before: &before, skipped: Vec::new() };
        let mut kept = pass.choose(before.values().flatten().filter(|finding| may_apply(finding)).collect())?;
        let mut skipped = pass.skipped;
        let mut joined = Vec::new();
        if kept.is_empty() {
            for (finding, _) in &skipped {
                joined.extend(follow_up::joined(draft, finding, may_apply)?);
            }
            kept = Pass { draft, before: &before, skipped: Vec::new() }.choose(joined.iter().collect())?;
        }
        if kept.is_empty() {
            skipped.sort_by_key(|(finding, _)| (&finding.source.path, finding.span));
            let skipped = skipped.into_iter().map(|(finding, reason)| (finding.clone(), reason)).collect();
            let left = before.values().flatten().filter(|finding| is_wanted(finding)).cloned().collect();
            return Ok(Outcome { fixes, left, skipped });
        }
        fixes += kept.len();
        draft.keep(&kept)?;
    }
}

struct Pass<'a, 'f> {
    draft: &'a mut Draft,
    before: &'f Findings,
    skipped: Vec<(&'f Finding, String)>,
}

impl<'f> Pass<'_, 'f> {
    /// Some fixes that hold together, or none if no candidate does.
    fn choose(&mut self, mut candidates: Vec<&'f Finding>) -> Result<Vec<&'f Finding>> {
        while !candidates.is_empty() {
            let (batch, later) = next_batch(candidates);
            let kept = self.sound_part(batch)?;
            if !kept.is_empty() {
                return Ok(kept);
            }
            candidates = later;
        }
        Ok(Vec::new())
    }

    /// Most batches hold as they are, which takes one check of the app. Otherwise only the flawed files are searched.
    fn sound_part(&mut self, mut batch: Vec<&'f Finding>) -> Result<Vec<&'f Finding>> {
        let mut flawed = self.flawed_files(&batch)?;
        if flawed.is_empty() {
            return Ok(batch);
        }
        // A fix usually does its harm in its own file, and a trial of one file is cheap.
        for group in by_edited_file(std::mem::take(&mut batch)) {
            let paths = group.iter().flat_map(|finding| [&finding.source.path, &finding.fixed_source().path]);
            let scope: BTreeSet<String> = paths.map(|path| path.to_string()).collect();
            batch.extend(if scope.is_disjoint(&flawed) { group } else { self.sifted(&group, &scope)? });
        }
        loop {
            flawed = self.flawed_files(&batch)?;
            if flawed.is_empty() {
                return Ok(batch);
            }
            batch = self.sifted(&batch, &flawed)?;
        }
    }

    /// The fixes that harm no file of `scope`, found by halving.
    fn sifted(&mut self, fixes: &[&'f Finding], scope: &BTreeSet<String>) -> Result<Vec<&'f Finding>> {
        let (mut kept, mut pending) = (Vec::new(), vec![fixes]);
        while let Some(part) = pending.pop() {
            let tried = [&kept, part].concat();
            match (self.regressions(&tried, Some(scope))?.first(), part) {
                (None, _) => kept = tried,
                (Some(regression), [only]) => self.skipped.push((only, regression.reason.clone())),
                (Some(_), _) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    pending.extend([second, first]);
                }
            }
        }
        Ok(kept)
    }

    fn flawed_files(&mut self, fixes: &[&Finding]) -> Result<BTreeSet<String>> {
        Ok(self.regressions(fixes, None)?.into_iter().map(|regression| regression.path).collect())
    }

    fn regressions(&mut self, fixes: &[&Finding], scope: Option<&BTreeSet<String>>) -> Result<Vec<Regression>> {
        if fixes.is_empty() {
            return Ok(Vec::new());
        }
        self.draft.try_out(fixes)?;
        let after = self.draft.findings(scope)?;
        Ok(compare::regressions(self.before, &after, fixes, self.draft))
    }
}

/// The fixes to try together, and those that must wait because they touch one of them.
fn next_batch(candidates: Vec<&Finding>) -> (Vec<&Finding>, Vec<&Finding>) {
    // Mending a file that does not parse uncovers findings, among which those of other fixes could hide.
    let has_broken = candidates.iter().any(|finding| draft::mends_syntax(finding));
    let (ready, mut later): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|finding| draft::mends_syntax(finding) == has_broken);
    let mut batch = Vec::new();
    for group in by_edited_file(ready) {
        let mut taken: Vec<&Fix> = Vec::new();
        for finding in group {
            let Some(fix) = &finding.fix else { continue };
            if taken.iter().any(|other| fix.touches(other)) {
                later.push(finding);
            } else {
                taken.push(fix);
                batch.push(finding);
            }
        }
    }
    (batch, later)
}

fn by_edited_file(findings: Vec<&Finding>) -> impl Iterator<Item = Vec<&Finding>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        groups.entry(&finding.fixed_source().path).or_default().push(finding);
    }
    groups.into_values()
}
