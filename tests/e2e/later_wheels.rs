//! What Wheels 4.1 and 4.2 changed. The tests' Wheels is older, so each adds a stand-in for the part in question.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use crate::{
    migrate::{POSTS, code, migration},
    support::{Run, Sandbox},
};

/// The migrator's functions for its lock. The lease is the file `lease`, which holds `live` or `expired`.
const LOCK: &str = "
    function leaseFile() { return expandPath('/app/../lease'); }
    function migrationLockStatus() {
        var state = fileExists(leaseFile()) ? fileRead(leaseFile()) : '';
        return {held: len(state) > 0, expired: state == 'expired', owner: 'a1', host: 'web-1', heldForSeconds: 90};
    }
    function releaseMigrationLock(force = false) { if (force || migrationLockStatus().expired) fileDelete(leaseFile()); }
    function $acquireMigrationLock() { fileWrite(leaseFile(), 'ours'); return {active: true}; }
    function $renewMigrationLock() { if (fileRead(leaseFile()) != 'ours') throw(message = 'The lease was lost.'); }
    function $releaseMigrationLock(required struct lease) { if (fileRead(leaseFile()) == 'ours') fileDelete(leaseFile()); }
";

fn add_to_migrator(app: &Sandbox, functions: &str) {
    let text = app.read("vendor/wheels/Migrator.cfc");
    app.write("vendor/wheels/Migrator.cfc", format!("{}{functions}}}", &text[..text.rfind('}').unwrap()]));
}

#[apply(test!)]
fn a_migration_may_run_outside_a_transaction() {
    let app = Sandbox::blog_on_wheels();
    let path = migration(&app, "001_tidy", "execute('CREATE TABLE a (id INT)'); execute('VACUUM'); throw('late');", "");
    assert!(app.json(&["migrate"], 1)["problems"][0]["message"].as_str().unwrap().contains("VACUUM"));

    app.replace(&path, "function up", "this.useTransaction = false; function up");
    let failed = app.json(&["migrate"], 1);
    assert_eq!((&failed["problems"][0]["message"], &failed["version"]), (&json!("late"), &json!("0")));
    assert!(failed["warnings"].to_string().contains("was not undone"), "{failed}");

    // The next migration has its transaction again.
    app.replace(&path, "execute('CREATE TABLE a (id INT)');", "execute('DROP TABLE a');");
    app.replace(&path, "throw('late');", "");
    migration(&app, "002_half", "execute('CREATE TABLE b (id INT)'); throw('half');", "");
    let report = app.json(&["migrate"], 1);
    assert_eq!(report["migrated"], json!(["001"]));
    assert!(report["warnings"].to_string().contains("ignores `this.useTransaction`"), "{report}");
    app.json(&["db", "query", "SELECT * FROM b"], 1);

    assert_eq!(app.json(&["migrate", "unlock"], 0)["supported"], false);
    add_to_migrator(&app, "function $migrationStepIsPlaceholder(cfc, method) { return method == 'down'; }");
    assert_eq!(app.json(&["migrate", "down", "--yes"], 1)["version"], "001");

    let migrator = app.read("vendor/wheels/Migrator.cfc");
    app.write("vendor/wheels/Migrator.cfc", migrator.replace("$setVersionAsMigrated", "$record"));
    let refused = app.json(&["migrate"], 1);
    assert!(refused["error"]["message"].as_str().unwrap().contains("has no `$setVersionAsMigrated`"), "{refused}");
    assert_eq!(app.json(&["migrate", "info"], 0)["version"], "001");
}

#[apply(test!)]
fn migrating_takes_turns_by_the_lock() {
    let app = Sandbox::blog_on_wheels();
    add_to_migrator(&app, LOCK);
    let is_locked = || app.root.join("lease").exists();
    migration(&app, "001_first", "announce(fileRead(expandPath('/app/../lease')));", "");
    assert_eq!(app.json(&["migrate", "up"], 0)["steps"][0]["output"], "ours");
    assert!(!is_locked());

    // While this run waits, the holder applies the first of its two migrations.
    app.write("lease", "live");
    migration(&app, "002_second", "throw('It ran twice.');", "");
    let other = "queryExecute(\"INSERT INTO wheels_migrator_versions (version, core_level) VALUES ('002', 1)\", [], \
                 {datasource: 'blog'}); fileDelete(leaseFile());";
    let finish = format!("if (fileExists(leaseFile() & '-ends')) {{ fileDelete(leaseFile() & '-ends'); {other} }}");
    app.replace(
        "vendor/wheels/Migrator.cfc",
        "var state = fileExists(l",
        &format!("{finish} var state = fileExists(l"),
    );
    let mut waiting =
        app.command(&["migrate", "--json"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("web-1")));
    app.write("lease-ends", "");
    assert_eq!(Run::from(waiting.wait_with_output().unwrap()).expect(0).json()["migrated"], json!([POSTS]));

    app.write("lease", "live");
    app.replace("config/settings.cfm", "</cfscript>", "set(migrationLockTimeout=0);</cfscript>");
    let refused = app.json(&["migrate", "down", "--yes"], 2);
    assert!(code(&refused) == "conflict" && refused["error"]["hint"].as_str().unwrap().contains("migrate unlock"));
    assert_eq!(app.json(&["migrate", "unlock"], 2)["holder"]["host"], "web-1");
    assert_eq!(app.json(&["migrate", "unlock", "--dry-run"], 0)["released"], false);
    assert!(is_locked());
    assert_eq!(app.json(&["migrate", "unlock", "--force"], 0)["released"], true);
    app.write("lease", "expired");
    assert_eq!(app.json(&["migrate", "unlock"], 0)["released"], true);
    assert!(!is_locked());

    // A lease that another process has taken over ends the run before its next step.
    migration(&app, "003_slow", "fileWrite(expandPath('/app/../lease'), 'live');", "");
    migration(&app, "004_after", "", "");
    assert_eq!(app.json(&["migrate"], 1)["pending"], json!(["004"]));
    assert!(is_locked());
}
