//! Follows pages as a reader would, in a real shell and on real Wheels.

use std::{
    collections::{BTreeMap, HashSet},
    env, fs,
    path::{Path, PathBuf},
};

use commands::{COMMANDS, Surface};

use super::{
    NOT_RUN, only_names_a_command,
    page::{Line, Page, Step},
};
use crate::support::{BINARY, Run, Sandbox, checkout, copy_folder, files_in, framework, java};

const FIRST_APP: &str = "docs/guides/first-app.md";
/// They start from `tests/apps/bookshelf`. The other pages use the app that the first guide makes.
const ABOUT_AN_OLD_APP: [&str; 2] = ["docs/guides/old-app.md", "docs/upgrading.md"];
const REFERENCE: &str = "docs/commands.md";

struct Reader {
    sandbox: Sandbox,
    /// The app's folder. It is the same for every page, so that one engine serves them all.
    app: PathBuf,
    /// A sentence's command is not run again if it is among these.
    done: HashSet<String>,
    failures: Vec<String>,
}

impl Reader {
    fn new(app: &str) -> Self {
        framework();
        java();
        let sandbox = Sandbox::empty();
        Self { app: sandbox.root.join(app), sandbox, done: HashSet::new(), failures: Vec::new() }
    }

    fn follow(&mut self, page: &Page) {
        let creates_app = page.lines().any(|line| line.new_folder().is_some_and(|name| self.app.ends_with(name)));
        let mut folder = if creates_app { self.sandbox.root.clone() } else { self.app.clone() };
        for step in &page.steps {
            match step {
                Step::Write { path, text } => self.sandbox.write(folder.join(path).to_str().unwrap(), text),
                Step::Edit { path, old, new } => self.sandbox.replace(folder.join(path).to_str().unwrap(), old, new),
                Step::Run(line) => match line.new_folder() {
                    Some(name) => folder.push(name),
                    None if self.should_run(page, line) => self.run(page, line, &folder),
                    None => {}
                },
            }
        }
    }

    fn should_run(&self, page: &Page, line: &Line) -> bool {
        let is_listed = NOT_RUN.iter().any(|(command, _)| *command == line.command);
        let is_repeated = line.is_inline && self.done.contains(&line.command);
        let is_run_elsewhere = page.path == REFERENCE && is_in_parity_test(line);
        !(is_listed || is_repeated || is_run_elsewhere || only_names_a_command(line))
    }

    fn run(&mut self, page: &Page, line: &Line, folder: &Path) {
        let path = env::var_os("PATH").unwrap();
        let path = [Path::new(BINARY).parent().unwrap().into()].into_iter().chain(env::split_paths(&path));
        let mut shell = self.sandbox.inside("sh");
        shell.args(["-c", &line.command]).current_dir(folder).env("PATH", env::join_paths(path).unwrap());
        let Run { code, stdout, stderr } = Run::of(&mut shell);
        let output = stdout + &stderr;
        let printed: Vec<_> = output.lines().map(comparable).collect();
        let missing: Vec<_> = line.output.iter().filter(|shown| !is_among(shown, &printed)).collect();
        if code != line.exit_code || !missing.is_empty() {
            let (path, command) = (&page.path, &line.command);
            self.failures.push(format!("{path}: `{command}` exited {code}, without {missing:?}:\n{output}"));
        }
        self.done.insert(line.command.clone());
    }

    /// The app's files, without Wheels.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let own = files_in(&self.app).into_iter().filter(|path| !path.starts_with("vendor"));
        own.map(|path| (path.clone(), fs::read(self.app.join(path)).unwrap())).collect()
    }

    /// Writes only what differs, so that the engine keeps what it has compiled.
    fn restore(&self, files: &BTreeMap<PathBuf, Vec<u8>>) {
        let present = self.files();
        for path in present.keys().filter(|path| !files.contains_key(*path)) {
            fs::remove_file(self.app.join(path)).unwrap();
        }
        for (path, bytes) in files.iter().filter(|(path, bytes)| present.get(*path) != Some(bytes)) {
            self.sandbox.write(self.app.join(path).to_str().unwrap(), bytes);
        }
    }

    fn empty_the_app(&self) {
        for entry in fs::read_dir(&self.app).into_iter().flatten().flatten() {
            fs::remove_dir_all(entry.path()).or_else(|_| fs::remove_file(entry.path())).unwrap();
        }
    }

    fn finish(&self) {
        assert!(self.failures.is_empty(), "{}", self.failures.join("\n"));
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        for command in ["serve", "engine"] {
            _ = self.sandbox.command(&[command, "stop"]).current_dir(&self.app).output();
        }
    }
}

/// That test runs the example of each verb that agents or editors have too, on a fresh copy of the sample app.
fn is_in_parity_test(line: &Line) -> bool {
    COMMANDS.0.iter().any(|command| {
        let mut shared = command.verbs_on(Surface::Mcp).chain(command.verbs_on(Surface::Lsp));
        shared.any(|verb| command.example_line(verb) == line.command)
    })
}

/// Without what differs from run to run: a migration's version, a duration, and the widths of a table.
fn comparable(line: &str) -> String {
    let varying = regex_lite::Regex::new(r"\d{14}|[\d.]+ ms|127\.0\.0\.1:\d+").unwrap();
    varying.replace_all(line, "N").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `…` stands for lines, or the end of a line, that the page leaves out.
fn is_among(shown: &str, printed: &[String]) -> bool {
    let shown = comparable(shown);
    match shown.strip_suffix('…') {
        Some(start) => printed.iter().any(|line| line.starts_with(start)),
        None => printed.contains(&shown),
    }
}

#[apply(test!)]
fn the_readme_the_guides_and_the_other_pages_run_as_written() {
    let mut reader = Reader::new("blog");
    for start in ["README.md", FIRST_APP] {
        reader.empty_the_app();
        reader.follow(&Page::read(start));
    }
    let mut first_app = reader.files();
    // These hash passwords, which would add seconds to each page's `test`. The guide has run them.
    first_app.retain(|path, _| !path.ends_with("UserSpec.cfc") && !path.ends_with("SessionsControllerSpec.cfc"));
    let is_followed_apart =
        |page: &Page| ["README.md", FIRST_APP].iter().chain(&ABOUT_AN_OLD_APP).any(|path| *path == page.path);
    for page in Page::all().iter().filter(|page| !is_followed_apart(page)) {
        reader.restore(&first_app);
        reader.follow(page);
    }
    reader.finish();
}

#[apply(test!)]
fn the_pages_about_an_old_app_run_as_written() {
    let mut reader = Reader::new("bookshelf");
    let [mut guide, upgrading] = ABOUT_AN_OLD_APP.map(Page::read);
    let sample = checkout().join("tests/apps/bookshelf");
    copy_folder(&sample, &reader.app);
    reader.follow(&guide);

    // The other page expects an old app that works: one with the guide's corrections, its database and its spec.
    let mut kept = reader.files();
    kept.retain(|path, _| path.starts_with("db") || path.starts_with("tests/specs"));
    reader.empty_the_app();
    reader.restore(&kept);
    copy_folder(&sample, &reader.app);
    guide.steps.retain(|step| !matches!(step, Step::Run(_)));
    reader.follow(&guide);
    reader.follow(&upgrading);
    reader.finish();
}
