//! Starts, finds and stops the JVM.

use std::{
    fs::{self, File},
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::Child,
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{
    class_archive::ClassArchive,
    folder::{self, Folder},
    prepared::Prepared,
};
use crate::ids::random_id;
use crate::{EngineConfig, Error, Monitor, error::At, settings::POLL_INTERVAL};

const START_LIMIT: Duration = Duration::from_secs(180);
const ANSWER_LIMIT: Duration = Duration::from_secs(20);
const STOP_LIMIT: Duration = Duration::from_secs(10);
const LAUNCH_FILE: &str = "launch.json";

/// How to reach one launch of an engine. The engine lives only as long as this is in its folder.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    /// Never sent, so only the real engine can answer with it.
    id: String,
    token: String,
    port: u16,
    idle_millis: u128,
    /// Sums up everything that cannot change without a restart.
    pub fingerprint: String,
    java: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Answer {
    id: String,
    pid: u32,
    pub busy: bool,
}

impl Launch {
    pub fn read(folder: &Folder) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(LAUNCH_FILE)).ok()?).ok()
    }

    /// Asks whether the engine is there. With `keep_alive`, its idle time starts again.
    pub fn ask(&self, keep_alive: bool) -> Option<Answer> {
        let header = keep_alive.then_some(("X-Wheels-Lsp-Keep-Alive", "1"));
        let body = self.get(header, Some(ANSWER_LIMIT)).ok()?.read_to_vec().ok()?;
        serde_json::from_slice(&body).ok().filter(|answer: &Answer| answer.id == self.id)
    }

    /// Has the engine run the job whose order is on disk, and returns when its request ends.
    pub fn submit(&self, job_id: &str) {
        if let Ok(body) = self.get(Some(("X-Wheels-Lsp-Job", job_id)), None) {
            let _ = io::copy(&mut body.into_reader(), &mut io::sink());
        }
    }

    fn get(&self, header: Option<(&str, &str)>, limit: Option<Duration>) -> Result<ureq::Body, ureq::Error> {
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.timeout_global(limit).build().new_agent();
        let mut request =
            agent.get(format!("http://127.0.0.1:{}/", self.port)).header("X-Wheels-Lsp-Token", &self.token);
        if let Some((name, value)) = header {
            request = request.header(name, value);
        }
        Ok(request.call()?.into_body())
    }

    /// Gives an engine whose launcher died a moment ago the time to open its port.
    pub fn wait_if_starting(&self, folder: &Folder, monitor: Monitor) -> Result<(), Error> {
        let age = || fs::metadata(folder.join(LAUNCH_FILE)).ok()?.modified().ok()?.elapsed().ok();
        while !folder.join("ready").exists() && age().is_some_and(|age| age < ANSWER_LIMIT) && !self.is_listening() {
            monitor.pause()?;
        }
        Ok(())
    }

    /// Java reads its files as it needs them, so an engine is no good once its bundle has been moved or deleted.
    pub fn still_has_java(&self) -> bool {
        self.java.as_ref().is_some_and(|java| java.exists())
    }

    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.port).into()
    }

    fn is_listening(&self) -> bool {
        TcpStream::connect(self.address()).is_ok()
    }

    /// Stops the engine whatever it is doing, and says whether it has gone.
    pub fn stop(&self, folder: &Folder) -> bool {
        if Self::read(folder).is_some_and(|current| current.id == self.id) {
            forget(folder);
        }
        let start = Instant::now();
        while self.is_listening() && start.elapsed() < STOP_LIMIT {
            thread::sleep(POLL_INTERVAL);
        }
        let has_gone = !self.is_listening();
        tracing::info!(port = self.port, has_gone, took = ?start.elapsed(), "engine stop finished");
        has_gone
    }
}

/// Stops the engine of these settings, if it runs.
pub fn stop_engine(settings: &EngineConfig) {
    let folder = Folder::of(settings);
    Launch::read(&folder).inspect(|launch| _ = launch.stop(&folder));
}

fn forget(folder: &Folder) {
    let file = folder.join(LAUNCH_FILE);
    if fs::remove_file(&file).is_err() {
        // Windows refuses while the engine is reading it. Emptying it has the same effect.
        let _ = File::options().write(true).truncate(true).open(file);
    }
}

/// Starts an engine in `folder`, whose lock the caller holds, and waits until it answers.
pub fn start(settings: &EngineConfig, folder: &Folder, fingerprint: &str, monitor: Monitor) -> Result<Launch, Error> {
    let prepared = Prepared::find(&settings.home, monitor)?;
    folder::remove_abandoned(&settings.home);
    if !folder.has_started() {
        (monitor.progress)("Unpacking Lucee for this app (once)");
        prepared.install_lucee(folder);
    }
    (monitor.progress)("Starting Lucee");
    folder.prepare(settings)?;
    if let Some(bundle) = &prepared.jvm.jars.pdf_logging {
        folder.add_bundle(bundle)?;
    }
    let attempt = |classes| launch(settings, folder, fingerprint, &prepared, classes, monitor);
    let classes = prepared.classes();
    let launch = attempt(classes).or_else(|error| {
        let log = log_of(folder);
        // Another program may take the port between our look and Tomcat's.
        if log.contains("BindException") {
            return attempt(classes);
        }
        let has_java_refused = matches!(error, Error::Launch { .. }) && !log.contains("org.apache.");
        if has_java_refused && classes.is_some() {
            return attempt(None).inspect(|_| prepared.discard_classes());
        }
        Err(error)
    })?;
    prepared.complete_later();
    Ok(launch)
}

fn launch(
    settings: &EngineConfig,
    folder: &Folder,
    fingerprint: &str,
    prepared: &Prepared,
    classes: Option<ClassArchive>,
    monitor: Monitor,
) -> Result<Launch, Error> {
    let java = &prepared.jvm.java;
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr()).at(folder.path())?.port();
    let idle_millis = settings.idle.as_millis();
    let launch = Launch {
        id: random_id(),
        token: random_id(),
        port,
        idle_millis,
        fingerprint: fingerprint.to_owned(),
        java: Some(java.clone()),
    };
    let _ = fs::remove_file(folder.join("ready"));
    folder.write(LAUNCH_FILE, &serde_json::to_string(&launch)?)?;
    let mut command = prepared.jvm.engine(settings, folder, port, classes)?;
    let mut child = command.spawn().map_err(|error| Error::unrunnable(java, &error))?;
    let (pid, start) = (child.id(), Instant::now());
    tracing::info!(pid, port, log = ?folder.log(), classes = ?classes.map(|it| it.file), "engine launched");
    let outcome = wait_until_ready(&mut child, &launch, folder, java, monitor);
    tracing::info!(pid, is_ready = outcome.is_ok(), took = ?start.elapsed(), "engine start finished");
    if outcome.is_err() {
        // An engine that never came up has no watchdog to end it.
        let _ = child.kill();
        forget(folder);
    } else if classes.is_some_and(|archive| !archive.is_verified) {
        prepared.trust_classes();
    }
    // `wait` would close the input, which an owned engine takes for the end of this process.
    let input = child.stdin.take();
    thread::spawn(move || (child.wait(), drop(input)));
    outcome.and_then(|()| folder.keep_pristine_config()).map(|()| launch)
}

fn log_of(folder: &Folder) -> String {
    crate::text::read_text(&folder.log()).unwrap_or_default()
}

fn wait_until_ready(
    child: &mut Child,
    launch: &Launch,
    folder: &Folder,
    java: &Path,
    monitor: Monitor,
) -> Result<(), Error> {
    let deadline = Instant::now() + START_LIMIT;
    while !(folder.join("ready").exists() && launch.ask(true).is_some()) {
        if let Some(status) = child.try_wait().at(java)? {
            return Err(super::java::ended_early(java, status, folder.log()));
        }
        if Instant::now() > deadline {
            let cause = format!("it gave no answer in {} seconds.", START_LIMIT.as_secs());
            return Err(Error::Launch { cause, log: folder.log() });
        }
        monitor.pause()?;
    }
    Ok(())
}

/// An engine that answered a moment ago.
pub struct RunningEngine {
    /// `None` for the engine of plain CFML.
    pub app_root: Option<PathBuf>,
    pub pid: u32,
    pub port: u16,
    pub busy: bool,
    pub log: PathBuf,
    launch: Launch,
    folder: Folder,
}

impl RunningEngine {
    /// Stops it, even in the middle of a job, and says whether it has gone.
    pub fn stop(&self) -> bool {
        self.launch.stop(&self.folder)
    }
}

/// Every running engine under `home`. Asking does not keep them alive.
pub fn running_engines(home: &Path) -> Vec<RunningEngine> {
    let running = Folder::all(home).filter_map(|folder| {
        let launch = Launch::read(&folder)?;
        let Answer { pid, busy, .. } = launch.ask(false)?;
        Some(RunningEngine {
            app_root: folder.app_root(),
            pid,
            port: launch.port,
            busy,
            log: folder.log(),
            launch,
            folder,
        })
    });
    running.collect()
}
