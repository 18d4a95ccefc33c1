use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use project::App;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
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
fn an_app_inside_the_app_is_no_part_of_it() {
    let (store, folder) = store();
    for path in ["copy/config/routes.cfm", "copy/models/Boat.cfc", "copy/wheels/index.cfm", "pages/wheels/index.cfm"] {
        fs::create_dir_all(folder.path().join(folder_of(path))).unwrap();
        fs::write(folder.path().join(path), "").unwrap();
    }
    assert_eq!(store.db().files(), [BOAT, "config/routes.cfm", "pages/wheels/index.cfm"]);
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

const FILES: usize = 4;
const VALUES: usize = 24;

fn number_in(db: &Db, file: usize) -> usize {
    db.source(&format!("{}.cfm", file % FILES)).map_or(0, |source| source.text().len())
}

/// What a value reads depends on what it has read, and it often comes out as it was.
fn formula(db: &Db, id: usize, value_of: fn(&Db, usize) -> usize) -> usize {
    if id < FILES {
        return number_in(db, id) / 2;
    }
    let first = value_of(db, id * 7 % (id - 1));
    (first + value_of(db, (first * 5 + id / 2) % id)) % 3
}

fn afresh(db: &Db, id: usize) -> usize {
    formula(db, id, afresh)
}

fn derived(db: &Db, id: usize) -> usize {
    match id % 3 {
        0 => *db.derive(&id.to_string(), |db| formula(db, id, derived)),
        _ => *db.derive_stable(&id.to_string(), |db, id| formula(db, id.parse().unwrap(), derived)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn kept_values_are_those_of_a_fresh_start(steps in vec((0..4u8, 0..VALUES, 0..6usize), 1..80)) {
        let (mut store, _folder) = store();
        for (step, id, length) in steps {
            match step {
                0 => store.set_buffer(&format!("{}.cfm", id % FILES), &"x".repeat(length)),
                1 => store.db().recheck_all(),
                _ => prop_assert_eq!(derived(&store.db(), id), afresh(&store.db(), id)),
            }
        }
    }
}

/// How often each letter stands in the model's file.
struct Letters(String);

static ROWS_READ: AtomicUsize = AtomicUsize::new(0);

impl LookupTable for Letters {
    type Row = usize;

    fn build(db: &Db) -> Self {
        Self(db.source(BOAT).unwrap().text().to_owned())
    }

    fn row(&self, letter: &str) -> usize {
        ROWS_READ.fetch_add(1, Ordering::Relaxed);
        self.0.matches(letter).count()
    }

    fn changed_keys(&self, before: &Self) -> Vec<&str> {
        ["a", "b", "c"].into_iter().filter(|letter| self.0.matches(letter).ne(before.0.matches(letter))).collect()
    }
}

#[test]
fn an_edit_reads_again_only_the_rows_that_it_changes() {
    let count = |db: &Db| ["a", "b", "c"].map(|letter| *db.derive(letter, |db| *db.row::<Letters>(letter) as u8));
    let (mut store, _folder) = store();
    store.set_buffer(BOAT, "abc");
    assert_eq!((count(&store.db()), ROWS_READ.load(Ordering::Relaxed)), ([1, 1, 1], 3));

    store.set_buffer(BOAT, "abbc");
    assert_eq!((count(&store.db()), ROWS_READ.load(Ordering::Relaxed)), ([1, 2, 1], 4));

    store.set_buffer(BOAT, "abb");
    store.db().recheck_all();
    assert_eq!((count(&store.db()), ROWS_READ.load(Ordering::Relaxed)), ([1, 2, 0], 5));
}
