//! The schema file together with the migrations. The file may be older than all of them, newer, or in between.

use std::collections::HashSet;

use super::{
    SchemaFile,
    replay::{History, Migration},
    step::{Change, Step, TableName},
    table::TableOrigin,
    tables::Tables,
    whole::{Schema, SchemaProblem, SchemaProblemKind},
};

pub fn combine(file: &SchemaFile, history: &History) -> Schema {
    let listed: HashSet<&str> = file.versions.iter().map(String::as_str).collect();
    let shown = if listed.is_empty() { count_shown(&file.tables, &history.migrations) } else { 0 };
    let (earlier, later): (Vec<_>, Vec<_>) = (history.migrations.iter().enumerate())
        .partition(|(position, migration)| *position < shown || listed.contains(migration.version.as_str()));

    // The file settles what the earlier ones leave in doubt. What they surely add still counts, since one of them
    // may have been edited and run again after the dump.
    let mut migrated = Tables::new(TableOrigin::Migrations);
    for (step, certain) in earlier.iter().flat_map(|(_, migration)| &migration.steps) {
        migrated.apply(step, *certain);
    }
    let mut tables = file.tables.clone();
    for table in migrated.into_list() {
        let takes_columns = table.complete || listed.is_empty();
        tables.absorb(table, takes_columns);
    }

    tables.origin = TableOrigin::Migrations;
    for (step, certain) in later.iter().flat_map(|(_, migration)| &migration.steps) {
        tables.apply(step, *certain);
    }
    let mut schema = Schema::of(tables, true, Vec::new());
    // The file may explain a table that the migrations change without creating it.
    let stands = |problem: &&SchemaProblem| {
        let is_unexplained = schema.table(&problem.name).is_some_and(|table| table.origin == TableOrigin::Migrations);
        let is_created_later = history.schema.table(&problem.name).is_some_and(|table| table.complete);
        problem.kind != SchemaProblemKind::UnknownTable || is_unexplained || (is_created_later && !listed.is_empty())
    };
    schema.problems = history.schema.problems.iter().filter(stands).cloned().collect();
    schema
}

/// How many migrations had run when the file was written: all up to the last that makes something which it has.
fn count_shown(file: &Tables, migrations: &[Migration]) -> usize {
    // A name that was removed and is made again may be in the file from its first life.
    let mut removed = HashSet::new();
    let key = |table: &TableName, column: &str| (table.name.text.to_lowercase(), column.to_lowercase());
    let mut count = 0;
    for (position, migration) in migrations.iter().enumerate() {
        for (step, _) in &migration.steps {
            let Step::On(table, change) = step else { continue };
            let renamed;
            let made = match change {
                Change::Create { if_absent: false, .. } => Some((table, "")),
                Change::AddColumn(column) => Some((table, column.name.as_str())),
                Change::RenameColumn(_, new) => Some((table, new.text.as_str())),
                Change::Rename(new) => {
                    renamed = TableName::from(new.clone());
                    Some((&renamed, ""))
                }
                _ => None,
            };
            match change {
                Change::Drop | Change::Rename(_) => _ = removed.insert(key(table, "")),
                Change::DropColumn(old) | Change::RenameColumn(old, _) => _ = removed.insert(key(table, old)),
                _ => {}
            }
            let is_in_file = |&(table, column): &(&TableName, &str)| {
                file.get(table).is_some_and(|table| column.is_empty() || table.column(column).is_some())
                    && !removed.contains(&key(table, ""))
                    && !removed.contains(&key(table, column))
            };
            if made.as_ref().is_some_and(is_in_file) {
                count = position + 1;
            }
        }
    }
    count
}
