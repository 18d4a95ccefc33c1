//! Joins a fix with the one that it calls for, as when the right name of a column must then be encoded.

use std::collections::BTreeSet;

use project::text::{TextEdit, TextFile};
use rules::{Finding, Fix};

use super::{Draft, compare};
use crate::Result;

/// The finding with a fix that also mends what its own would leave in the same place.
pub fn joined(draft: &mut Draft, finding: &Finding, may_apply: impl Fn(&Finding) -> bool) -> Result<Option<Finding>> {
    let Some(first) = finding.fix.as_ref().filter(|fix| fix.elsewhere.is_none()) else { return Ok(None) };
    let path = finding.source.path.to_string();
    draft.try_out(&[finding])?;
    let place = compare::moved(finding, draft.edits_on_trial(&path));
    let after = draft.findings(Some(&BTreeSet::from([path])))?;
    let follows = |next: &&Finding| may_apply(next) && compare::overlap(&place, &next.span.range());
    let Some(next) = after.values().flatten().find(follows) else { return Ok(None) };
    let Some(second) = next.fix.as_ref().filter(|fix| fix.elsewhere.is_none()) else { return Ok(None) };

    let mended = TextFile::new(TextFile::new(next.source.text().into()).edited(&second.edits));
    let edit = difference(finding.source.text(), mended.text());
    // An edit's line ends become the file's first kind, which would rewrite lines that no fix touched.
    let is_one_line = !edit.text.contains(['\r', '\n']);
    let fix = Fix { edits: vec![edit], safe: first.safe && second.safe, ..first.clone() };
    Ok(is_one_line.then(|| Finding { fix: Some(fix), ..finding.clone() }))
}

/// The one edit that turns a text into the other.
fn difference(old: &str, new: &str) -> TextEdit {
    let same_length = |pair: (char, char)| (pair.0 == pair.1).then_some(pair.0.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(same_length).sum();
    let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(same_length).sum();
    TextEdit { range: start..old.len() - end, text: new[start..new.len() - end].into() }
}
