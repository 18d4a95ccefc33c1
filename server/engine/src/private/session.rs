//! One client's turn with an engine.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use serde::Deserialize;

use super::{folder::Folder, jars::install_all, line::Line, order::Order, process::Launch, reuse};
use crate::{
    Activity, ConnectionFault, DatabaseName, EngineConfig, Error, Exception, Job, Mail, Monitor, Refusal,
    activity::LinesRun,
    datasources::ServerConfig,
    error::At,
    ids::sha256,
    jobs::compile::{Compile, CompileError},
    lock::lock_app,
    settings::POLL_INTERVAL,
};

/// How long a job that must not be cut short gets to reach a safe point after it is cancelled.
const CANCEL_GRACE: Duration = Duration::from_secs(5);

/// An app's lock, and its engine. While it lives, no other process runs CFML in that app, so what one job reads still
/// holds for the next.
pub struct PrivateEngine<'a> {
    settings: EngineConfig,
    server_config: Box<ServerConfig>,
    pub(super) folder: Folder,
    sources: BTreeMap<String, String>,
    /// `None` once the engine has gone. The next job then starts another.
    launch: RefCell<Option<Launch>>,
    pub(super) monitor: Monitor<'a>,
    allows_production: Cell<bool>,
    job_millis: Cell<u64>,
    activity: RefCell<Activity>,
    _lock: File,
}

/// A line that the driver writes.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message<Event, Output> {
    Event(Event),
    Result(Output),
    Refusal(Refusal),
    Exception(Exception),
    Database(DatabaseName),
    Absent(DatabaseName),
    Mail(Mail),
    Warning(String),
    Lines(LinesRun),
    /// `exits` if the job left something that only ends with the JVM.
    End {
        millis: u64,
        exits: bool,
    },
}

impl<'a> PrivateEngine<'a> {
    /// Waits for the app's lock, then finds its engine or starts one.
    pub fn open(settings: &EngineConfig, monitor: Monitor<'a>) -> Result<Self, Error> {
        let server_config =
            settings.app.as_ref().map(|app| ServerConfig::read(&app.root)).transpose()?.unwrap_or_default();
        let folder = Folder::of(settings);
        let lock = lock_app(settings, monitor)?;
        let reuse::Reused { launch, sources } = reuse::find_or_start(settings, &folder, monitor)?;
        let activity = Activity { warnings: server_config.warnings.iter().cloned().collect(), ..Activity::default() };
        Ok(Self {
            settings: EngineConfig { needs_new_engine: false, ..settings.clone() },
            server_config: Box::new(server_config),
            folder,
            sources,
            launch: RefCell::new(Some(launch)),
            monitor,
            allows_production: Cell::new(settings.app.as_ref().is_some_and(|app| app.allow_production)),
            job_millis: Cell::new(0),
            activity: RefCell::new(activity),
            _lock: lock,
        })
    }

    /// For once the user has answered [`Refusal::Production`].
    pub fn allow_production(&self) {
        self.allows_production.set(true);
    }

    /// How long the jobs so far took, by the engine's own clock.
    pub fn job_millis(&self) -> u64 {
        self.job_millis.get()
    }

    pub fn activity(&self) -> Activity {
        self.activity.borrow().clone()
    }

    /// For a turn that reached several databases: the one that its activity names.
    pub fn report_database(&self, database: DatabaseName) {
        self.activity.borrow_mut().database = Some(database);
    }

    /// A digest of each file of code as this turn found it, by its absolute path.
    pub fn sources(&self) -> &BTreeMap<String, String> {
        &self.sources
    }

    /// Runs a job to its end, passing on each event as it happens.
    pub fn run<J: Job>(&self, job: &J, mut on_event: impl FnMut(J::Event)) -> Result<J::Output, Error> {
        self.converse(job, |event, _| {
            on_event(event);
            Ok(())
        })
    }

    /// The same for a job that waits for replies. If `on_event` fails, the engine is stopped.
    pub fn converse<J: Job>(
        &self,
        job: &J,
        mut on_event: impl FnMut(J::Event, &Line) -> Result<(), Error>,
    ) -> Result<J::Output, Error> {
        match self.attempt(job, &mut on_event) {
            Err(Error::Refused(Refusal::DriverNotFetched { .. })) => {
                install_all(&self.settings.home, self.monitor)?;
                self.stop(&self.engine()?);
                self.attempt(job, on_event)
            }
            outcome => outcome,
        }
    }

    fn attempt<J: Job>(
        &self,
        job: &J,
        on_event: impl FnMut(J::Event, &Line) -> Result<(), Error>,
    ) -> Result<J::Output, Error> {
        let line = Line::new(self.engine()?, self.folder.clone());
        // Named after its source, so that two versions of this program can share an engine.
        let component = format!("Job{}", &sha256(J::SOURCE.as_bytes())[..16]);
        self.folder.write(&format!("driver/jobs/{component}.cfc"), J::SOURCE)?;
        let order = Order::new(job, &component, &self.settings, &self.server_config, self.allows_production.get());
        fs::write(line.file("order"), serde_json::to_string(&order)?).at(&line.file("order"))?;
        let outcome = self.follow(&line, job, on_event);
        line.remove_files();
        outcome
    }

    fn engine(&self) -> Result<Launch, Error> {
        let start = || reuse::find_or_start(&self.settings, &self.folder, self.monitor).map(|reused| reused.launch);
        let launch = self.launch.take().map_or_else(start, Ok)?;
        self.launch.replace(Some(launch.clone()));
        Ok(launch)
    }

    fn stop(&self, launch: &Launch) {
        launch.stop(&self.folder);
        self.launch.take();
    }

    fn follow<J: Job>(
        &self,
        line: &Line,
        job: &J,
        mut on_event: impl FnMut(J::Event, &Line) -> Result<(), Error>,
    ) -> Result<J::Output, Error> {
        let (launch, path) = (&line.launch, line.file("messages"));
        let mut messages = BufReader::new(File::create(&path).and_then(|_| File::open(&path)).at(&path)?);
        let submitted = line.clone();
        let request = thread::spawn(move || submitted.launch.submit(&submitted.id));

        let mut outcome = None;
        let mut message = Vec::new();
        let mut cancelled_at = None;
        let mut time_limit: Option<(Instant, Duration)> = None;
        let mut job_is_gone = false;
        let mut last_event = Instant::now();
        loop {
            messages.read_until(b'\n', &mut message).at(&path)?;
            if message.ends_with(b"\n") {
                match serde_json::from_slice(&std::mem::take(&mut message))? {
                    Message::Event(event) => {
                        time_limit = job.time_limit_after(&event).map(|limit| (Instant::now(), limit));
                        if let Err(error) = on_event(event, line) {
                            return Err(self.abandon(launch, error));
                        }
                        last_event = Instant::now();
                    }
                    Message::Lines(lines) => self.activity.borrow_mut().lines_run.push(lines),
                    Message::Result(output) => outcome = Some(Ok(output)),
                    Message::Refusal(refusal) => outcome = outcome.or(Some(Err(self.refused(refusal)))),
                    Message::Exception(exception) => outcome = outcome.or(Some(Err(Error::Exception(exception)))),
                    Message::Database(name) => self.activity.borrow_mut().database = Some(self.in_app(name)),
                    Message::Absent(name) => self.activity.borrow_mut().absent.push(self.in_app(name)),
                    Message::Mail(mail) => self.activity.borrow_mut().mail.push(mail),
                    Message::Warning(warning) => _ = self.activity.borrow_mut().warnings.insert(warning),
                    Message::End { millis, exits } => {
                        self.job_millis.update(|sum| sum + millis);
                        if exits {
                            self.stop(launch);
                        }
                        return outcome.unwrap_or(Err(Error::Aborted));
                    }
                }
                continue;
            }
            if job_is_gone {
                self.stop(launch);
                return Err(Error::stopped(self.folder.log()));
            }
            if let Some((_, limit)) = time_limit.filter(|(since, limit)| since.elapsed() > *limit) {
                self.stop(launch);
                return Err(Error::TimedOut(limit));
            }
            if (self.monitor.cancelled)() {
                line.hang_up()?;
                if job.is_interruptible() || cancelled_at.get_or_insert_with(Instant::now).elapsed() > CANCEL_GRACE {
                    // Java has no safe way to end one thread.
                    self.stop(launch);
                    return Err(Error::Cancelled);
                }
            }
            // The app's code can close the response early, so the end of the request alone proves nothing.
            job_is_gone = request.is_finished() && !launch.ask(true).is_some_and(|answer| answer.busy);
            // Most jobs are short, and a whole interval would be a large part of them.
            thread::sleep(POLL_INTERVAL.min(last_event.elapsed() / 50).max(Duration::from_millis(1)));
        }
    }

    /// A page that never ends would run on.
    fn abandon(&self, launch: &Launch, cause: Error) -> Error {
        self.stop(launch);
        match Error::stopped(self.folder.log()) {
            Error::OutOfMemory => Error::OutOfMemory,
            _ => cause,
        }
    }

    fn refused(&self, mut refusal: Refusal) -> Error {
        match &mut refusal {
            Refusal::Production { databases } => {
                *databases = databases.drain(..).map(|name| self.in_app(name)).collect();
            }
            Refusal::DatabaseDown(down) => {
                down.database = self.in_app(down.database.clone());
                if matches!(down.fault, ConnectionFault::UnknownHost | ConnectionFault::NoAnswer) {
                    down.container = self.server_config.container_of(&down.database);
                }
            }
            _ => {}
        }
        refusal.into()
    }

    fn in_app(&self, name: DatabaseName) -> DatabaseName {
        match &self.settings.app {
            Some(app) => name.relative_to(&app.root),
            None => name,
        }
    }
}

/// The first syntax error of each file, according to real Lucee. Needs neither an app nor Wheels.
///
/// The engine under `home` stays up for the next call: see [`crate::running_engines`] to stop it.
pub fn compile(home: &Path, files: &[PathBuf]) -> Result<Vec<CompileError>, Error> {
    PrivateEngine::open(&EngineConfig::new(home), Monitor::NONE)?.run(&Compile { files }, |()| {})
}
