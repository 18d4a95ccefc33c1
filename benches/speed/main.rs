//! Drives the release binary through its real protocols, and prints ratios taken within this one run.
//!
//! `cargo bench --bench speed -- [FOLDER] [--peer PROGRAM] [--earlier PROGRAM [--app FOLDER]...
//! [--packaged PROGRAM] [--only-starts]]`. See docs/speed.md.

#![expect(clippy::print_stdout, reason = "the table is the result")]

mod app;
mod dump;
mod editing;
mod large_file;
mod one_shot;
mod running;
mod shapes;
mod starts;
#[path = "../../tests/e2e/support/mod.rs"]
#[expect(dead_code, unused_imports, reason = "shared with the end-to-end tests")]
mod support;
mod timing;

use std::{env, path::Path};

use editing::{Latency, Typist};
use one_shot::Analysis;
use project::App;
use support::{BINARY, Sandbox, copy_folder};
use wheels::{FileKind, Snapshot};

const EDITED: [&str; 3] = ["controller", "model", "view"];

fn main() {
    let mut arguments: Vec<String> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [peer, earlier, packaged] = ["--peer", "--earlier", "--packaged"].map(|flag| take_value(&mut arguments, flag));
    let apps: Vec<_> = std::iter::from_fn(|| take_value(&mut arguments, "--app")).collect();
    println!("| Measure | Value | Against | Ratio | Target |\n|---|---|---|---|---|");
    if arguments.iter().any(|argument| argument == "--only-starts") {
        return measure_starts(&earlier.expect("--only-starts needs --earlier"), packaged.as_deref());
    }
    let sandbox = match arguments.first() {
        Some(folder) => {
            let sandbox = Sandbox::empty();
            copy_folder(Path::new(folder), &sandbox.root);
            measure(&sandbox, true);
            sandbox
        }
        None => measure_made_up_apps(),
    };
    if let Some(peer) = peer {
        heading(&format!("Against `{peer}`"));
        let jobs = ["`generate model`", "MCP `tools/list`", "`analyze`"];
        for (job, [ours, theirs]) in jobs.iter().zip(one_shot::common_jobs(&sandbox, &peer)) {
            row(job, ours, theirs, "ms", 1.0);
        }
    }
    if let Some(earlier) = earlier {
        heading("Against an earlier release");
        measure_beside(&sandbox, &earlier);
        for app in apps.iter().map(Path::new) {
            let [ours, theirs] = one_shot::processor_time_beside(app, &earlier);
            let name = app.file_name().unwrap_or_default().display();
            row(&format!("Processor time of a cold `analyze` of {name}"), ours, theirs, "ms", 0.33);
        }
        measure_starts(&earlier, packaged.as_deref());
    }
}

fn measure_starts(earlier: &str, packaged: Option<&str>) {
    heading("Starting the engine, against an earlier release");
    let compare = |measure: &str, [ours, theirs]: [f64; 2], target| row(measure, ours, theirs, "ms", target);
    if let Some(packaged) = packaged {
        compare("A cold engine's `test`, from the archive", starts::cold([packaged, earlier]), 0.5);
        compare("The very first `test`, from the archive", starts::very_first([packaged, earlier]), 0.5);
    }
    compare("A cold engine's `test`, built by Cargo", starts::cold([BINARY, earlier]), 0.5);
    compare("A second app's first `test`, built by Cargo", starts::second_app([BINARY, earlier]), 0.5);
}

fn measure_beside(sandbox: &Sandbox, earlier: &str) {
    let compare = |measure: &str, [ours, theirs]: [f64; 2], target| row(measure, ours, theirs, "ms", target);
    compare("Cold `analyze`", one_shot::analysis_beside(sandbox, earlier), 1.0);
    let snapshot = Snapshot::of(App::at(&sandbox.root).expect("the folder is a Wheels app"));
    let model = snapshot.model_names().pop().expect("the app has a model");
    for kind in EDITED {
        let path = typical(&snapshot, kind);
        let mut typists = [BINARY, earlier].map(|program| Typist::new(sandbox, program, &path, &model));
        let [ours, theirs] = &mut typists;
        compare(
            &format!("Edit to diagnostics in a {kind}"),
            timing::medians(101, [&mut || ours.edit(), &mut || theirs.edit()]),
            1.0,
        );
    }
    compare("Parsing a view of 3,000 dense lines", large_file::parsing_beside(earlier, large_file::view()), 0.1);
    compare("Parsing a component of 10,000 lines", large_file::parsing_beside(earlier, large_file::component()), 0.1);
    let typing = large_file::typing_beside(earlier);
    compare("A key in that view, to its completions", typing.key_to_answer, 0.05);
    compare("A key in that view, to its diagnostics", typing.key_to_diagnostics, 0.05);
    compare("A hover in another file, right after five such keys", typing.hover_elsewhere, 0.05);
    compare("A warm one-spec `test` of the sample blog", one_shot::warm_test_beside(earlier), 1.5);
}

fn take_value(arguments: &mut Vec<String>, flag: &str) -> Option<String> {
    let at = arguments.iter().position(|argument| argument == flag)?;
    let value = arguments.drain(at..arguments.len().min(at + 2)).nth(1);
    Some(value.unwrap_or_else(|| panic!("{flag} takes a path")))
}

/// Returns the smaller app.
fn measure_made_up_apps() -> Sandbox {
    heading("1,000 files");
    let small_app = app::generate(1000);
    let (small, small_latencies) = measure(&small_app, true);
    if support::needs::find_framework().is_some() && engine::find_java().is_ok() {
        let on_wheels = Sandbox::blog_on_wheels();
        let (total, engines) = one_shot::warm_test(&on_wheels);
        row("A warm one-spec `test` of the sample blog, against the engine's own time", total, engines, "ms", 1.3);
        running::measure()
            .into_iter()
            .for_each(|(measure, [value, against], target)| row(measure, value, against, "ms", target));
        copy_folder(&small_app.root, &on_wheels.root);
        let [with, without] = one_shot::analysis_of_each([&on_wheels, &small_app]);
        row("`analyze` with `vendor/wheels`, against without", with, without, "ms", 1.2);
    }

    measure_dump(&small_app);

    heading("10,000 files");
    let large_app = app::generate(10_000);
    let (large, large_latencies) = measure(&large_app, false);
    heading("10,000 files against 1,000");
    row("`analyze`", large.cold, small.cold, "ms", 12.0);
    row("Its peak memory", large.peak_megabytes, small.peak_megabytes, "MB", 12.0);
    for (kind, (large, small)) in EDITED.iter().zip(large_latencies.iter().zip(&small_latencies)) {
        row(&format!("Edit to diagnostics in a {kind}"), large.diagnostics, small.diagnostics, "ms", 2.0);
        row("Slowest request there", slowest_request(large), slowest_request(small), "ms", 2.0);
    }
    let mut typists = [&large_app, &small_app].map(|app| Typist::new(app, BINARY, app::SHARED_PARTIAL, "Post"));
    let [in_large, in_small] = &mut typists;
    let [in_large, in_small] = timing::medians(101, [&mut || in_large.edit(), &mut || in_small.edit()]);
    row("Edit to diagnostics in a partial that every view includes", in_large, in_small, "ms", 2.0);
    drop(typists);
    measure_with_all_published([&large_app, &small_app]);

    heading("Ten times the length");
    for (shape, [long, short]) in shapes::analysis_of_each() {
        row(&format!("`analyze` of {shape}"), long, short, "ms", 12.0);
    }
    small_app
}

fn measure_with_all_published(apps: [&Sandbox; 2]) {
    for kind in EDITED {
        let [mut large, mut small] = apps.map(|sandbox| {
            let snapshot = Snapshot::of(App::at(&sandbox.root).expect("the folder is a Wheels app"));
            let model = snapshot.model_names().pop().expect("the app has a model");
            let typist = Typist::new(sandbox, BINARY, &typical(&snapshot, kind), &model);
            typist.wait_until_idle();
            typist
        });
        let [large, small] = timing::medians(21, [&mut || large.edit_and_pause(), &mut || small.edit_and_pause()]);
        row(&format!("Edit to diagnostics in a {kind}, with the whole app published"), large, small, "ms", 2.0);
    }
}

fn measure_dump(without: &Sandbox) {
    let with = dump::with_dump(without);
    let [cold, plain] = one_shot::analysis_of_each([&with, without]);
    row("`analyze` with a dump of its tables, against without", cold, plain, "ms", 1.1);
    let snapshot = Snapshot::of(App::at(&without.root).expect("the folder is a Wheels app"));
    let (model, path) = (snapshot.model_names().pop().expect("the app has a model"), typical(&snapshot, "model"));
    let [mut one, mut other] = [&with, without].map(|sandbox| Typist::new(sandbox, BINARY, &path, &model));
    let [edit, plain] = timing::medians(101, [&mut || one.edit(), &mut || other.edit()]);
    row("Edit to diagnostics in a model with that dump, against without", edit, plain, "ms", 1.1);
    drop(one);
    let small = dump::peak_memory_of_reading(&with);
    dump::add_rows(&with, 500);
    row("Memory to read it with 500 MB of rows, against none", dump::peak_memory_of_reading(&with), small, "MB", 1.1);
}

fn measure(sandbox: &Sandbox, with_footprint: bool) -> (Analysis, [Latency; 3]) {
    let start = one_shot::start_up(sandbox);
    row("`generate model`, against `--version`", start.generate, start.version, "ms", 8.0);
    row("MCP from spawn to `tools/list`, against `--version`", start.list_tools, start.version, "ms", 8.0);

    let snapshot = Snapshot::of(App::at(&sandbox.root).expect("the folder is a Wheels app"));
    let model = snapshot.model_names().pop().expect("the app has a model");
    let analysis = one_shot::analysis(sandbox, &typical(&snapshot, "controller"));
    row("`analyze` over MCP after one edit, against cold", analysis.again, analysis.cold, "ms", 0.2);

    let mut typists = EDITED.map(|kind| Typist::new(sandbox, BINARY, &typical(&snapshot, kind), &model));
    // One server's check of the whole app would take a core from the measure of another.
    typists.iter().for_each(Typist::wait_until_idle);
    let latencies = typists.each_mut().map(Typist::latency);
    for (kind, latency) in EDITED.iter().zip(&latencies) {
        let measure = format!("Slowest of completion, hover and definition in a {kind}, against edit to diagnostics");
        row(&measure, slowest_request(latency), latency.diagnostics, "ms", 1.0);
    }
    if with_footprint {
        let footprint = typists[0].footprint();
        row("Language server memory, against 80 MB", footprint.megabytes, 80.0, "MB", 1.0);
        row("The same after 10,000 more edits", footprint.later_megabytes, footprint.megabytes, "MB", 1.05);
        row("CPU time in five idle seconds", footprint.idle_cpu, 5000.0, "ms", 0.001);
    }
    (analysis, latencies)
}

/// The file of this kind that has the median size. Components in tag syntax are passed over.
fn typical(snapshot: &Snapshot, kind: &str) -> String {
    let is_of_kind = |path: &String| match snapshot.kind_of(path) {
        FileKind::Controller(name) => kind == "controller" && !name.is_empty(),
        FileKind::Model(name) => kind == "model" && !name.is_empty(),
        FileKind::View { .. } => kind == "view",
        _ => false,
    };
    let mut files = snapshot.sources(&snapshot.files().into_iter().filter(is_of_kind).collect::<Vec<_>>());
    files.retain(|file| !file.text().contains("<cfcomponent"));
    files.sort_by_key(|file| file.text().len());
    files.get(files.len() / 2).unwrap_or_else(|| panic!("the app has no {kind} to edit")).path.to_string()
}

fn slowest_request(latency: &Latency) -> f64 {
    latency.completion.max(latency.hover).max(latency.definition)
}

fn heading(title: &str) {
    println!("| **{title}** | | | | |");
}

fn row(measure: &str, value: f64, against: f64, unit: &str, target: f64) {
    let verdict = if value / against > target { ", missed" } else { "" };
    println!("| {measure} | {value:.1} {unit} | {against:.1} {unit} | {:.2} | {target}{verdict} |", value / against);
}
