//! What to tell the user of a command's report.

use commands::{Code, Report};
use serde_json::Value;

/// A question names this many files, and counts the rest.
const MOST_NAMED: usize = 20;

/// The result, its cause and its way out, and the notes that a shell would print below it.
pub fn sentences(report: &Report) -> Vec<String> {
    let json = report.json();
    let cause = report.problems.first().filter(|problem| !report.ok && !report.summary.contains(&problem.message));
    let cause = cause.map(|problem| {
        let file = problem.path.rsplit('/').next().unwrap_or_default();
        let reason = problem.message.lines().next().unwrap_or_default().trim_end_matches('.');
        format!("{file}:{}: {reason}.", problem.line)
    });
    let hint = report.error.iter().filter(|error| error.code != Code::NeedsConsent).map(|error| error.hint.clone());
    let notes = list(&json, "notes").iter().filter_map(Value::as_str).map(String::from);
    let remarks = report.asides.iter().chain(&report.warnings).cloned();
    [report.summary.clone()].into_iter().chain(cause).chain(hint).chain(notes).chain(remarks).collect()
}

/// What a plan does to each file, such as `Delete app/models/Post.cfc`.
pub fn planned_changes(report: &Report) -> Vec<String> {
    let json = report.json();
    let line = |change: &Value| {
        let action = change["action"].as_str().filter(|action| *action != "skip")?;
        Some(format!("{} {}", project::inflect::capitalize(action), change["path"].as_str()?))
    };
    let mut lines: Vec<_> = list(&json, "changes").iter().filter_map(line).collect();
    if lines.len() > MOST_NAMED + 1 {
        let rest = lines.split_off(MOST_NAMED).len();
        lines.push(format!("and {rest} more"));
    }
    lines
}

/// The one file to open after a change: the first new CFML file, or else the only file that was edited.
pub fn main_file(report: &Report) -> Option<String> {
    let json = report.json();
    let paths = |action: &'static str| {
        let changes = list(&json, "changes").iter().filter(move |change| change["action"] == action);
        changes.filter_map(|change| change["path"].as_str())
    };
    let is_cfml = |path: &&str| project::is_source(path);
    let only_edited = paths("modify").next().filter(|_| list(&json, "changes").len() == 1);
    let is_a_change = json["applied"] == true && paths("delete").next().is_none();
    paths("create").find(is_cfml).or(only_edited.filter(is_cfml)).filter(|_| is_a_change).map(String::from)
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().map_or(&[], Vec::as_slice)
}
