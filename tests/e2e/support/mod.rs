//! Scratch apps, and the binary run inside them.

pub mod agent;
pub mod dev_server;
pub mod editor;
pub mod file_server;
pub mod http;
pub mod listeners;
pub mod mariadb;
pub mod needs;
pub mod postgres;

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

pub use needs::{framework, ignore, in_wheels_checkout, java, node, program};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_wheels-lsp");

/// How long to wait for something that must happen. It only keeps a broken test from hanging.
pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(240);

#[track_caller]
pub fn wait_until(happened: impl Fn() -> bool) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !happened() {
        assert!(std::time::Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A scratch app, in a folder whose name has a space, with a per-user folder of its own.
pub struct Sandbox {
    folder: TempDir,
    pub root: PathBuf,
}

impl Sandbox {
    /// An empty folder, which is no app yet.
    pub fn empty() -> Self {
        Self::empty_in(".tmp")
    }

    /// The same, with it and the per-user folder inside a folder whose name starts with `prefix`.
    pub fn empty_in(prefix: &str) -> Self {
        let folder = TempDir::with_prefix(prefix).unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("my blog");
        fs::create_dir(&root).unwrap();
        Self { folder, root }
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::empty();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// The sample app, without Wheels.
    pub fn blog() -> Self {
        let sandbox = Self::empty();
        copy_folder(&checkout().join("tests/apps/blog"), &sandbox.root);
        sandbox
    }

    /// The sample app on real Wheels, on a machine that can run it.
    #[track_caller]
    pub fn blog_on_wheels() -> Self {
        let framework = framework();
        java();
        let sandbox = Self::blog();
        copy_folder(&framework, &sandbox.root.join("vendor/wheels"));
        sandbox
    }

    /// Wheels' own `examples/starter-app` as a fresh clone has it, without Wheels.
    #[track_caller]
    pub fn starter_app() -> Self {
        let (example, sandbox) = (in_wheels_checkout("examples/starter-app"), Self::empty());
        copy_folder(&example, &sandbox.root);
        sandbox
    }

    /// The same with `EndlessSpec`, which creates the file `looping` and then never ends.
    pub fn blog_with_endless_spec() -> Self {
        let sandbox = Self::blog_on_wheels();
        let case = "it('loops', () => { fileWrite(expandPath('/../looping'), ''); while (true) { sleep(10); } });";
        let spec = format!(
            "component extends='wheels.WheelsTest' {{ function run() {{ describe('a', () => {{ {case} }}); }} }}"
        );
        sandbox.write("tests/specs/EndlessSpec.cfc", spec);
        sandbox
    }

    /// The per-user folder.
    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// Names the port of a server of the test's own in lucee.json, and lets the binary look there.
    pub fn use_port(&self, port: u16) {
        self.write("lucee.json", format!(r#"{{"port": {port}}}"#));
        fs::write(self.own_port(), "").unwrap();
    }

    fn own_port(&self) -> PathBuf {
        self.folder.path().join("own port")
    }

    /// Any program, set to run in the app with the sandbox's per-user folder.
    pub fn inside(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("WHEELS_LSP_HOME", self.home()).stdin(Stdio::null());
        command.envs(needs::find_framework().map(|folder| ("WHEELS_FRAMEWORK_PATH", folder)));
        // Otherwise each test would compile the agent and have Lucee install itself.
        command.env(engine::PREPARED_VARIABLE, Path::new(env!("CARGO_TARGET_TMPDIR")).join("prepared"));
        // No test downloads Wheels, unless it brings its own server.
        command.env("WHEELS_LSP_RELEASES_URL", "no download in tests");
        command.env("WHEELS_LSP_PACKAGES_URL", "no registry in tests");
        // Nor does one look for a dev server on the usual port, which may be somebody's.
        command.env("WHEELS_LSP_SERVER_URL", if self.own_port().exists() { "" } else { "none" });
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.inside(BINARY);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs with `--json`, expects the exit code, and returns the report.
    #[track_caller]
    pub fn json(&self, arguments: &[&str], exit_code: i32) -> Value {
        Run::of(self.command(arguments).arg("--json")).expect(exit_code).json()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}:\n{text}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Every file outside `vendor/` with its bytes, to show that nothing changed.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let own = files_in(&self.root).into_iter().filter(|path| !path.starts_with("vendor"));
        own.map(|path| (path.clone(), fs::read(self.root.join(path)).unwrap())).collect()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Leaves no engine behind. Most sandboxes have none, or no app at all.
        for command in ["serve", "engine"] {
            _ = self.command(&[command, "stop"]).output();
        }
    }
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// Relative to `folder`.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let files = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    files
        .filter(|entry| entry.path().is_file())
        .map(|entry| entry.path().strip_prefix(folder).unwrap().into())
        .collect()
}

pub fn copy_folder(source: &Path, target: &Path) {
    for path in files_in(source) {
        fs::create_dir_all(target.join(&path).parent().unwrap()).unwrap();
        fs::copy(source.join(&path), target.join(&path)).unwrap();
    }
}

/// Checks a committed file that is derived from code. With `UPDATE_GENERATED=1` it is written instead.
#[track_caller]
pub fn assert_fresh(path: &str, content: &str) {
    let file = checkout().join(path);
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == content, "{path} is stale. Run: UPDATE_GENERATED=1 cargo test --test e2e fresh");
}

/// Expects the progress of migrating the sample app in an engine that has never run. Others may come in between.
#[track_caller]
pub fn assert_steps_of_first_migration<'a>(messages: impl Iterator<Item = &'a Value>) {
    let messages: Vec<&str> = messages.filter_map(Value::as_str).collect();
    let mut rest = messages.iter();
    for step in ["Unpacking Lucee for this app", "Starting Lucee", "Migrating: up"] {
        assert!(rest.any(|message| message.starts_with(step)), "no `{step}` in its place among {messages:#?}");
    }
}
