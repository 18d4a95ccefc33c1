//! GitLab's code quality report.

use rules::Severity;
use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use crate::check::row::Row;

pub fn report(rows: &[Row], prefix: &str) -> Value {
    let issue = |(row, fingerprint): (&Row, String)| {
        let severity = match row.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Hint => "info",
        };
        json!({
            "description": row.message,
            "check_name": row.rule,
            "fingerprint": fingerprint,
            "severity": severity,
            "location": { "path": format!("{prefix}{}", row.path), "lines": { "begin": row.line, "end": row.end_line } },
        })
    };
    rows.iter().zip(fingerprints(rows, prefix)).map(issue).collect()
}
