//! The archive that `scripts/package` writes, on a machine that has nothing else. `scripts/test-downloads` also tries
//! the VSIX, Windows and Cargo, and cuts off the network.

mod installing;
mod running;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{BINARY, Run, checkout, framework, ignore, java, program};

/// Packing takes most of the time, so the steps share one archive. Each starts from what the one before left.
#[apply(test!)]
fn the_archive_needs_nothing_else() {
    let machine = Machine::new();
    java();
    program("npm");
    let mut package = Command::new(checkout().join("scripts/package"));
    package.env("WHEELS_FRAMEWORK_PATH", &machine.wheels);
    let packing = Run::of(package.arg(machine.path("downloads")).args(["--binary", BINARY, "--no-vsix"]));
    if packing.stderr.contains("Name another JDK") {
        ignore("needs a JDK that can be passed on, such as Temurin, in JAVA_HOME");
    }
    packing.expect(0);

    installing::a_changed_archive_is_refused(&machine);
    installing::the_script_installs_from_an_address(&machine);
    installing::each_part_has_its_licence(&machine);
    running::the_main_job_runs(&machine);
    running::nothing_is_prepared_twice(&machine);
    running::the_runtime_has_what_apps_use(&machine);
    running::only_its_own_variable_chooses_another_java(&machine);
    running::the_lack_of_oracles_driver_says_where_to_put_it(&machine);
    running::an_agent_outlasts_the_installation_that_connected_it(&machine);
}

/// An empty home, and an app folder. Commands get no variables but these.
struct Machine {
    _folder: TempDir,
    root: PathBuf,
    wheels: PathBuf,
}

impl Machine {
    fn new() -> Self {
        let wheels = framework();
        let folder = TempDir::with_prefix("a user").unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for name in ["home", "blog"] {
            fs::create_dir(root.join(name)).unwrap();
        }
        Self { _folder: folder, root, wheels }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    /// What the install script makes.
    fn link(&self) -> PathBuf {
        self.path("home/.local/bin/wheels-lsp")
    }

    /// What `setup` makes.
    fn copy(&self) -> PathBuf {
        self.path("home/.local/share/wheels-lsp/bin/wheels-lsp")
    }

    fn bundle(&self) -> PathBuf {
        self.link().canonicalize().unwrap().with_file_name("wheels-lsp-bundle")
    }

    fn start(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("blog")).stdin(Stdio::null()).env_clear();
        command.env("HOME", self.path("home")).env("PATH", self.path("no programs"));
        command.env("WHEELS_FRAMEWORK_PATH", &self.wheels).env("WHEELS_LSP_SERVER_URL", "none");
        command
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.start(&self.link());
        command.args(arguments).arg("--json");
        command
    }

    #[track_caller]
    fn json(&self, arguments: &[&str], exit_code: i32) -> Value {
        Run::of(&mut self.command(arguments)).expect(exit_code).json()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        for command in ["serve", "engine"] {
            _ = self.start(Path::new(BINARY)).args([command, "stop"]).output();
        }
    }
}
