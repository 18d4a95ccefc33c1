//! `deploy`, with a stand-in for the official CLI, which would need real hosts.
#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::support::{BINARY, Run, Sandbox};

const STAND_IN: &str = r#"#!/bin/sh
if [ "$1" = version ]; then printf '%s\nLuCLI 0.3.7\n' "${SAYS-Wheels 4.0.5 (stable)}"; exit; fi
: > ran
printf '%s\n' "$@"
case "$2" in
  audit) printf '\033[31mlogin with hunter2hunter2 failed\033[0m\n' >&2; exit 7 ;;
  setup) printf '%s\n' "key $DEPLOY_KEY" '[a] docker login example.test -u me -p from a vault' ;;
  details) while [ ! -e seen ]; do /bin/sleep 0.05; done ;;
esac
"#;

fn app() -> Sandbox {
    let app = Sandbox::blog();
    app.write("bin/wheels", STAND_IN);
    fs::set_permissions(app.root.join("bin/wheels"), fs::Permissions::from_mode(0o755)).unwrap();
    app
}

fn deploy(app: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = app.command(&["deploy"]);
    command.args(arguments).env("PATH", app.root.join("bin"));
    command
}

#[apply(test!)]
fn nothing_runs_without_a_verb_and_its_consent() {
    let app = app();
    for (line, code) in [
        ("--yes", "bad_input"),
        ("deplyo --yes", "bad_input"),
        ("app --yes", "bad_input"),
        ("print-secrets --yes", "bad_input"),
        ("secrets print --yes", "bad_input"),
        ("app details arg2=remove", "bad_input"),
        ("exec dry-run=false --dry-run", "bad_input"),
        ("init --dry-run", "bad_input"),
        ("deploy", "needs_consent"),
        ("exec uptime", "needs_consent"),
        ("app stop", "needs_consent"),
        ("prune images", "needs_consent"),
    ] {
        let report = Run::of(deploy(&app, &["--json"]).args(line.split(' '))).expect(2).json();
        assert_eq!(report["error"]["code"], code, "{line}");
    }
    assert!(!app.root.join("ran").exists());

    // A link to this program is not the official CLI.
    fs::remove_file(app.root.join("bin/wheels")).unwrap();
    std::os::unix::fs::symlink(BINARY, app.root.join("bin/wheels")).unwrap();
    assert_eq!(Run::of(&mut deploy(&app, &["version", "--json"])).expect(3).json()["error"]["code"], "no_program");
}

#[apply(test!)]
fn arguments_arrive_as_a_list_and_output_as_it_is_written() {
    let app = app();
    let output =
        |arguments: &[&str], exit| Run::of(deploy(&app, arguments).arg("--json")).expect(exit).json()["output"].take();
    assert_eq!(
        output(&["server", "exec", "echo $HOME; id", "--host", "a 'b'", "--yes"], 0),
        json!(["deploy", "exec", "echo $HOME; id", "--host=a 'b'"])
    );
    assert_eq!(output(&["app", "logs", "--tail=5"], 0), json!(["deploy", "app", "logs", "--tail=5"]));
    assert_eq!(
        output(&["deploy", "--version=1", "--dry-run"], 0),
        json!(["deploy", "deploy", "--release=1", "--dry-run"])
    );
    assert_eq!(output(&["remove", "--confirm"], 0), json!(["deploy", "remove", "--confirm"]));
    app.write(".kamal/secrets", "REGISTRY_LOGIN=hunter2hunter2\n");
    assert_eq!(output(&["audit"], 1)[2], "login with *** failed");

    // The stand-in ends only after its first line has been read here.
    let mut running = deploy(&app, &["details"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "deploy");
    app.write("seen", "");
    assert_eq!(lines.collect::<Vec<_>>(), ["details", "`wheels deploy details` finished."]);
    assert!(running.wait().unwrap().success());
}

#[apply(test!)]
fn a_cli_that_would_misread_the_options_is_not_run() {
    let app = app();
    for (says, line, code) in [
        ("Wheels 4.0.3 (stable)", "deploy --release=1 --dry-run", "bad_input"),
        ("Wheels 4.0.3 (stable)", "deploy --release=1 --dry-run --yes", "bad_input"),
        ("Wheels 4.0.3 (stable)", "prune all --keep=1 --yes", "bad_input"),
        ("Wheels 4.0.3 (stable)", "app stop --host=0 --yes", "bad_input"),
        ("Wheels 4.0.3 (stable)", "lock acquire --message=Yes --dry-run", "bad_input"),
        ("Wheels 4.0.4-snapshot.7", "deploy --release=1.0 --yes", "bad_input"),
        ("", "deploy --release=01 --dry-run", "bad_input"),
        ("Wheels 4.0.5 (stable)", "deploy --destination=false --yes", "bad_input"),
        ("Wheels 4.0.2 (stable)", "deploy --config=staging.yml --yes", "bad_input"),
        ("Wheels 4.0.2 (stable)", "app stop --role=jobs --yes", "bad_input"),
        ("Wheels 4.0.0 (stable)", "deploy --release=v2 --yes", "bad_input"),
        ("Wheels 4.0.3 (stable)", "deploy --release=v2 --dry-run", "needs_consent"),
        ("", "remove --dry-run", "needs_consent"),
    ] {
        let report = Run::of(deploy(&app, &["--json"]).args(line.split(' ')).env("SAYS", says)).expect(2).json();
        assert_eq!(report["error"]["code"], code, "{says}: {line}");
    }
    assert!(!app.root.join("ran").exists());

    for (says, line) in [
        ("Wheels 4.0.3 (stable)", "deploy --release=v2 --dry-run --yes"),
        ("Wheels 4.0.3 (stable)", "details --destination=staging --dry-run"),
        ("Wheels 4.0.4 (stable)", "deploy --release=1 --dry-run"),
        ("Wheels 4.1.0 (stable)", "prune all --keep=0 --dry-run"),
    ] {
        app.write("seen", "");
        let report = Run::of(deploy(&app, &["--json"]).args(line.split(' ')).env("SAYS", says)).expect(0).json();
        assert_eq!(report["output"].as_array().unwrap().last().unwrap(), "--dry-run", "{says}: {line}");
    }
}

#[apply(test!)]
fn secrets_that_the_file_only_refers_to_are_hidden_too() {
    let app = app();
    app.write(".kamal/secrets-common", "KEY=\"${DEPLOY_KEY}\"\r\nLOGIN=$(vault read login)\r\n");
    let run = Run::of(deploy(&app, &["setup", "--dry-run"]).env("DEPLOY_KEY", "first-half\nsecond-half")).expect(0);
    assert!(run.stdout.contains("key ***\n***\n[a] docker login example.test -u me -p ***\n"), "{}", run.stdout);
}
