use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use project::App;
use tempfile::TempDir;

use super::*;

const BOAT: &str = "app/models/Boat.cfc";

fn store() -> (Store, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in [("config/routes.cfm", ""), (BOAT, "component { function one() {} }")] {
        fs::create_dir_all(folder.path().join(folder_of(path))).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    (Store::new(App::at(folder.path()).unwrap()), folder)
}

#[derive(PartialEq)]
struct Functions(usize);

fn functions(db: &Db) -> usize {
    db.derive_stable(BOAT, |db, path| Functions(db.source(path).unwrap().functions().count())).0
}

#[test]
fn an_edit_parses_nothing() {
    let (mut store, _folder) = store();
    let buffers = ["component {}", "component { function two() {} }"].map(|text| {
        store.set_buffer(BOAT, text);
        store.db().tables().buffers[BOAT].clone()
    });
    assert!(buffers.iter().all(|buffer| !buffer.is_parsed()));
    assert_eq!(functions(&store.db()), 1);
    assert!(!buffers[0].is_parsed());
}

#[test]
fn a_stable_value_is_rechecked_only_for_what_rests_on_it() {
    let doubled = |db: &Db| db.derive("doubled", |db| 2 * functions(db));
    let other = |db: &Db| db.derive("other", |db| db.source("config/routes.cfm").is_some());
    let (mut store, _folder) = store();
    let (unrelated, before) = (other(&store.db()), doubled(&store.db()));

    store.set_buffer(BOAT, "component { function renamed() {} }");
    assert!(Arc::ptr_eq(&unrelated, &other(&store.db())));
    assert!(!store.db().tables().buffers[BOAT].is_parsed());
    assert!(Arc::ptr_eq(&before, &doubled(&store.db())));

    store.set_buffer(BOAT, "component { function one() {} function two() {} }");
    assert_eq!((*before, *doubled(&store.db())), (2, 4));
}

#[test]
fn work_that_stops_early_is_not_kept() {
    let (store, _folder) = store();
    let db = store.db();
    assert_eq!(db.try_derive::<u8, _>("", |_| Err("stopped")), Err("stopped"));
    assert_eq!((*db.derive("", |_| 1u8), *db.derive("", |_| 2u8)), (1, 1));
}

#[test]
fn a_value_that_was_computed_from_stamps_follows_the_disk() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    let read = |db: &Db| db.derive("", |db| (db.stamp(BOAT), READS.fetch_add(1, Ordering::Relaxed))).1;
    let (mut store, folder) = store();
    assert_eq!((read(&store.db()), store.refresh(), read(&store.db())), (0, false, 0));
    fs::write(folder.path().join(BOAT), "component {}").unwrap();
    assert_eq!((store.refresh(), read(&store.db())), (true, 1));
}

#[test]
fn a_panic_in_the_parser_leaves_a_file_that_says_so() {
    let source = Source::parsed_by(BOAT, || panic!("a bug in the parser"));
    assert!(source.crashed && source.has_errors());
}
