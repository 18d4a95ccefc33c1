//! What a test needs of the machine. Each function returns it, or ends the test as ignored, with the reason.

use std::{
    env, panic,
    path::{self, PathBuf},
    sync::LazyLock,
};

use super::checkout;

/// Where the tests look for Wheels when `WHEELS_FRAMEWORK_PATH` is not set, from the user's home.
const USUAL_CHECKOUT: &str = ".cache/wheels-lsp/wheels";

/// What an ignored test unwinds with.
pub struct Ignored {
    pub reason: String,
}

/// Ends the test as ignored. Call it on the test's own thread.
pub fn ignore(reason: impl Into<String>) -> ! {
    panic::resume_unwind(Box::new(Ignored { reason: reason.into() }))
}

/// CI installs every program, so there a missing one is a failure.
#[track_caller]
fn lacks_program(reason: String) -> ! {
    assert!(env::var_os("CI").is_none_or(|ci| ci.is_empty()), "{reason}, and CI is set");
    ignore(reason)
}

/// The `vendor/wheels` folder to test with, if this machine has one.
pub fn find_framework() -> Option<PathBuf> {
    match env::var_os("WHEELS_FRAMEWORK_PATH").filter(|path| !path.is_empty()) {
        Some(named) => Some(path::absolute(named).unwrap()),
        None => Some(env::home_dir()?.join(USUAL_CHECKOUT).join("vendor/wheels")).filter(|folder| folder.is_dir()),
    }
}

/// The `vendor/wheels` folder to test with.
#[track_caller]
pub fn framework() -> PathBuf {
    let Some(folder) = find_framework() else {
        ignore(format!("needs Wheels: clone it to ~/{USUAL_CHECKOUT}, or set WHEELS_FRAMEWORK_PATH"))
    };
    assert!(folder.join("Model.cfc").is_file(), "{} does not hold Wheels", folder.display());
    folder
}

/// A file or folder of the checkout that [`framework`] is in, such as `examples/starter-app`.
#[track_caller]
pub fn in_wheels_checkout(path: &str) -> PathBuf {
    let found = dunce::canonicalize(framework().join("../..").join(path));
    found.unwrap_or_else(|_| ignore(format!("needs {path} of a Wheels checkout, beside its vendor/wheels")))
}

/// A program on PATH, or one that `scripts/install-test-tools` has installed.
#[track_caller]
pub fn program(name: &str) -> PathBuf {
    match which::which(name).or_else(|_| which::which(checkout().join("target/tools/bin").join(name))) {
        Ok(path) => path,
        Err(_) => lacks_program(format!("needs {name} on PATH")),
    }
}

/// Java, on a machine where the engine can start: its jars are in Maven's repository, or Maven can fetch them.
#[track_caller]
pub fn java() -> PathBuf {
    static HAS_JARS: LazyLock<bool> =
        LazyLock::new(|| which::which("mvn").is_ok() || engine::is_installed(tempfile::tempdir().unwrap().path()));
    let Ok(java) = engine::find_java() else { lacks_program("needs Java, on PATH or in JAVA_HOME".into()) };
    if !*HAS_JARS {
        lacks_program("needs mvn on PATH, to fetch Lucee".into());
    }
    java
}

/// Node.js, with the packages that the scripts in `tests/clients` import.
#[track_caller]
pub fn node() -> PathBuf {
    let node = program("node");
    if !checkout().join("tests/clients/node_modules").exists() {
        lacks_program("needs `npm ci` in tests/clients".into());
    }
    node
}
