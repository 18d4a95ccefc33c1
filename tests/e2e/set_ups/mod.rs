//! The databases, settings and machines that people have.

mod databases;
mod doctor;
mod drivers;
mod machine;
mod variables;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn app_cfm(app: &Sandbox, code: &str) {
    app.write("config/app.cfm", format!("<cfscript>\n{code}\n</cfscript>"));
}

/// The message and the hint of a failed command.
fn complaint(report: &Value) -> String {
    let error = &report["error"];
    format!("{} {}", error["message"].as_str().unwrap(), error["hint"].as_str().unwrap())
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// A port on which nothing listens.
fn closed_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
