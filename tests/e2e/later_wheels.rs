//! What Wheels 4.1 and 4.2 changed. The tests' Wheels is older, so each adds a stand-in for the part in question.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::json;

use crate::{
    migrate::{POSTS, code, migration},
    support::{Run, Sandbox, dev_server::DevServer, files_in, framework, java},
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

/// Since 4.1, `Model.cfc` includes its functions, where earlier releases mix them into each object.
fn include_model_functions(app: &Sandbox) {
    let mut includes = String::new();
    for path in files_in(&app.root.join("vendor/wheels/model")).iter().filter(|path| path.iter().count() == 1) {
        let name = path.file_stem().unwrap().display();
        let text = app.read(&format!("vendor/wheels/model/{name}.cfc"));
        let functions = &text[text.find("component {").unwrap() + "component {".len()..text.rfind('}').unwrap()];
        app.write(&format!("vendor/wheels/model/{name}.cfm"), format!("<cfscript>{functions}</cfscript>"));
        includes += &format!("include 'model/{name}.cfm';");
    }
    app.replace("vendor/wheels/Model.cfc", r#"$integrateComponents("wheels.model");"#, "");
    app.replace("vendor/wheels/Model.cfc", "function onDIcomplete", &format!("{includes} function onDIcomplete"));
}

#[apply(test!)]
fn a_new_app_works_as_wheels_4_1_builds_models_and_runs_specs() {
    framework();
    java();
    let mut app = Sandbox::empty();
    app.json(&["new", "shop"], 0);
    app.root.push("shop");
    include_model_functions(&app);
    app.json(&["generate", "scaffold", "Item", "name:required:unique", "stock:integer"], 0);
    app.json(&["migrate"], 0);
    let stored = "model('Item').create(name='May 5'); model('Item').findOne(reload=true).name";
    assert_eq!(app.json(&["eval", stored], 0)["value"], "May 5");

    app.replace("tests/populate.cfm", "</cfscript>", "fileAppend(expandPath('/tests/../runs'), 'x');</cfscript>");
    for (version, runs) in [("4.0.5", "x"), ("4.0.5", "x"), ("4.1.0", "xx")] {
        app.write("vendor/wheels/wheels.json", json!({ "version": version }).to_string());
        app.json(&["test"], 0);
        assert_eq!(app.read("runs"), runs);
    }
    assert!(app.json(&["coverage", "models"], 0)["coverage"].is_array());
    assert_eq!(app.json(&["migrate", "diff"], 0)["differences"], json!([]));

    assert_eq!(app.json(&["info"], 0)["environment"], "development");
    app.write(".env", "WHEELS_ENV=testing");
    assert_eq!(app.json(&["info"], 0)["environment"], "testing");
    assert_eq!(app.json(&["eval", "get('environment')"], 0)["value"], "testing");
    app.write(".env", "WHEELS_ENV=prod");
    assert!(app.json(&["eval", "1"], 1).to_string().contains("WHEELS_ENV must be"));
}

#[apply(test!)]
fn on_a_dev_server_the_test_application_sees_new_routes() {
    let app = Sandbox::blog_on_wheels();
    let own_name = "<cfif cgi.path_info contains '/wheels/app/tests'><cfset this.name &= '_wheelsTest'></cfif>";
    app.write("vendor/wheels/events/testcontext.cfm", own_name);
    let spec = "component extends='wheels.WheelsTest' { function run() { describe('routes', () => {
        it('runs apart', () => { expect(application.applicationName).toBe('blog_wheelsTest'); });
        it('has the new one', () => { expect(application.wheels.namedRoutePositions).toHaveKey('hello'); });
    }); } }";
    app.write("tests/specs/RoutesSpec.cfc", spec);
    let server = DevServer::start(&app);
    app.use_port(server.port);
    app.write("wheels-lsp.toml", "backend = \"server\"\n");

    assert_eq!(app.json(&["test", "Routes"], 1)["passed"], 1);
    app.replace("config/routes.cfm", "mapper()", "mapper().get(name='hello', to='main##index')");
    assert_eq!(app.json(&["test", "Routes"], 0)["passed"], 2);
    // The app itself was not restarted.
    assert_eq!(app.json(&["request", "GET", "/hello"], 1)["status"], 404);
}

#[apply(test!)]
fn the_built_in_signatures_follow_the_release() {
    let app = Sandbox::blog();
    let model = "component extends='Model' { function config() { afterCommit('tell'); } private function tell() {} }";
    app.write("app/models/Note.cfc", model);
    let knows = |name: &str| {
        let report = app.run(&["lookup", name, "--json"]).json();
        report["functions"][0]["name"] == name
    };
    let reports_callback = || app.run(&["analyze", "app/models/Note.cfc"]).stdout.contains("afterCommit");
    assert!(knows("afterCommit") && !reports_callback());
    assert!(!app.json(&["inspect", "unused"], 0).to_string().contains("\"tell\""));

    for (range, has_policies, has_callback) in [("4.0.5", false, false), ("^4.1.2", true, false), ("^4.2", true, true)]
    {
        app.write("box.json", json!({ "dependencies": { "wheels-core": range } }).to_string());
        assert_eq!((knows("policyScope"), knows("afterCommit")), (has_policies, has_callback), "{range}");
    }
    app.write("box.json", r#"{"dependencies": {"wheels-core": "4.0.5"}}"#);
    assert!(reports_callback());
}
