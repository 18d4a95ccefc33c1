//! Finds a SQL file in the app that would describe its database.

use std::{cmp::Reverse, io::Read};

use wheels::{SchemaFile, Snapshot};

const MAX_FILES: usize = 200;
/// Of each file. Enough to tell a dump by.
const MAX_BYTES: u64 = 16 << 20;
/// Other people's code, and the SQL that the migrators log for each migration.
const SKIPPED: &[&str] = &["vendor", "wheels", "plugins", "testbox", "modules", "node_modules", "web-inf"];
const LOGS: &[&str] = &["migrator/sql", "db/sql"];

pub struct Dump {
    pub path: String,
    pub tables: usize,
    /// The models whose columns it knows, and the source does not.
    pub gained_models: usize,
}

/// The most useful one that is not in use.
pub fn unused(snapshot: &Snapshot) -> Option<Dump> {
    let (schema, in_use) = (snapshot.schema(), snapshot.schema_path());
    let used: Vec<_> = snapshot.model_names().iter().filter_map(|name| snapshot.model(name).table.clone()).collect();
    let has_file = snapshot.schema_file().is_some();
    let rated = sql_files(snapshot).into_iter().filter(|path| *path != in_use).filter_map(|path| {
        let own = SchemaFile::read(&path, snapshot.stream(&path).ok()?.take(MAX_BYTES)).schema();
        let known: Vec<_> = used.iter().filter(|name| own.table(name).is_some_and(|table| table.complete)).collect();
        let gained_models = known.iter().filter(|name| !schema.table(name).is_some_and(|it| it.complete)).count();
        let tables = own.tables.iter().filter(|table| table.complete).count();
        let is_of_this_app = if used.is_empty() { tables > 0 } else { 2 * known.len() >= used.len() };
        (gained_models > 0 || (!has_file && is_of_this_app)).then_some(Dump { path, tables, gained_models })
    });
    rated.min_by_key(|dump| Reverse((dump.gained_models, dump.tables)))
}

/// The largest first.
fn sql_files(snapshot: &Snapshot) -> Vec<String> {
    let app = snapshot.app();
    let is_skipped = |entry: &ignore::DirEntry| {
        syntax::is_one_of(&entry.file_name().to_string_lossy(), SKIPPED)
            || LOGS.iter().any(|it| entry.path().ends_with(it))
    };
    let mut walk = ignore::WalkBuilder::new(app.root());
    walk.standard_filters(false).hidden(true).filter_entry(move |entry| !is_skipped(entry));
    let is_sql = |entry: &ignore::DirEntry| entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("sql"));
    let sized = |entry: ignore::DirEntry| Some((Reverse(entry.metadata().ok()?.len()), app.relative(entry.path())?));
    let mut files: Vec<_> = walk.build().flatten().filter(is_sql).filter_map(sized).collect();
    files.sort();
    files.into_iter().take(MAX_FILES).map(|(_, path)| path).collect()
}
