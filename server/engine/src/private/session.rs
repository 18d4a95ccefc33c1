//! One client's turn with an engine.

use std::{
    cell::{Cell, RefCell},
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use serde::Deserialize;

use super::{folder::Folder, order::Order, process::Launch, reuse};
use crate::{
    Activity, DatabaseName, EngineConfig, Error, Exception, Job, Mail, Monitor, Refusal,
    datasources::ServerConfig,
    error::At,
    http::{Request, Response},
    ids::{random_id, sha256},
    jobs::{
        compile::{Compile, CompileError},
        serve_page::{self, Page, ServePage},
    },
    lock::lock_app,
    settings::POLL_INTERVAL,
};

/// How long a job that must not be cut short gets to reach a safe point after it is cancelled.
const CANCEL_GRACE: Duration = Duration::from_secs(5);

/// An app's lock, and its engine. While it lives, no other process runs CFML in that app, so what one job reads still
/// holds for the next.
pub struct PrivateEngine<'a> {
    settings: EngineConfig,
    server_config: ServerConfig,
    folder: Folder,
    /// `None` once the engine has gone. The next job then starts another.
    launch: RefCell<Option<Launch>>,
    monitor: Monitor<'a>,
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
    Mail(Mail),
    Warning(String),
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
        let launch = reuse::find_or_start(settings, &folder, monitor)?;
        Ok(Self {
            settings: EngineConfig { needs_new_engine: false, ..settings.clone() },
            server_config,
            folder,
            launch: RefCell::new(Some(launch)),
            monitor,
            allows_production: Cell::new(settings.app.as_ref().is_some_and(|app| app.allow_production)),
            job_millis: Cell::new(0),
            activity: RefCell::default(),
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

    /// Runs a job to its end, passing on each event as it happens.
    pub fn run<J: Job>(&self, job: &J, on_event: impl FnMut(J::Event)) -> Result<J::Output, Error> {
        self.run_as(&self.engine()?, &random_id(), job, on_event)
    }

    /// A request that is not a safe one gets a CSRF token.
    pub fn page(&self, request: Request) -> Result<Page, Error> {
        let (response, serve_page::Outcome { exception, secrets }) =
            self.send_during(&ServePage { needs_token: !request.is_safe() }, request)?;
        Ok(Page { response, exception, secrets })
    }

    /// Sends `request` once the job, which serves pages, has sent an event. The job then finds itself cancelled.
    fn send_during<J: Job>(&self, job: &J, request: Request) -> Result<(Response, J::Output), Error> {
        let (launch, id) = (self.engine()?, random_id());
        let mut response = Err(Error::Aborted);
        let output = self.run_as(&launch, &id, job, |_| {
            response = request.clone().send(launch.address(), self.monitor);
            // A page that never ends would run on.
            if response.is_err() || self.folder.write(&format!("jobs/{id}.cancel"), "").is_err() {
                self.stop(&launch);
            }
        });
        match (response, output) {
            (Ok(response), Ok(output)) => Ok((response, output)),
            (_, Err(error @ Error::OutOfMemory)) => Err(error),
            (Ok(_) | Err(Error::Aborted), Err(error)) | (Err(error), _) => Err(error),
        }
    }

    fn engine(&self) -> Result<Launch, Error> {
        let running = self.launch.take();
        let launch = running.map_or_else(|| reuse::find_or_start(&self.settings, &self.folder, self.monitor), Ok)?;
        self.launch.replace(Some(launch.clone()));
        Ok(launch)
    }

    fn stop(&self, launch: &Launch) {
        launch.stop(&self.folder);
        self.launch.take();
    }

    fn run_as<J: Job>(
        &self,
        launch: &Launch,
        id: &str,
        job: &J,
        on_event: impl FnMut(J::Event),
    ) -> Result<J::Output, Error> {
        // Named after its source, so that two versions of this program can share an engine.
        let component = format!("Job{}", &sha256(J::SOURCE.as_bytes())[..16]);
        self.folder.write(&format!("driver/jobs/{component}.cfc"), J::SOURCE)?;
        let files = ["order", "messages", "cancel"].map(|kind| self.folder.join(&format!("jobs/{id}.{kind}")));
        let order = Order::new(job, &component, &self.settings, &self.server_config, self.allows_production.get());
        fs::write(&files[0], serde_json::to_string(&order)?).at(&files[0])?;
        let outcome = self.follow(launch, job, id, on_event);
        files.iter().for_each(|file| _ = fs::remove_file(file));
        outcome
    }

    fn follow<J: Job>(
        &self,
        launch: &Launch,
        job: &J,
        id: &str,
        mut on_event: impl FnMut(J::Event),
    ) -> Result<J::Output, Error> {
        let path = self.folder.join(&format!("jobs/{id}.messages"));
        let mut messages = BufReader::new(File::create(&path).and_then(|_| File::open(&path)).at(&path)?);
        let (own_launch, job_id) = (launch.clone(), id.to_owned());
        let request = thread::spawn(move || own_launch.submit(&job_id));

        let mut outcome = None;
        let mut line = Vec::new();
        let mut cancelled_at = None;
        let mut time_limit: Option<(Instant, Duration)> = None;
        let mut job_is_gone = false;
        let started = Instant::now();
        loop {
            messages.read_until(b'\n', &mut line).at(&path)?;
            if line.ends_with(b"\n") {
                match serde_json::from_slice(&std::mem::take(&mut line))? {
                    Message::Event(event) => {
                        time_limit = job.time_limit_after(&event).map(|limit| (Instant::now(), limit));
                        on_event(event);
                    }
                    Message::Result(output) => outcome = Some(Ok(output)),
                    Message::Refusal(refusal) => outcome = outcome.or(Some(Err(self.refused(refusal)))),
                    Message::Exception(exception) => outcome = outcome.or(Some(Err(Error::Exception(exception)))),
                    Message::Database(name) => self.activity.borrow_mut().database = Some(self.in_app(name)),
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
                self.folder.write(&format!("jobs/{id}.cancel"), "")?;
                if job.is_interruptible() || cancelled_at.get_or_insert_with(Instant::now).elapsed() > CANCEL_GRACE {
                    // Java has no safe way to end one thread.
                    self.stop(launch);
                    return Err(Error::Cancelled);
                }
            }
            // The app's code can close the response early, so the end of the request alone proves nothing.
            job_is_gone = request.is_finished() && !launch.ask(true).is_some_and(|answer| answer.busy);
            // Most jobs are short, and a whole interval would be a large part of them.
            thread::sleep(POLL_INTERVAL.min(started.elapsed() / 50).max(Duration::from_millis(1)));
        }
    }

    fn refused(&self, mut refusal: Refusal) -> Error {
        if let Refusal::Production { databases } = &mut refusal {
            *databases = databases.drain(..).map(|name| self.in_app(name)).collect();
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
