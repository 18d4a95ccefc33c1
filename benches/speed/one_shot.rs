//! Commands that start a process each.

use std::{fs, process::Stdio};

use rayon::prelude::*;
use serde_json::json;

use crate::{
    support::{Sandbox, agent::Agent},
    timing::{medians, memory, time},
};

fn run(sandbox: &Sandbox, arguments: &[&str]) -> f64 {
    let mut command = sandbox.command(arguments);
    time(|| assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{arguments:?}"))
}

pub struct StartUp {
    pub version: f64,
    pub generate: f64,
    pub list_tools: f64,
}

pub fn start_up(sandbox: &Sandbox) -> StartUp {
    let app = project::App::at(&sandbox.root).unwrap();
    let mut generate = || {
        let taken = run(sandbox, &["generate", "model", "Gizmo", "title:required", "body:text"]);
        let migration = app.migration_files().pop().unwrap().path;
        for path in [migration, app.path_in(project::Folder::Models, "Gizmo.cfc")] {
            fs::remove_file(app.absolute(&path)).unwrap();
        }
        taken
    };
    let mut list_tools = || {
        let mut agent = None;
        time(|| {
            let agent = agent.insert(Agent::start(sandbox));
            agent.request("initialize", json!({}));
            agent.request("tools/list", json!({}));
        })
    };
    let [version, generate, list_tools] =
        medians(101, [&mut || run(sandbox, &["--version"]), &mut generate, &mut list_tools]);
    StartUp { version, generate, list_tools }
}

pub struct Analysis {
    pub read_and_parse: f64,
    pub cold: f64,
    /// Over MCP, after one edit.
    pub again: f64,
    pub peak_megabytes: f64,
}

pub fn analysis(sandbox: &Sandbox, edited: &str) -> Analysis {
    let paths = project::index::Snapshot::of(project::App::at(&sandbox.root).unwrap()).files();
    let parse = |path: &String| drop(syntax::parse(&project::text::read(&sandbox.root.join(path)).unwrap()));
    let mut agent = Agent::start(sandbox);
    agent.call("analyze", json!({}));
    let peak_megabytes = memory(agent.server.id(), "VmHWM");
    let mut again = || {
        sandbox.write(edited, sandbox.read(edited) + "\n");
        time(|| _ = agent.call("analyze", json!({})))
    };
    let mut read_and_parse = || time(|| paths.par_iter().for_each(parse));
    let [read_and_parse, cold, again] =
        medians(5, [&mut read_and_parse, &mut || run(sandbox, &["analyze", "--json"]), &mut again]);
    Analysis { read_and_parse, cold, again, peak_megabytes }
}
