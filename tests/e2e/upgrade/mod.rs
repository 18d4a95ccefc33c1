//! `upgrade apply`, on small apps as Wheels 1, 2 and 3 laid them out.

mod apps;
mod interruptions;
mod plan;
mod routes;
mod running;
mod versions;

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// Enough of Wheels to be told as one of this version, for the tests that run no CFML.
fn stand_in(app: &Sandbox, folder: &str, version: &str) {
    let manifest = format!(r#"{{"version": "{version}"}}"#);
    for (name, text) in [("Model.cfc", "component {}"), ("Dispatch.cfc", "component {}"), ("wheels.json", &manifest)] {
        app.write(&format!("{folder}/{name}"), text);
    }
}

/// Runs the command with a stand-in of this version as the Wheels to install.
fn run_with(app: &Sandbox, version: &str, arguments: &[&str]) -> Run {
    stand_in(app, "../new-wheels", version);
    Run::of(app.command(arguments).arg("--json").env("WHEELS_FRAMEWORK_PATH", app.root.join("../new-wheels")))
}

fn apply(app: &Sandbox) -> Value {
    run_with(app, "4.0.5", &["upgrade", "apply", "--yes"]).expect(0).json()
}

/// `path:line rule`, or the start of the reason where no rule found it.
fn review(report: &Value) -> Vec<String> {
    let describe = |item: &Value| {
        let reason: Vec<_> = item["reason"].as_str().unwrap().split(' ').take(4).collect();
        let what = item["rule"].as_str().map_or(reason.join(" "), String::from);
        format!("{}:{} {what}", item["path"].as_str().unwrap(), item["line"])
    };
    report["review"].as_array().unwrap().iter().map(describe).collect()
}
