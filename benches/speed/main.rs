//! Drives the release binary through its real protocols, and prints ratios taken within this one run.
//!
//! `cargo bench` uses made-up apps of 1,000 and 10,000 files. `cargo bench -- FOLDER` uses a copy of a real one.

#![expect(clippy::print_stdout, reason = "the table is the result")]

mod app;
mod editing;
mod one_shot;
#[path = "../../tests/e2e/support/mod.rs"]
#[expect(dead_code, reason = "shared with the end-to-end tests")]
mod support;
mod timing;

use std::{env, path::Path};

use editing::{Editing, editing};
use one_shot::{Analysis, analysis, start_up};
use support::{Sandbox, copy_folder};

fn main() {
    println!("| Measure | Value | Against | Ratio | Target |\n|---|---|---|---|---|");
    if let Some(folder) = env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        let sandbox = Sandbox::empty();
        copy_folder(Path::new(&folder), &sandbox.root);
        measure(&sandbox, 10_000);
        return;
    }
    heading("1,000 files");
    let small_app = app::generate(1000);
    let (small, small_editing) = measure(&small_app, 10_000);
    if let Some(framework) = support::framework() {
        copy_folder(&framework, &small_app.root.join("vendor/wheels"));
        let with_wheels = analysis(&small_app, &controller(&small_app));
        row("`analyze` with `vendor/wheels`, against without", with_wheels.cold, small.cold, "ms", 1.2);
    }

    heading("10,000 files");
    let (large, large_editing) = measure(&app::generate(10_000), 0);
    heading("10,000 files against 1,000");
    row("`analyze`", large.cold, small.cold, "ms", 12.0);
    row("Its peak memory", large.peak_megabytes, small.peak_megabytes, "MB", 12.0);
    row("Edit to diagnostics", large_editing.diagnostics, small_editing.diagnostics, "ms", 2.0);
    row("Slowest request", slowest_request(&large_editing), slowest_request(&small_editing), "ms", 2.0);
}

fn measure(sandbox: &Sandbox, further_edits: usize) -> (Analysis, Editing) {
    let start = start_up(sandbox);
    row("`generate model`, against `--version`", start.generate, start.version, "ms", 8.0);
    row("MCP from spawn to `tools/list`, against `--version`", start.list_tools, start.version, "ms", 8.0);

    let path = controller(sandbox);
    let analysis = analysis(sandbox, &path);
    row("Cold `analyze`, against only reading and parsing", analysis.cold, analysis.read_and_parse, "ms", 1.5);
    row("`analyze` over MCP after one edit, against cold", analysis.again, analysis.cold, "ms", 0.2);

    let editing = editing(sandbox, &path, further_edits);
    row("Edit to diagnostics, against 3 parses and 2 ms", editing.diagnostics, 3.0 * editing.parse + 2.0, "ms", 1.0);
    row(
        "Slowest of completion, hover and definition, against that",
        slowest_request(&editing),
        editing.diagnostics,
        "ms",
        1.0,
    );
    if further_edits > 0 {
        row("Language server memory, against 80 MB", editing.megabytes, 80.0, "MB", 1.0);
        row("The same after 10,000 more edits, against before", editing.later_megabytes, editing.megabytes, "MB", 1.05);
        row("CPU time in five idle seconds", editing.idle_cpu, 5000.0, "ms", 0.001);
    }
    (analysis, editing)
}

/// The file to edit: the first script controller that names a model.
fn controller(sandbox: &Sandbox) -> String {
    let app = project::App::at(&sandbox.root).expect("the folder is a Wheels app");
    let is_suitable = |path: &String| {
        let text = sandbox.read(path);
        text.contains("model(\"") && !text.contains("<cfcomponent")
    };
    app.files_under(app.folder(project::Folder::Controllers))
        .into_iter()
        .find(is_suitable)
        .expect("a controller names a model")
}

fn slowest_request(editing: &Editing) -> f64 {
    editing.completion.max(editing.hover).max(editing.definition)
}

fn heading(title: &str) {
    println!("| **{title}** | | | | |");
}

fn row(measure: &str, value: f64, against: f64, unit: &str, target: f64) {
    let verdict = if value / against > target { ", missed" } else { "" };
    println!("| {measure} | {value:.1} {unit} | {against:.1} {unit} | {:.2} | {target}{verdict} |", value / against);
}
