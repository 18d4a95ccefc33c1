//! The SQL and the migrations that could not be read.

use syntax::Span;
use wheels::{Place, Snapshot};

use super::wording::{Limit, OF_COLUMNS};

/// More statements than this become one limit.
const MAX_NAMED: usize = 10;

/// With `only`, those that bear on the table of this name.
pub(super) fn limits(snapshot: &Snapshot, only: Option<&str>) -> Vec<Limit> {
    let limit = |reason: String, hint: &str, place: &Place| Limit {
        reason,
        hint: hint.into(),
        place: Some(place.clone()),
        rules: OF_COLUMNS.to_vec(),
    };
    let (schema, path) = (snapshot.schema(), snapshot.schema_path());
    let hint_for = |place: &Place| match *place.path == *path {
        true => "Correct the statement, or run `wheels-lsp db dump` to write the file anew.",
        false => "Run `wheels-lsp migrate` and then `wheels-lsp db dump`, which records what it made.",
    };
    let mut limits = Vec::new();
    if let Some(fault) = snapshot.schema_file().and_then(|file| file.fault.clone()) {
        let place = Place { path: path.as_str().into(), span: Span::default(), line: 1 };
        let hint = "Save the database's `CREATE TABLE` statements there as plain text, or run `wheels-lsp db dump`.";
        limits.push(limit(format!("{path} {fault}, so no columns are known from it."), hint, &place));
    }
    // In a migration, this shows as the tables that it leaves incomplete.
    if let Some(place) = schema.unread.iter().find(|place| *place.path == *path) {
        let reason = "A statement cannot be read, and neither can the name of its table, so the file may describe more than is known.";
        limits.push(limit(reason.into(), hint_for(place), place));
    }
    let tables = schema.tables.iter().filter(|table| only.is_none_or(|name| table.name.eq_ignore_ascii_case(name)));
    let unread: Vec<_> = tables.filter_map(|table| Some((&table.name, table.unread.as_ref()?))).collect();
    for (name, place) in unread.iter().take(MAX_NAMED) {
        let reason =
            format!("A statement about `{name}` cannot be read, so only near misses are reported among its columns.");
        limits.push(limit(reason, hint_for(place), place));
    }
    if let Some((_, place)) = unread.get(MAX_NAMED) {
        let reason =
            format!("Of {} tables in all, a statement cannot be read. `inspect schema` marks them.", unread.len());
        limits.push(limit(reason, hint_for(place), place));
    }
    limits
}
