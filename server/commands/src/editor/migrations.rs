//! Each migration with its state, and the commands that act on just that one or say what else they touch.

use project::MigrationFile;
use serde_json::json;
use wheels::Snapshot;

use crate::{Offer, counted, migrate::last_seen};

pub struct MigrationRow {
    pub file: MigrationFile,
    /// `None` until a command has looked at the database.
    pub is_applied: Option<bool>,
    /// The first tells the state, and looks again.
    pub offers: Vec<Offer>,
}

/// Oldest first, and only those whose path `is_wanted`.
pub fn migrations(snapshot: &Snapshot, is_wanted: impl Fn(&str) -> bool) -> Vec<MigrationRow> {
    let (files, applied) = (snapshot.migrations(), last_seen::read(snapshot.app()));
    let row = |(index, file): (usize, &MigrationFile)| MigrationRow {
        file: file.clone(),
        is_applied: applied.as_ref().map(|applied| applied.contains(&file.version)),
        offers: offers(&files, index, applied.as_deref()),
    };
    files.iter().enumerate().filter(|(_, file)| is_wanted(&file.path)).map(row).collect()
}

fn offers(files: &[MigrationFile], index: usize, applied: Option<&[String]>) -> Vec<Offer> {
    let (earlier, version, later) = (&files[..index], &files[index].version, &files[index + 1..]);
    let look = |label: &str| Offer { label: label.into(), ..offer("Check which migrations are applied", "info", None) };
    let Some(applied) = applied else {
        return vec![look("Check whether it is applied"), offer("Migrate to this version", "to", Some(version))];
    };
    let is_applied = |file: &MigrationFile| applied.contains(&file.version);
    let pending_in = |files: &[MigrationFile]| files.iter().filter(|file| !is_applied(file)).count();
    let reverted = later.len() - pending_in(later);

    if !is_applied(&files[index]) {
        let apply = match pending_in(earlier) {
            0 if reverted > 0 => offer("Apply", "up", None),
            also => offer(&with_others("Apply", also, reverted), "to", Some(version)),
        };
        return vec![look("Pending"), apply];
    }
    let previous = earlier.iter().rposition(is_applied);
    let target = previous.map_or("0", |previous| &earlier[previous].version);
    let revert = match pending_in(&earlier[..previous.unwrap_or(0)]) {
        1.. if reverted == 0 => offer("Revert", "down", None),
        also => offer(&with_others("Revert", also, reverted), "to", Some(target)),
    };
    vec![look("Applied"), revert, offer("Redo", "redo", Some(version))]
}

/// `Revert (also reverts 2 later migrations)`.
fn with_others(action: &str, applied: usize, reverted: usize) -> String {
    let others = [("applies", applied, "earlier migration"), ("reverts", reverted, "later migration")];
    let others = others.into_iter().filter(|(_, count, _)| *count > 0);
    let others: Vec<_> = others.map(|(verb, count, noun)| format!("{verb} {}", counted(count, noun))).collect();
    if others.is_empty() { action.into() } else { format!("{action} (also {})", others.join(" and ")) }
}

fn offer(title: &str, action: &str, version: Option<&str>) -> Offer {
    let mut arguments = json!({ "action": action });
    if let Some(version) = version {
        arguments["version"] = version.into();
    }
    Offer { title: title.into(), label: title.into(), command: "migrate", arguments }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The state and the main offer of one among three migrations.
    fn check(index: usize, applied: &[&str]) -> String {
        let files = ["1", "2", "3"].map(|it| MigrationFile { version: it.into(), name: it.into(), path: it.into() });
        let applied: Vec<_> = applied.iter().map(|version| version.to_string()).collect();
        let offers = offers(&files, index, Some(&applied));
        let word = |key: &str| offers[1].arguments[key].as_str().unwrap_or("-").to_owned();
        format!("{}: {} = {} {}", offers[0].label, offers[1].label, word("action"), word("version"))
    }

    #[test]
    fn an_offer_acts_on_its_own_migration_and_names_the_others() {
        assert_eq!(check(2, &["1", "2", "3"]), "Applied: Revert = to 2");
        assert_eq!(check(0, &["1", "2", "3"]), "Applied: Revert (also reverts 2 later migrations) = to 0");
        assert_eq!(check(2, &["2", "3"]), "Applied: Revert = down -");
        assert_eq!(check(1, &["1"]), "Pending: Apply = to 2");
        assert_eq!(check(2, &["1"]), "Pending: Apply (also applies 1 earlier migration) = to 3");
        assert_eq!(check(1, &["1", "3"]), "Pending: Apply = up -");
    }
}
