//! What is wrong with a trial, told from the findings before and after it.

use std::{collections::HashSet, ops::Range};

use project::text::{TextEdit, line_end};
use rules::Finding;

use super::draft::{Draft, Findings, is_broken, mends_syntax};

pub struct Regression {
    pub path: String,
    pub reason: String,
}

/// At most one for each file of `after`.
pub fn regressions(before: &Findings, after: &Findings, fixes: &[&Finding], draft: &Draft) -> Vec<Regression> {
    // What a file that did not parse kept from the rules was there all along, and so is what one step of an upgrade
    // brings to light for the next.
    let uncovers = draft.is_upgrade() || fixes.iter().any(|finding| mends_syntax(finding));
    let fixed: HashSet<_> = fixes.iter().map(|finding| identity(finding)).collect();
    let snapshot = draft.snapshot();
    let regression = |path: &str, new: &[Finding]| {
        let edits = draft.edits_on_trial(path);
        if !edits.is_empty() && snapshot.source(path).is_some_and(|source| is_broken(&source)) {
            return Some("The file would not parse.".into());
        }
        let old = before.get(path).into_iter().flatten().map(|finding| (finding, moved(finding, edits)));
        let (mended, mut others): (Vec<_>, Vec<_>) = old.partition(|(finding, _)| fixed.contains(&identity(finding)));
        for finding in new {
            let is_same = |(old, range): &(&Finding, Range<usize>)| {
                old.rule == finding.rule && overlap(range, &finding.span.range())
            };
            if let Some(position) = others.iter().position(is_same) {
                others.remove(position);
            } else if mended.iter().any(is_same) {
                return Some("The finding would stay.".into());
            } else if !uncovers {
                let line = finding.source.place(finding.span).line;
                return Some(format!("It would cause `{}` at {path}:{line}.", finding.rule));
            }
        }
        None
    };
    after
        .iter()
        .filter_map(|(path, new)| Some(Regression { reason: regression(path, new)?, path: path.clone() }))
        .collect()
}

fn identity(finding: &Finding) -> (&str, &str, u32, u32) {
    (&finding.source.path, finding.rule, finding.span.start, finding.span.end)
}

/// Where the finding's text is after the edits, with whatever they put in or beside it.
pub fn moved(finding: &Finding, edits: &[TextEdit]) -> Range<usize> {
    let Range { start, end } = finding.span.range();
    let Range { start: mut new_start, end: mut new_end } = finding.span.range();
    let extra_per_line = edits.first().map_or(0, |_| line_end(finding.source.text()).len() - 1);
    for edit in edits.iter().take_while(|edit| edit.range.start <= end) {
        let written = edit.text.len() + extra_per_line * edit.text.matches('\n').count();
        if edit.range.start < start {
            new_start -= edit.range.end.min(start) - edit.range.start;
            new_start += if edit.range.end <= start { written } else { 0 };
        }
        new_end = new_end + written - (edit.range.end.min(end) - edit.range.start);
    }
    new_start..new_end
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start == other.start || (one.start < other.end && other.start < one.end)
}
