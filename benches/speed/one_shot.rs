//! Commands that start a process each.

use std::{fs, path::Path, process::Stdio};

use serde_json::json;

use crate::{
    support::{BINARY, Sandbox, agent::Agent},
    timing::{children_cpu_time, medians, memory, percentile, time},
};

fn run(sandbox: &Sandbox, program: &str, arguments: &[&str]) -> f64 {
    let mut command = sandbox.inside(program);
    command.args(arguments).stdout(Stdio::null());
    time(|| assert!(command.status().unwrap().success(), "{program} {arguments:?}"))
}

fn generate(sandbox: &Sandbox, program: &str) -> f64 {
    let taken = run(sandbox, program, &["generate", "model", "Gizmo", "title:string", "body:text"]);
    let app = project::App::at(&sandbox.root).unwrap();
    let migrations = app.migration_files().into_iter().map(|file| file.path);
    let made = migrations.filter(|path| path.to_lowercase().contains("gizmo"));
    for path in made.chain([app.path_in(project::Folder::Models, "Gizmo.cfc")]) {
        fs::remove_file(app.absolute(&path)).unwrap();
    }
    taken
}

fn list_tools(sandbox: &Sandbox, program: &str) -> f64 {
    let mut agent = None;
    time(|| {
        let agent = agent.insert(Agent::of(sandbox.inside(program).args(["mcp", "wheels"])));
        agent.request("initialize", json!({}));
        agent.request("tools/list", json!({}));
    })
}

pub struct StartUp {
    pub version: f64,
    pub generate: f64,
    pub list_tools: f64,
}

pub fn start_up(sandbox: &Sandbox) -> StartUp {
    let mut version = || run(sandbox, BINARY, &["--version"]);
    let [version, generate, list_tools] =
        medians(101, [&mut version, &mut || generate(sandbox, BINARY), &mut || list_tools(sandbox, BINARY)]);
    StartUp { version, generate, list_tools }
}

/// Our time and the peer's for generating, listing tools and analysing, which the official CLI spells as we do.
pub fn common_jobs(sandbox: &Sandbox, peer: &str) -> [[f64; 2]; 3] {
    let analyze = |sandbox: &Sandbox, program: &str| run(sandbox, program, &["analyze"]);
    [generate, list_tools, analyze].map(|job| medians(11, [&mut || job(sandbox, BINARY), &mut || job(sandbox, peer)]))
}

pub struct Analysis {
    pub cold: f64,
    /// Over MCP, after one edit.
    pub again: f64,
    pub peak_megabytes: f64,
}

pub fn analysis(sandbox: &Sandbox, edited: &str) -> Analysis {
    let mut agent = Agent::start(sandbox);
    agent.call("analyze", json!({}));
    let peak_megabytes = memory(agent.server.id(), "VmHWM");
    let mut again = || {
        sandbox.write(edited, sandbox.read(edited).replacen('{', "{\n", 1));
        time(|| _ = agent.call("analyze", json!({})))
    };
    let [cold, again] = medians(7, [&mut || analyze(sandbox), &mut again]);
    Analysis { cold, again, peak_megabytes }
}

/// From the second run on.
pub fn analysis_of_each([one, other]: [&Sandbox; 2]) -> [f64; 2] {
    analyze(one);
    medians(7, [&mut || analyze(one), &mut || analyze(other)])
}

/// Our time and that of an earlier release.
pub fn analysis_beside(sandbox: &Sandbox, earlier: &str) -> [f64; 2] {
    medians(7, [&mut || analyze(sandbox), &mut || run(sandbox, earlier, &["analyze", "--json"])])
}

/// The mean over runs that take turns, as Linux counts a child's time in steps of 10 ms. The app is only read.
pub fn processor_time_beside(app: &Path, earlier: &str) -> [f64; 2] {
    const RUNS: u32 = 21;
    let (sandbox, app) = (Sandbox::empty(), std::path::absolute(app).unwrap());
    let spent = |program: &str| {
        let before = children_cpu_time();
        run(&sandbox, program, &["analyze", "--json", "--root", app.to_str().unwrap()]);
        children_cpu_time() - before
    };
    // The first run reads the app's Wheels into the per-user cache.
    _ = [BINARY, earlier].map(spent);
    let runs: Vec<_> = (0..RUNS).map(|_| [BINARY, earlier].map(spent)).collect();
    [0, 1].map(|program| runs.iter().map(|run| run[program]).sum::<f64>() / f64::from(RUNS))
}

fn analyze(sandbox: &Sandbox) -> f64 {
    run(sandbox, BINARY, &["analyze", "--json"])
}

/// The time of the whole command, and the part of it that the engine reports as its own.
pub fn warm_test(sandbox: &Sandbox) -> (f64, f64) {
    let test = |_| {
        let mut report = json!(null);
        let total = time(|| report = sandbox.json(&["test", "PostSpec"], 0));
        (total, report["engineDurationMs"].as_f64().unwrap())
    };
    let (totals, engines): (Vec<_>, Vec<_>) = (0..20).map(test).collect::<Vec<_>>().into_iter().skip(9).unzip();
    sandbox.run(&["engine", "stop"]).expect(0);
    (percentile(0.5, totals), percentile(0.5, engines))
}

/// Our time and that of an earlier release, each with an app and an engine of its own.
pub fn warm_test_beside(earlier: &str) -> [f64; 2] {
    let apps = [Sandbox::blog_on_wheels(), Sandbox::blog_on_wheels()];
    let mut ours = || run(&apps[0], BINARY, &["test", "PostSpec"]);
    let mut theirs = || run(&apps[1], earlier, &["test", "PostSpec"]);
    medians(9, [&mut ours, &mut theirs]);
    medians(21, [&mut ours, &mut theirs])
}
