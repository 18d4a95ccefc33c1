//! JUnit XML: a suite for each file, and a case for each finding.

use std::collections::BTreeMap;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use rules::Severity;

use crate::{check::row::Row, inert};

const NAME: &str = "wheels-lsp";

pub fn report(rows: &[Row], prefix: &str, summary: &str) -> String {
    let mut suites = BTreeMap::new();
    for row in rows {
        let path = format!("{prefix}{}", row.path);
        suites.entry(&row.path).or_insert_with(|| TestSuite::new(&path)).add_test_case(case(row, &path));
    }
    let mut report = Report::new(NAME);
    report.add_test_suites(suites.into_values());
    // Some readers take a report with no case for a broken one.
    if rows.is_empty() {
        let mut suite = TestSuite::new(NAME);
        suite.add_test_case(TestCase::new(inert(summary), TestCaseStatus::success()));
        report.add_test_suite(suite);
    }
    report.to_string().expect("XML can always be written to memory")
}

fn case(row: &Row, path: &str) -> TestCase {
    let Row { rule, line, column, .. } = row;
    let mut status = match row.severity {
        // A hint fails nothing.
        Severity::Hint => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let message = inert(&row.message);
    status.set_type(row.severity.name()).set_description(format!("{path}:{line}\n{message}")).set_message(message);
    let mut case = TestCase::new(format!("{rule} at {path}:{line}:{column}"), status);
    case.set_classname(*rule);
    case.extra.extend([("file".into(), path.into()), ("line".into(), line.to_string().into())]);
    case
}
