//! Compiles CFML files without running them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Error, Job, Scope, Session, Settings, Watch};

#[derive(Serialize)]
pub struct Compile<'a> {
    /// Absolute paths of `.cfc` and `.cfm` files.
    pub files: &'a [PathBuf],
}

#[derive(Debug, Deserialize)]
pub struct CompileError {
    pub path: PathBuf,
    pub line: u32,
    pub message: String,
}

impl Job for Compile<'_> {
    const SOURCE: &'static str = include_str!("Compile.cfc");
    type Event = ();
    type Output = Vec<CompileError>;

    fn scope(&self) -> Scope {
        Scope::Plain
    }
}

/// The first syntax error of each file, according to real Lucee. Needs neither an app nor Wheels.
///
/// The engine under `home` stays up for the next call: see [`crate::running_engines`] to stop it.
pub fn compile(home: &Path, files: &[PathBuf]) -> Result<Vec<CompileError>, Error> {
    Session::open(&Settings::new(home), Watch::NONE)?.run(&Compile { files }, |()| {})
}
