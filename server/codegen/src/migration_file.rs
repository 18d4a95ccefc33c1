//! Plans a new migration under a version that no other has.

use jiff::{Timestamp, ToSpan, civil::DateTime};
use minijinja::{Value, context};
use project::{Folder, MigrationFile, plan::Plan};
use registry::{Code, Error, Result};
use wheels::Snapshot;

use crate::template::render;

const FORMAT: &str = "%Y%m%d%H%M%S";

/// The template gets `parent`, the component that migrations extend in this app.
pub fn plan_migration(plan: &mut Plan, snapshot: &Snapshot, name: &str, template: &str, values: Value) -> Result<()> {
    // An app on Wheels 1 may keep its migrations with the DBMigrate plugin, which has the same functions.
    let folder = snapshot.migrations_folder();
    let is_of_plugin = !folder.eq_ignore_ascii_case(snapshot.app().folder(Folder::Migrations));
    let parent = if is_of_plugin { "plugins.dbmigrate.Migration" } else { "wheels.migrator.Migration" };
    plan_in(plan, &folder, snapshot.migrations(), name, render(template, context! { parent, ..values }))
}

/// The same in any folder, which holds the `existing` migrations.
pub fn plan_in(plan: &mut Plan, folder: &str, existing: Vec<MigrationFile>, name: &str, code: String) -> Result<()> {
    let planned = plan.changes().iter().filter_map(|change| MigrationFile::from_path(&change.path));
    let versions: Vec<String> = existing.into_iter().chain(planned).map(|file| file.version).collect();
    let Some(version) = next_version(&versions, Timestamp::now()) else {
        let message = "No version of at most 14 digits comes after all of the app's migrations.";
        return Err(Error::new(Code::Conflict, message, "Give the highest migration a lower version."));
    };
    Ok(plan.create(&format!("{folder}/{version}_{name}.cfc"), code, false)?)
}

/// Wheels sorts versions as text but compares them as numbers, so the new one must be the last in both ways.
fn next_version(existing: &[String], now: Timestamp) -> Option<String> {
    let number = |version: &String| version.parse::<u64>().unwrap_or_default();
    let (highest, last) = (existing.iter().max_by_key(|version| number(version)), existing.iter().max());
    let counted_on = highest.map(|highest| format!("{:01$}", number(highest) + 1, highest.len()));
    let later_time = highest.and_then(|highest| time_after(highest));
    let lengthened = last.into_iter().flat_map(|last| (1..14).map(move |zeros| format!("{last}{}", "0".repeat(zeros))));
    let mut candidates =
        [now.strftime(FORMAT).to_string()].into_iter().chain(later_time).chain(counted_on).chain(lengthened);
    candidates.find(|new| new.len() <= 14 && existing.iter().all(|old| new > old && number(new) > number(old)))
}

/// The next real time after a version that reads as one, even if its second is over 59.
fn time_after(version: &str) -> Option<String> {
    let (minute, second) = version.split_at_checked(12).filter(|(_, second)| second.len() == 2)?;
    let minute = DateTime::strptime(FORMAT, format!("{minute}00")).ok()?;
    let seconds = (second.parse::<i64>().ok()? + 1).min(60);
    Some(minute.checked_add(seconds.seconds()).ok()?.strftime(FORMAT).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_comes_last_as_text_and_as_a_number() {
        let now: Timestamp = "2030-01-02T03:04:05Z".parse().unwrap();
        for (existing, expected) in [
            (vec![], Some("20300102030405")),
            (vec!["001", "20291231000000"], Some("20300102030405")),
            (vec!["20300102030405", "20300102030406"], Some("20300102030407")),
            (vec!["20300102030459"], Some("20300102030500")),
            (vec!["20301231235959"], Some("20310101000000")),
            (vec!["20300228235959"], Some("20300301000000")),
            (vec!["20300102030473"], Some("20300102030500")),
            (vec!["50000000000001"], Some("50000000000002")),
            (vec!["300"], Some("301")),
            (vec!["999"], Some("9990")),
            (vec!["99999999999999"], None),
        ] {
            let existing: Vec<String> = existing.into_iter().map(String::from).collect();
            assert_eq!(next_version(&existing, now).as_deref(), expected);
        }
    }
}
