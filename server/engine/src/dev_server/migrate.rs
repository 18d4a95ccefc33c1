//! Migration steps over the bridge, which knows only "migrate to a version" and reports a failure as a success.

use std::collections::BTreeSet;

use super::{
    DevServer,
    error_page::without_source,
    loose_json::{items, text},
};
use crate::{
    Error, Exception, ServerError,
    jobs::{
        migrate::{Action, Outcome, Step, StepEvent},
        rename_system_tables,
    },
};

/// Versions in the order of text, which is how Wheels sorts them.
#[derive(Clone)]
struct Record {
    datasource: String,
    product: String,
    files: BTreeSet<String>,
    recorded: BTreeSet<String>,
}

pub fn take(server: &DevServer, steps: &[Step], on_event: &mut dyn FnMut(StepEvent)) -> Result<Outcome, Error> {
    let mut record = read(server)?;
    let runs: Vec<&[Step]> = steps.chunk_by(|a, b| a.action == b.action).collect();
    let mut expected = record.clone();
    let calls: Vec<_> = runs.iter().map(|run| expected.advance(run)).collect::<Result<_, _>>()?;

    let mut failure = None;
    for (run, (command, version)) in runs.into_iter().zip(calls) {
        (server.monitor.progress)("Migrating on the dev server");
        let log = text(&server.command(command, &[("version", &version)])?["message"]).replace('\r', "\n");
        record = read(server)?;
        let error = error_in(&log);
        for step in run {
            on_event(StepEvent::Started);
            let is_done = match step.action {
                Action::Redo => error.is_none(),
                Action::Up | Action::Pretend => record.recorded.contains(&step.version),
                Action::Down | Action::Forget => !record.recorded.contains(&step.version),
            };
            if !is_done {
                let message = error.unwrap_or_else(|| match log.trim() {
                    "" => format!("The dev server did nothing: its Wheels may be too old for `{command}`."),
                    log => format!("The dev server did not take this step. It said: {log}"),
                });
                failure = Some(Exception { kind: "migration".into(), message, detail: String::new(), frames: vec![] });
                break;
            }
            on_event(StepEvent::Finished { output: announced(&log, &step.component) });
        }
        if failure.is_some() {
            break;
        }
    }
    // The bridge answers only in development, where reverting is on unless the app's settings say otherwise.
    let Record { datasource, product, recorded, .. } = record;
    Ok(Outcome {
        datasource,
        product,
        allows_down: true,
        recorded: Vec::from_iter(recorded),
        failure,
        ..Outcome::default()
    })
}

fn read(server: &DevServer) -> Result<Record, Error> {
    let info = server.command("info", &[])?;
    let (mut files, mut recorded) = (BTreeSet::new(), BTreeSet::new());
    for migration in items(&info["migrations"]) {
        let (name, error) = (text(&migration["cfcfile"]), without_source(&text(&migration["loaderror"])));
        // The bridge calls such a file pending even if it has been applied.
        if !error.is_empty() {
            return Err(ServerError::Failed(format!("The migration {name}.cfc does not load: {error}")).into());
        }
        // As a JSON number, the version would have lost its leading zeros.
        let version = name.split('_').next().unwrap_or_default().to_owned();
        recorded.extend((migration["status"] == "migrated").then(|| version.clone()));
        files.insert(version);
    }
    let newest = text(&info["currentversion"]);
    if !recorded.iter().any(|version| version.parse::<u64>().ok() == newest.parse().ok()) {
        recorded.insert(newest);
    }
    recorded.extend(items(&server.command("doctor", &[])?["orphans"]).iter().map(text));
    recorded.retain(|version| !["", "0"].contains(&version.as_str()));
    Ok(Record { datasource: text(&info["datasource"]), product: text(&info["databasetype"]), files, recorded })
}

impl Record {
    /// The command and version that take exactly the steps of `run`, which it then counts as taken.
    fn advance(&mut self, run: &[Step]) -> Result<(&'static str, String), ServerError> {
        let planned: BTreeSet<&String> = run.iter().map(|step| &step.version).collect();
        let last = &run[run.len() - 1].version;
        let target = match run[0].action {
            Action::Redo => return Ok(("redoMigration", last.clone())),
            Action::Pretend => return Ok(("pretendVersion", last.clone())),
            Action::Forget => return Ok(("forgetVersion", last.clone())),
            // A target below the current version would revert what lies between.
            Action::Up => self.recorded.last().map_or(last, |current| current.max(last)).clone(),
            Action::Down => self.recorded.iter().rfind(|version| *version < last).map_or("0".into(), String::clone),
        };
        let is_up = run[0].action == Action::Up;
        let is_moved = |version: &&String| is_up == (**version <= target) && is_up != self.recorded.contains(*version);
        let moved: BTreeSet<&String> = self.files.iter().filter(is_moved).collect();
        // Wheels sorts versions as text but compares them as numbers.
        let is_orderly = self.files.union(&self.recorded).is_sorted_by_key(|version| version.parse::<u64>().ok());
        if moved != planned || !is_orderly {
            let cause =
                if is_orderly { "would run other migrations along with these" } else { "misorders these versions" };
            return Err(ServerError::Unsupported(format!("Nothing was migrated: the dev server's migrator {cause}.")));
        }
        self.recorded = self.recorded.symmetric_difference(&planned.into_iter().cloned().collect()).cloned().collect();
        Ok(("migrateTo", target))
    }
}

/// The migrator's account of the step that failed.
pub(super) fn error_in(log: &str) -> Option<String> {
    let starts_error = |line: &&str| ["Error migrating", "Error re-running"].iter().any(|it| line.starts_with(it));
    let lines = log.split(['\r', '\n']).skip_while(|line| !starts_error(line)).filter(|line| !line.is_empty());
    Some(without_source(&lines.collect::<Vec<_>>().join("\n"))).filter(|error| !error.is_empty())
}

/// What the log holds under the heading of one migration.
fn announced(log: &str, component: &str) -> String {
    let is_heading = |line: &str| line.starts_with("-------");
    let own = log.lines().skip_while(|line| !(is_heading(line) && line.contains(&format!(" {component} ")))).skip(1);
    own.take_while(|line| !is_heading(line)).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn rename_system_tables(server: &DevServer, dry_run: bool) -> Result<rename_system_tables::Outcome, Error> {
    let answer = server.command("renameSystemTables", &[("dryRun", &dry_run.to_string())])?;
    let list = |key: &str| items(&answer["renameresult"][key]).iter().map(text).collect();
    Ok(rename_system_tables::Outcome {
        supported: answer["renameresult"].is_object(),
        sql: list("sql"),
        errors: list("errors"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(files: &str, recorded: &str, action: Action, versions: &str) -> Option<String> {
        let set = |versions: &str| versions.split_whitespace().map(String::from).collect();
        let step = |version: &str| Step { action, version: version.into(), component: String::new() };
        let mut record =
            Record { datasource: String::new(), product: String::new(), files: set(files), recorded: set(recorded) };
        record.advance(&versions.split(' ').map(step).collect::<Vec<_>>()).ok().map(|(_, target)| target)
    }

    #[test]
    fn a_target_moves_the_planned_versions_and_no_other() {
        let files = "001 002 003";
        assert_eq!(target(files, "001", Action::Up, "002").unwrap(), "002");
        assert_eq!(target(files, "001 003", Action::Up, "002").unwrap(), "003");
        assert_eq!(target(files, "001 003 009", Action::Down, "003").unwrap(), "001");
        assert_eq!(target(files, "001 003", Action::Down, "003 001").unwrap(), "0");
        assert_eq!(target(files, "003", Action::Up, "001"), None);
        assert_eq!(target("200 1000", "", Action::Up, "200 1000"), None);
    }
}
