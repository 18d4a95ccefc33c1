//! SARIF 2.1.0, with what GitHub's code scanning reads.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rules::{Rule, Severity};
use serde_json::{Value, json};

use super::fingerprints::fingerprints;
use crate::check::row::{Related, Row};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub fn log(rows: &[Row], prefix: &str) -> Value {
    let rules: Vec<_> = rules::all().filter(|rule| rows.iter().any(|row| row.rule == rule.name)).map(rule).collect();
    let results: Vec<_> =
        rows.iter().zip(fingerprints(rows, prefix)).map(|(row, id)| result(row, id, prefix)).collect();
    let driver = json!({ "name": "wheels-lsp", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}

fn rule(rule: &Rule) -> Value {
    let (wrong, right) = (rule.example.wrong, rule.example.right);
    let properties = match rule.weakness {
        Some(weakness) => json!({
            "tags": ["security", format!("external/cwe/cwe-{:03}", weakness.cwe)],
            "security-severity": format!("{:.1}", weakness.score),
        }),
        None => json!({ "tags": ["correctness"] }),
    };
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.headline() },
        "fullDescription": { "text": rule.doc },
        "help": {
            "text": format!("{}\n\nReported:\n{wrong}\n\nPut right:\n{right}", rule.doc),
            "markdown": format!("{}\n\nReported:\n\n```cfml\n{wrong}\n```\n\nPut right:\n\n```cfml\n{right}\n```", rule.doc),
        },
        "defaultConfiguration": { "level": level(rule.severity) },
        "properties": properties,
    })
}

fn result(row: &Row, fingerprint: String, prefix: &str) -> Value {
    let region = json!({ "startLine": row.line, "startColumn": row.column, "endLine": row.end_line, "endColumn": row.end_column });
    let here = json!({ "physicalLocation": place(prefix, &row.path, region) });
    let elsewhere = |related: &Related| {
        let location = place(prefix, &related.path, json!({ "startLine": related.line }));
        json!({ "physicalLocation": location, "message": { "text": related.message } })
    };
    let mut result = json!({
        "ruleId": row.rule,
        "level": level(row.severity),
        "message": { "text": row.message },
        "locations": [here],
        "relatedLocations": row.related.iter().map(elsewhere).collect::<Vec<_>>(),
        "partialFingerprints": { "statementHash/v1": fingerprint },
    });
    if !row.trace.is_empty() {
        let steps: Vec<_> =
            row.trace.iter().map(elsewhere).chain([here]).map(|step| json!({ "location": step })).collect();
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
    }
    result
}

fn place(prefix: &str, path: &str, region: Value) -> Value {
    let uri = utf8_percent_encode(&format!("{prefix}{path}"), IN_PATH).to_string();
    json!({ "artifactLocation": { "uri": uri }, "region": region })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.name() }
}
