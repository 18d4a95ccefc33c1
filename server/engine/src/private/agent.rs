//! Builds the Java agent in `agent/` from its source.
//!
//! The compiler is one of the pinned jars, so neither building this program nor running it needs a JDK.

use std::{
    env,
    fs::{self, File},
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
    process::Stdio,
};

use ignore::WalkBuilder;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{jars::Jars, java::java_command};
use crate::{Error, error::At, system::java_path};

macro_rules! sources {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../agent/", $name)))),*] };
}

pub const SOURCES: &[(&str, &str)] = sources![
    "Agent.java",
    "CappedLog.java",
    "Caught.java",
    "Connections.java",
    "Coverage.java",
    "DataGuard.java",
    "DatabaseAddress.java",
    "Databases.java",
    "DatasourceUrl.java",
    "Ddl.java",
    "Dispatch.java",
    "Driver.java",
    "Drivers.java",
    "EarlyStart.java",
    "Environment.java",
    "FilesRun.java",
    "H2.java",
    "Holdings.java",
    "Hooks.java",
    "Irreversible.java",
    "Isolation.java",
    "Leftovers.java",
    "LibraryReader.java",
    "LineProbes.java",
    "Mail.java",
    "NestedConnection.java",
    "OracleDriver.java",
    "PageTimes.java",
    "PassingDriver.java",
    "Preloader.java",
    "Prologue.java",
    "Proxies.java",
    "Queries.java",
    "ReadOnly.java",
    "RecordedStatement.java",
    "Redirect.java",
    "Reflection.java",
    "Rehearsal.java",
    "Rollback.java",
    "Schedules.java",
    "Server.java",
    "SharedPages.java",
    "Shortcuts.java",
    "Sources.java",
    "SqlTargets.java",
    "SqlTokens.java",
    "SqlValues.java",
    "Store.java",
    "Threads.java",
    "Timeouts.java",
    "Watchdog.java",
    "Watcher.java",
    "Weaver.java",
    "WovenClasses.java",
];

pub const RESOURCES: [(&str, &str); 2] = [
    ("META-INF/MANIFEST.MF", "Premain-Class: wheelslsp.agent.Agent\nCan-Retransform-Classes: true\n"),
    ("META-INF/services/java.sql.Driver", "org.h2.Driver\n"),
];

pub struct Agent {
    pub jar: PathBuf,
    /// For the boot class path.
    pub hooks_jar: PathBuf,
    /// The same classes. On Windows, Java reads no jar there whose path is outside the code page.
    pub hooks_folder: PathBuf,
}

impl Agent {
    fn at(folder: &Path) -> Self {
        Self { jar: folder.join("agent.jar"), hooks_jar: folder.join("hooks.jar"), hooks_folder: folder.join("hooks") }
    }

    /// The one in `folder`, unless it is missing or damaged.
    pub fn find(folder: &Path) -> Option<Self> {
        Some(Self::at(folder)).filter(|agent| verify(&agent.jar).and_then(|()| verify(&agent.hooks_jar)).is_ok())
    }

    /// The caller holds the lock of `folder`.
    pub fn build(folder: &Path, java: &Path, jars: &Jars) -> Result<Self, Error> {
        let (agent, scratch) = (Self::at(folder), folder.join("build"));
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir(&scratch).at(&scratch)?;
        let classes = compile(&scratch, java, jars)?;
        let unfinished = scratch.join("unfinished.jar");
        pack(&unfinished, &classes, &["java"], &[]).at(&unfinished)?;
        fs::rename(&unfinished, &agent.hooks_jar).at(&agent.hooks_jar)?;
        let _ = fs::remove_dir_all(&agent.hooks_folder);
        fs::create_dir(&agent.hooks_folder).at(&agent.hooks_folder)?;
        fs::rename(classes.join("java"), agent.hooks_folder.join("java")).at(&agent.hooks_folder)?;
        pack(&unfinished, &classes, &["wheelslsp", "org"], &RESOURCES).at(&unfinished)?;
        fs::rename(&unfinished, &agent.jar).at(&agent.jar)?;
        let _ = fs::remove_dir_all(&scratch);
        Ok(agent)
    }
}

/// Reading an entry to its end compares it with its checksum.
fn verify(jar: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(fs::read(jar)?))?;
    (0..archive.len()).try_for_each(|index| io::copy(&mut archive.by_index(index)?, &mut io::sink()).map(drop))
}

/// Returns the folder of the classes.
fn compile(folder: &Path, java: &Path, jars: &Jars) -> Result<PathBuf, Error> {
    for (name, text) in SOURCES {
        fs::write(folder.join(name), text).at(folder)?;
    }
    let log_path = folder.join("compiler.log");
    let log = File::create(&log_path).at(&log_path)?;
    let status = java_command(java)
        .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"])
        .arg(java_path(&jars.compiler))
        .args(["-17", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", "classes", "-cp"])
        .arg(env::join_paths(jars.class_path().map(|jar| java_path(jar))).map_err(io::Error::other).at(folder)?)
        .args(SOURCES.iter().map(|(name, _)| name))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone().at(&log_path)?)
        .stderr(log)
        .status()
        .map_err(|error| Error::unrunnable(java, &error))?;
    if status.success() { Ok(folder.join("classes")) } else { Err(super::java::ended_early(java, status, log_path)) }
}

pub fn pack(jar: &Path, classes: &Path, packages: &[&str], resources: &[(&str, &str)]) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut archive = ZipWriter::new(File::create(jar)?);
    for (name, text) in resources {
        archive.start_file(*name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    for package in packages {
        let entries = WalkBuilder::new(classes.join(package)).standard_filters(false).build().flatten();
        for entry in entries.filter(|entry| entry.path().is_file()) {
            let name = entry.path().strip_prefix(classes).map_err(io::Error::other)?;
            archive.start_file_from_path(name, options)?;
            archive.write_all(&fs::read(entry.path())?)?;
        }
    }
    archive.finish()?.sync_all()
}
