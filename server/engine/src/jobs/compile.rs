//! Compiles CFML files without running them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Job, JobScope};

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

    fn scope(&self) -> JobScope {
        JobScope::Plain
    }
}
