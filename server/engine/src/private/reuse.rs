//! Decides whether the engine that is running would answer as a new one.

use std::{collections::BTreeMap, fs};

use super::{
    agent,
    folder::{self, Folder},
    freshness::History,
    jvm,
    process::{self, Launch},
};
use crate::{EngineConfig, Error, LUCEE_VERSION, Monitor, datasources::process_variables, error::At, ids::sha256};

pub struct Reused {
    pub launch: Launch,
    /// A digest of each file of code, by its absolute path.
    pub sources: BTreeMap<String, String>,
}

/// The caller holds the folder's lock.
pub fn find_or_start(settings: &EngineConfig, folder: &Folder, monitor: Monitor) -> Result<Reused, Error> {
    let mut history: History = fs::read(folder.join("sources.json"))
        .ok()
        .and_then(|json| serde_json::from_slice(&json).ok())
        .unwrap_or_default();
    let sources = settings.app.iter().map(|app| &app.root).chain(&settings.other_sources);
    let on_disk = history.scan(sources);
    let fingerprint = fingerprint(settings, &on_disk);
    let sources = on_disk.contents().map(|(path, content)| (path.to_owned(), content.to_owned())).collect();
    let classes_are_good = history.absorb(on_disk);
    let is_current = |launch: &Launch| launch.fingerprint == fingerprint && launch.still_has_java();
    let launch = match find_idle(folder, monitor)? {
        Some(launch) if classes_are_good && is_current(&launch) && !settings.needs_new_engine => launch,
        outdated => {
            outdated.inspect(|launch| _ = launch.stop(folder));
            let classes = folder.join("lucee-server/context/cfclasses");
            if !classes_are_good && classes.exists() {
                fs::remove_dir_all(&classes).at(&classes)?;
            }
            process::start(settings, folder, &fingerprint, monitor)?
        }
    };
    folder.write("sources.json", &serde_json::to_string(&history)?)?;
    Ok(Reused { launch, sources })
}

/// The folder's engine, once it has finished whatever a client that died left it doing.
fn find_idle(folder: &Folder, monitor: Monitor) -> Result<Option<Launch>, Error> {
    let Some(launch) = Launch::read(folder) else { return Ok(None) };
    launch.wait_if_starting(folder, monitor)?;
    let mut announcement = Some("Waiting for the engine to finish an earlier command");
    while let Some(answer) = launch.ask(false) {
        if !answer.busy {
            return Ok(launch.ask(true).map(|_| launch));
        }
        announcement.take().inspect(|message| (monitor.blocked)(message));
        monitor.pause()?;
    }
    Ok(None)
}

/// Sums up everything that cannot change without a restart.
fn fingerprint(settings: &EngineConfig, on_disk: &History) -> String {
    let variables: BTreeMap<_, _> = process_variables().filter(|(name, _)| jvm::is_read_at_start(name)).collect();
    let web_root = settings.app.as_ref().map(|app| &app.web_root);
    let libraries: Vec<_> = on_disk.java_libraries().collect();
    let owner = settings.role.is_owned().then(std::process::id);
    let facts = (folder::FILES, agent::SOURCES, LUCEE_VERSION, settings.idle, owner, web_root, variables, libraries);
    sha256(format!("{facts:?}{}", super::java::identity()).as_bytes())
}
