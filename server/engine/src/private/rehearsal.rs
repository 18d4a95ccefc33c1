//! A run of Lucee without an app. It leaves the folder to take a snapshot of, and Java's archive of the classes that it
//! loaded, from which an engine maps them instead of reading and verifying each.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Child,
    time::Duration,
};

use serde_json::json;

use super::{folder::Folder, jvm::Jvm};
use crate::{EngineConfig, Error};

pub const FILES: [(&str, &str); 4] = [
    // In place of the driver's entrance, so it takes no jobs.
    ("driver/index.cfm", include_str!("../../driver/rehearsal/index.cfm")),
    ("driver/rehearsal/Application.cfc", include_str!("../../driver/rehearsal/Application.cfc")),
    ("driver/rehearsal/Sample.cfc", include_str!("../../driver/rehearsal/Sample.cfc")),
    ("driver/rehearsal/page.cfm", include_str!("../../driver/rehearsal/page.cfm")),
];

/// Then the watchdog ends it, as it does an idle engine.
const TIME_LIMIT: Duration = Duration::from_secs(300);

pub struct Rehearsal(pub Folder);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Now,
    /// Leaves the processors to the command that is running: `agent/Rehearsal.java` waits for it.
    Later,
}

impl Rehearsal {
    pub fn all_in(folder: &Path) -> impl Iterator<Item = Self> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| Self(Folder::at(entry.path())))
    }

    pub fn begin(&self, jvm: &Jvm, classes: &Path, log: &Path, start: Start) -> Result<Child, Error> {
        let folder = &self.0;
        folder.prepare(&EngineConfig::new(folder.path()))?;
        for (relative, text) in FILES {
            folder.write(relative, text)?;
        }
        folder.write("launch.json", &json!({ "port": 0, "idleMillis": TIME_LIMIT.as_secs() * 1000 }).to_string())?;
        let mut command = jvm.rehearsal(folder, classes, log)?;
        command.args((start == Start::Later).then_some("--later"));
        command.spawn().map_err(|error| Error::unrunnable(&jvm.java, &error))
    }

    /// Lucee's folder, if the rehearsal ran to its end.
    pub fn finished_lucee(&self) -> Option<PathBuf> {
        self.0.join("done").exists().then(|| self.0.lucee())
    }

    pub fn remove(&self) {
        // First, since Windows may keep a part of the rest.
        let _ = fs::remove_file(self.0.join("done"));
        let _ = fs::remove_dir_all(self.0.path());
    }
}
