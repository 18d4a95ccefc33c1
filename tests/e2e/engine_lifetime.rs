//! Starting, sharing and ending the engine, and what can go wrong before Wheels runs. Needs Java, but no Wheels.

use std::{
    fs,
    net::TcpStream,
    path::Path,
    process::{Child, Stdio},
};

use serde_json::Value;

use crate::support::{Run, Sandbox, java, wait_until};

/// The sample app with just enough of `vendor/wheels` for the engine to start. Its `config/app.cfm` runs for real.
fn app_before_wheels() -> Sandbox {
    let app = Sandbox::blog();
    app.write("vendor/wheels/Model.cfc", "component {}");
    app
}

fn engine(app: &Sandbox) -> Value {
    app.json(&["engine", "status"], 0)["engines"][0].clone()
}

#[track_caller]
fn wait_for_exit(engine: &Value) {
    let port = engine["port"].as_u64().unwrap() as u16;
    wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_err());
}

/// Starts a command, and returns once `path`, which it runs, is in an endless loop.
fn hang(app: &Sandbox, path: &str, wrap: fn(&str) -> String, arguments: &[&str]) -> Child {
    app.write(path, wrap("fileWrite(expandPath('/../looping'), ''); while (true) { sleep(10); }"));
    let client = app.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| app.root.join("looping").exists());
    client
}

#[apply(test!)]
fn says_what_is_missing() {
    assert_eq!(Sandbox::empty().json(&["migrate"], 3)["error"]["code"], "no_app");
    assert_eq!(Sandbox::blog().json(&["test"], 3)["error"]["code"], "no_framework");

    let app = app_before_wheels();
    let before = app.files();
    let bare = || {
        let mut command = app.command(&["migrate", "--json"]);
        command.env("PATH", "").env_remove("JAVA_HOME").env("HOME", app.home()).env("USERPROFILE", app.home());
        command
    };
    assert_eq!(Run::of(&mut bare()).expect(3).json()["error"]["code"], "no_java");

    let java = java();
    let java_home = java.canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned();
    // A jar with the right name and the wrong content does not count.
    let jars = app.home().join("engine/jars");
    fs::create_dir_all(&jars).unwrap();
    fs::write(jars.join(format!("lucee-{}.jar", engine::LUCEE_VERSION)), "not Lucee").unwrap();
    let error = Run::of(bare().env("JAVA_HOME", java_home)).expect(3).json()["error"].clone();
    assert!(error["code"] == "no_engine" && error["hint"].as_str().unwrap().contains("Maven"), "{error}");
    assert!(app.files() == before);
}

#[apply(test!)]
fn is_shared_reports_start_up_faults_and_ends_with_a_killed_client() {
    java();
    let app = app_before_wheels();
    assert_eq!(app.json(&["engine", "install"], 0)["jars"].as_array().unwrap().len(), 13);
    assert_eq!(app.json(&["engine", "status"], 0)["running"], false);

    app.replace("config/environment.cfm", "\"development\"", "env('STAGE', 'development')");
    app.write(".env", "STAGE=production");
    assert_eq!(app.json(&["migrate"], 2)["error"]["code"], "needs_consent");
    let first = engine(&app);
    // With consent it goes on to Wheels, which is not there.
    assert_eq!(app.json(&["migrate", "--yes"], 1)["problems"][0]["path"], "public/Application.cfc");
    app.write(".env", "");

    app.replace("config/app.cfm", "db/test.sqlite", "db/./development.sqlite");
    assert_eq!(app.json(&["test"], 3)["error"]["code"], "no_database");

    app.write("config/app.cfm", "<cfscript>\n\nx = {password: 'hunter2' oops};</cfscript>");
    let report = app.json(&["migrate", "info"], 1);
    assert!(report["summary"].as_str().unwrap().contains("config/app.cfm:3"), "{report}");
    assert!(!report.to_string().contains("hunter2"), "{report}");
    assert_eq!(engine(&app)["pid"], first["pid"]);

    let mut client = hang(&app, "config/app.cfm", |code| format!("<cfscript>{code}</cfscript>"), &["test"]);
    assert_eq!(engine(&app)["busy"], true);
    client.kill().unwrap();
    client.wait().unwrap();
    wait_for_exit(&first);
}

#[apply(test!)]
fn outlives_its_client_and_exits_when_idle() {
    java();
    let app = app_before_wheels();
    let mut command = app.command(&["migrate"]);
    command.env("WHEELS_LSP_IDLE_SECONDS", "5");
    // As a shell does, so that Ctrl-C can be sent to the whole group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let client = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let group = format!("-{}", client.id());
    // This returns only if the engine holds neither pipe.
    Run::from(client.wait_with_output().unwrap()).expect(1);
    if cfg!(unix) {
        let signalled = Run::of(app.inside("sh").args(["-c", "kill -s 0 -- \"$0\"", &group]));
        assert_ne!(signalled.code, 0, "the engine is in its client's process group");
    }
    wait_for_exit(&engine(&app));
}

#[apply(test!)]
fn no_start_up_code_runs_that_was_left_in_lucees_folder() {
    java();
    let app = app_before_wheels();
    app.json(&["migrate"], 1);
    let lucee = Path::new(engine(&app)["log"].as_str().unwrap()).with_file_name("lucee-server");
    app.json(&["engine", "stop"], 0);

    let exits =
        "component { function onServerStart() { createObject('java', 'java.lang.Runtime').getRuntime().halt(1); } }";
    fs::write(lucee.join("context/context/Server.cfc"), exits).unwrap();
    app.json(&["migrate"], 1);
    assert!(engine(&app)["pid"].is_number());
}

#[apply(test!)]
fn a_killed_client_ends_its_test_but_not_its_migration() {
    let app = Sandbox::blog_on_wheels();
    let spec = |code: &str| format!("component extends='wheels.WheelsTest' {{ function testLoop() {{ {code} }} }}");
    let mut client = hang(&app, "tests/specs/LoopSpec.cfc", spec, &["test", "Loop"]);
    let looping = engine(&app);
    client.kill().unwrap();
    client.wait().unwrap();

    app.json(&["test", "models"], 0);
    let next = engine(&app);
    assert_ne!(next["pid"], looping["pid"]);

    let migration = |up: &str| format!("component extends='wheels.migrator.Migration' {{ function up() {{ {up} }} }}");
    let slow = "fileWrite(expandPath('/../reached'), ''); while (fileExists(expandPath('/../reached'))) { sleep(10); }";
    app.write("app/migrator/migrations/001_slow.cfc", migration(slow));
    let mut client = app.command(&["migrate"]).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| app.root.join("reached").exists());
    client.kill().unwrap();
    client.wait().unwrap();
    fs::remove_file(app.root.join("reached")).unwrap();
    let report = app.json(&["migrate", "info"], 0);
    assert_eq!((&report["version"], &report["pending"][0]), (&"001".into(), &"20260101120000".into()));

    assert_eq!(app.json(&["engine", "stop"], 0)["stopped"][0]["pid"], next["pid"]);
    assert!(engine(&app).is_null());
}
