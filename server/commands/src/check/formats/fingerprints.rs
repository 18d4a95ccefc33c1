//! What tells one finding from another across runs.

use std::collections::HashMap;

use rules::BareCode;

use crate::check::row::Row;

/// One for each row, all different, which stay while the code around a finding changes.
pub(super) fn fingerprints(rows: &[Row], prefix: &str) -> Vec<String> {
    let (mut files, mut seen) = (HashMap::new(), HashMap::new());
    let mut fingerprints = Vec::new();
    for Row { source, span, path, rule, .. } in rows {
        let identity = files.entry(path).or_insert_with(|| BareCode::of(source)).identity(*span);
        let place = format!("{prefix}{path} {rule}");
        let count: &mut usize = seen.entry(identity.fingerprint(&place)).or_default();
        *count += 1;
        fingerprints.push(identity.fingerprint(&format!("{place} {count}")));
    }
    fingerprints
}
