//! Under default settings, running an app loses no data, sends nothing and reports no false success.

mod consent;
mod cut_off;
mod databases;
mod drops;
pub mod h2;
mod isolation;
mod mail;
mod sql_reading;
mod test_database;
mod warm;

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// Writes `NameSpec.cfc` with one case, whose `body` starts on line 3.
fn spec(app: &Sandbox, name: &str, body: &str) {
    let suite = format!("describe('{name}', function() {{\nit('works', function() {{\n{body}\n}}); }});");
    let component = format!("component extends='wheels.WheelsTest' {{ function run() {{ {suite} }} }}");
    app.write(&format!("tests/specs/{name}Spec.cfc"), component);
}

/// Runs `body` as a spec, and returns the report.
#[track_caller]
fn run_spec(app: &Sandbox, body: &str, exit: i32) -> Value {
    spec(app, "Trial", body);
    app.json(&["test", "TrialSpec"], exit)
}

/// Makes `GET /trial/run` run `code`, and answer with the variable `answer`.
fn action(app: &Sandbox, code: &str) {
    let body = format!("var answer = '';\n{code}\nrenderText('[' & answer & ']');");
    app.write("app/controllers/Trial.cfc", format!("component extends='Controller' {{ function run() {{ {body} }} }}"));
}

const RUN_ACTION: [&str; 3] = ["request", "GET", "/trial/run"];

/// The value of `expression` in the app, on its development database.
#[track_caller]
fn evaluate(app: &Sandbox, expression: &str) -> String {
    action(app, &format!("answer = {expression};"));
    answer(&app.json(&RUN_ACTION, 0))
}

fn answer(report: &Value) -> String {
    report["body"].as_str().unwrap().trim().trim_matches(['[', ']']).into()
}

/// Writes the migration of that version, and returns its path.
fn migration(app: &Sandbox, version: &str, up: &str, down: &str) -> String {
    let path = format!("app/migrator/migrations/{version}_change.cfc");
    let functions = format!("function up() {{ {up} }} function down() {{ {down} }}");
    app.write(&path, format!("component extends='wheels.migrator.Migration' {{ {functions} }}"));
    path
}

fn on_start(app: &Sandbox, code: &str) {
    app.write("app/events/onapplicationstart.cfm", format!("<cfscript>{code}</cfscript>"));
}

/// Runs `line` with `--json` and these variables.
#[track_caller]
fn with_variables(app: &Sandbox, variables: &[(&str, &str)], line: &str, exit: i32) -> Value {
    let mut command = app.command(&line.split(' ').collect::<Vec<_>>());
    Run::of(command.arg("--json").envs(variables.iter().copied())).expect(exit).json()
}

fn engine_pid(app: &Sandbox) -> Value {
    app.json(&["engine", "status"], 0)["engines"][0]["pid"].clone()
}

#[track_caller]
fn assert_says(value: &Value, text: &str) {
    assert!(value.to_string().contains(text), "no `{text}` in {value:#}");
}
