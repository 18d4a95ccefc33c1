//! The places where no fix is safe, whatever its rule says.

use std::{collections::HashSet, sync::Arc};

use wheels::{FileKind, Resolved, Snapshot, Source};

use super::Finding;
use crate::check::Check;

/// Makes the finding's fix a likely one if it stands in such a place.
pub(super) fn demote_by_place(check: &Check, finding: &mut Finding) {
    // Wheels unpacks a plugin's zip over its folder, and a new release replaces both.
    if check.is_plugin() {
        finding.fix.take_if(|_| wheels::in_zipped_plugin(&check.source.path).is_some());
        finding.fix.iter_mut().for_each(|fix| fix.safe = false);
    }
    // A fix for an upgrade is judged across it: the new Wheels must do what the old one did, in migrations too.
    if check.is_upgrade || !finding.fix.as_ref().is_some_and(|fix| fix.safe) {
        return;
    }
    if is_part_of_a_migration(check.snapshot, finding.fixed_source())
        || is_caught(finding)
        || is_beside_an_error(check, finding)
    {
        finding.fix.iter_mut().for_each(|fix| fix.safe = false);
    }
}

/// The code around it may have been misread.
fn is_beside_an_error(check: &Check, finding: &Finding) -> bool {
    check.is_cfml() && finding.source.has_errors() && !finding.source.is_damaged(finding.span)
}

/// An app can work by catching what the code throws. A file that does not compile never reaches its own `try`.
fn is_caught(finding: &Finding) -> bool {
    !finding.source.has_errors() && finding.source.node_at(finding.span.start as usize).is_in_try()
}

/// The source cannot tell which migrations have run, so each one counts, with what it extends and includes.
pub fn is_part_of_a_migration(snapshot: &Snapshot, source: &Source) -> bool {
    // The migrator's plugin for Wheels 1 keeps its files in another folder.
    let parent = source.component().and_then(|component| component.extends()?.word());
    snapshot.kind_of(&source.path) == FileKind::Migration
        || parent.is_some_and(|name| name.eq_ignore_ascii_case("plugins.dbmigrate.Migration"))
        || snapshot.derive_stable("", run_by_migrations).0.contains(&source.path)
}

#[derive(PartialEq)]
struct RunByMigrations(HashSet<Arc<str>>);

fn run_by_migrations(snapshot: &Snapshot, _: &str) -> RunByMigrations {
    let mut all = HashSet::new();
    let mut pending: Vec<Arc<str>> = snapshot.migrations().iter().map(|file| file.path.as_str().into()).collect();
    while let Some(path) = pending.pop() {
        let Some(source) = snapshot.source(&path).filter(|_| all.insert(path.clone())) else { continue };
        pending.extend(snapshot.class(&path).lineage.iter().skip(1).cloned());
        for name in source.includes().filter_map(|template| template.constant()) {
            if let Resolved::File(included) = snapshot.resolve_path(&path, &name) {
                pending.push(included.into());
            }
        }
    }
    RunByMigrations(all)
}
