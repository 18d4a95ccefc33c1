//! Builds the Java agent in `agent/` on the user's machine, once for each version of its source.
//!
//! The compiler is one of the pinned jars, so neither building this program nor running it needs a JDK.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::Stdio,
};

use ignore::WalkBuilder;
use url::Url;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{jars::Jars, java::java_command};
use crate::{
    Error, Monitor,
    error::At,
    ids::sha256,
    lock::{create_private, lock},
    system::java_path,
};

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
    "Environment.java",
    "FilesRun.java",
    "H2.java",
    "Holdings.java",
    "Hooks.java",
    "Irreversible.java",
    "Isolation.java",
    "Leftovers.java",
    "LineProbes.java",
    "Mail.java",
    "NestedConnection.java",
    "OracleDriver.java",
    "Proxies.java",
    "Queries.java",
    "ReadOnly.java",
    "RecordedStatement.java",
    "Reflection.java",
    "Rollback.java",
    "Schedules.java",
    "Sources.java",
    "SqlTargets.java",
    "SqlTokens.java",
    "SqlValues.java",
    "Threads.java",
    "Watcher.java",
    "Weaver.java",
];

const RESOURCES: [(&str, &str); 2] = [
    ("META-INF/MANIFEST.MF", "Premain-Class: wheelslsp.agent.Agent\nCan-Retransform-Classes: true\n"),
    ("META-INF/services/java.sql.Driver", "org.h2.Driver\n"),
];

/// With its key, a line of a manifest may have 72 bytes.
const MANIFEST_WIDTH: usize = 58;

pub struct Agent {
    pub jar: PathBuf,
    /// A folder for the boot class path. On Windows, Java reads no jar there whose path is outside the code page.
    pub hooks: PathBuf,
}

pub fn build(home: &Path, java: &Path, jars: &Jars, monitor: Monitor) -> Result<Agent, Error> {
    // Java takes what follows one for the agent's options.
    if home.to_string_lossy().contains('=') {
        return Err(Error::UnusableHome(home.to_owned()));
    }
    let folder = home.join("agents").join(&sha256(format!("{SOURCES:?}{RESOURCES:?}").as_bytes())[..16]);
    let agent = Agent { jar: folder.join("agent.jar"), hooks: folder.join("hooks") };
    create_private(&folder)?;
    let _lock = lock(&folder.join("lock"), "Waiting for another process to prepare the engine", monitor)?;
    if agent.jar.exists() {
        return Ok(agent);
    }
    (monitor.progress)("Preparing the engine (once)");
    let classes = compile(&folder, java, jars)?;
    let unfinished = folder.join("unfinished.jar");
    let _ = fs::remove_dir_all(&agent.hooks);
    fs::create_dir(&agent.hooks).at(&agent.hooks)?;
    fs::rename(classes.join("java"), agent.hooks.join("java")).at(&agent.hooks)?;
    pack(&unfinished, &classes, &["wheelslsp", "org"], &RESOURCES).at(&unfinished)?;
    fs::rename(&unfinished, &agent.jar).at(&agent.jar)?;
    Ok(agent)
}

impl Agent {
    /// The end of Java's command line, which runs `main_class` under the agent. It may write `launcher`.
    pub fn arguments(&self, jars: &Jars, main_class: &str, launcher: &Path) -> io::Result<Vec<OsString>> {
        let hooks = format!("-Xbootclasspath/a:{}", java_path(&self.hooks).display()).into();
        if !cfg!(windows) || self.jar.to_string_lossy().is_ascii() {
            let agent = format!("-javaagent:{}", self.jar.display()).into();
            let class_path = env::join_paths(jars.class_path().map(|jar| java_path(jar))).map_err(io::Error::other)?;
            return Ok(vec![hooks, agent, "-cp".into(), class_path, main_class.into()]);
        }
        // For `-javaagent`, Java turns a short name back into the long one, and loses what the code page lacks.
        let urls = jars.class_path().chain([&self.jar]).filter_map(|jar| Url::from_file_path(jar).ok());
        let class_path = urls.map(String::from).collect::<Vec<_>>().join(" ");
        let lines: Vec<_> = class_path.as_bytes().chunks(MANIFEST_WIDTH).map(String::from_utf8_lossy).collect();
        let manifest = format!(
            "Main-Class: {main_class}\nLauncher-Agent-Class: wheelslsp.agent.Agent\nCan-Retransform-Classes: true\n\
             Class-Path: {}\n",
            lines.join("\n ")
        );
        pack(launcher, Path::new(""), &[], &[("META-INF/MANIFEST.MF", &manifest)])?;
        Ok(vec![hooks, "-jar".into(), java_path(launcher).into()])
    }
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
    if status.success() { Ok(folder.join("classes")) } else { Err(Error::ended_early(java, status, log_path)) }
}

fn pack(jar: &Path, classes: &Path, packages: &[&str], resources: &[(&str, &str)]) -> io::Result<()> {
    let mut archive = ZipWriter::new(File::create(jar)?);
    for (name, text) in resources {
        archive.start_file(*name, SimpleFileOptions::default())?;
        archive.write_all(text.as_bytes())?;
    }
    for package in packages {
        let entries = WalkBuilder::new(classes.join(package)).standard_filters(false).build().flatten();
        for entry in entries.filter(|entry| entry.path().is_file()) {
            let name = entry.path().strip_prefix(classes).map_err(io::Error::other)?;
            archive.start_file_from_path(name, SimpleFileOptions::default())?;
            archive.write_all(&fs::read(entry.path())?)?;
        }
    }
    archive.finish()?.sync_all()
}
