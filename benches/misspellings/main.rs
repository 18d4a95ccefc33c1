//! Misspells real uses of names in a copy of each app, and prints how many the binary reports.
//!
//! `cargo bench --bench misspellings -- [APP]... [--binary PATH] [--sites N] [--seed N] [--misses]`.
//! `cargo test --bench misspellings` runs the debug build. docs/checking.md has the method.

#![expect(clippy::print_stdout, reason = "the table is the result")]

mod random;
mod sites;
#[path = "../../tests/e2e/support/mod.rs"]
#[expect(dead_code, unused_imports, reason = "shared with the end-to-end tests")]
mod support;
mod text;

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use random::Random;
use serde_json::{Value, json};
use sites::{Kind, Site};
use support::{BINARY, Sandbox, copy_folder, editor::Editor};

struct Options {
    apps: Vec<PathBuf>,
    binary: String,
    /// At most, of each kind in each app.
    sites: usize,
    seed: u64,
    shows_misses: bool,
}

impl Options {
    fn from_arguments() -> Self {
        let mut options = Self { apps: Vec::new(), binary: BINARY.into(), sites: 50, seed: 1, shows_misses: false };
        let mut arguments = env::args().skip(1);
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().unwrap_or_else(|| panic!("{argument} needs a value"));
            match argument.as_str() {
                "--bench" => {}
                "--binary" => options.binary = std::path::absolute(value()).unwrap().display().to_string(),
                "--sites" => options.sites = value().parse().expect("--sites takes a number"),
                "--seed" => options.seed = value().parse().expect("--seed takes a number"),
                "--misses" => options.shows_misses = true,
                _ => options.apps.push(argument.into()),
            }
        }
        if options.apps.is_empty() {
            options.apps.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/apps/blog"));
        }
        options
    }
}

#[derive(Clone, Copy, Default)]
struct Rate {
    caught: usize,
    tried: usize,
}

impl Rate {
    fn sum<'a>(rates: impl Iterator<Item = &'a Self>) -> String {
        let (caught, tried) = rates.fold((0, 0), |(caught, tried), rate| (caught + rate.caught, tried + rate.tried));
        match (caught * 100).checked_div(tried) {
            Some(percent) => format!("{percent}% ({caught}/{tried})"),
            None => String::new(),
        }
    }
}

type Rates = BTreeMap<Kind, Rate>;

fn main() {
    let options = Options::from_arguments();
    let rates: Vec<Rates> = options.apps.iter().map(|app| measure(app, &options)).collect();
    let names: Vec<_> = options.apps.iter().map(|app| app.file_name().unwrap_or_default().to_string_lossy()).collect();
    println!("| Kind | {} | All |\n|---|{}---|", names.join(" | "), "---|".repeat(names.len()));
    for kind in Kind::ALL {
        print_row(kind.label(), &rates, |own| own == kind);
    }
    print_row("All but columns without a schema", &rates, Kind::is_decidable);
    print_row("All", &rates, |_| true);
}

fn print_row(label: &str, apps: &[Rates], counts: impl Fn(Kind) -> bool) {
    let cell =
        |apps: &[Rates]| Rate::sum(apps.iter().flatten().filter(|(kind, _)| counts(**kind)).map(|(_, rate)| rate));
    let cells: Vec<_> = apps.chunks(1).map(cell).collect();
    println!("| {label} | {} | {} |", cells.join(" | "), cell(apps));
}

fn measure(app: &Path, options: &Options) -> Rates {
    assert!(app.is_dir(), "{} is not a folder", app.display());
    let sandbox = Sandbox::empty();
    copy_folder(app, &sandbox.root);
    let files = text::files_of(&sandbox.root);
    let mut editor = Editor::of(&sandbox, sandbox.inside(&options.binary).arg("lsp"), Value::Null);
    let mut rates = Rates::new();
    for (kind, mut sites) in sites::find(&files) {
        let mut random = Random::new(options.seed, kind as u64);
        random.shuffle(&mut sites);
        for Site { file, range } in sites.into_iter().take(options.sites) {
            let name = &file.text[range.clone()];
            let misspelt = random.misspell(name);
            let before = complaints(&mut editor, &file.path);
            sandbox.write(&file.path, [&file.text[..range.start], &misspelt, &file.text[range.end..]].concat());
            let after = complaints(&mut editor, &file.path);
            sandbox.write(&file.path, &file.text);

            let is_caught = after.iter().any(|(complaint, count)| before.get(complaint).is_none_or(|old| old < count));
            let rate = rates.entry(kind).or_default();
            (rate.caught, rate.tried) = (rate.caught + usize::from(is_caught), rate.tried + 1);
            if options.shows_misses && !is_caught {
                let (line, code) = file.line_at(range.start);
                println!("{}: {}/{}:{line}: {name} as {misspelt}: {code}", kind.label(), app.display(), file.path);
            }
        }
    }
    rates
}

/// How many errors and warnings the file has, by rule and line. A message that only quotes the new spelling is not new.
fn complaints(editor: &mut Editor, path: &str) -> BTreeMap<String, usize> {
    let report = editor.execute("wheels.analyze", json!({ "targets": [path], "baseline": false }));
    editor.received.clear();
    let findings = report["findings"].as_array().unwrap_or_else(|| panic!("{path}: {report}"));
    let mut complaints = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding["severity"] != "hint") {
        *complaints.entry(format!("{} {}", finding["rule"], finding["line"])).or_default() += 1;
    }
    complaints
}
