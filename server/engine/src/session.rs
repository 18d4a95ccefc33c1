//! One client's turn with an engine.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::datasources::{self, ServerConfig};
use crate::error::At;
use crate::folder::{self, Folder};
use crate::freshness::{History, relevant_variables, sha256};
use crate::http::{Request, Response};
use crate::process::{self, Launch, random_id};
use crate::settings::POLL_INTERVAL;
use crate::{Error, Exception, Job, LUCEE_VERSION, Refusal, Scope, Settings, Watch};

/// How long a job that must not be cut short gets to reach a safe point after it is cancelled.
const CANCEL_GRACE: Duration = Duration::from_secs(5);
/// The same after its client has died, when nobody is waiting.
const ORPHAN_GRACE: Duration = Duration::from_secs(600);

/// A running engine and its app's lock. While it lives, no other process runs CFML in that app, so what one job
/// reads still holds for the next.
pub struct Session<'a> {
    settings: Settings,
    server_config: ServerConfig,
    folder: Folder,
    launch: Launch,
    watch: Watch<'a>,
    job_millis: Cell<u64>,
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
    /// With the milliseconds that the job took.
    End(u64),
}

impl<'a> Session<'a> {
    /// Waits for the app's lock, then finds its engine or starts one.
    pub fn open(settings: &Settings, watch: Watch<'a>) -> Result<Self, Error> {
        let server_config =
            settings.app.as_ref().map(|app| ServerConfig::read(&app.root)).transpose()?.unwrap_or_default();
        let folder = Folder::of(settings);
        let lock = folder.lock(watch)?;

        let mut history: History = fs::read(folder.join("sources.json"))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let sources = settings.app.iter().map(|app| &app.root).chain(&settings.other_sources);
        let classes_are_good = history.absorb(history.scan(sources));
        let fingerprint = fingerprint(settings);
        let launch = match find_idle(&folder, watch)? {
            Some(launch) if classes_are_good && launch.fingerprint == fingerprint => launch,
            outdated => {
                outdated.inspect(|launch| _ = launch.stop(&folder));
                let classes = folder.join("lucee-server/context/cfclasses");
                if !classes_are_good && classes.exists() {
                    fs::remove_dir_all(&classes).at(&classes)?;
                }
                process::start(settings, &folder, &fingerprint, watch)?
            }
        };
        folder.write("sources.json", &serde_json::to_string(&history)?)?;
        Ok(Self {
            settings: settings.clone(),
            server_config,
            folder,
            launch,
            watch,
            job_millis: Cell::new(0),
            _lock: lock,
        })
    }

    /// How long the jobs so far took, by the engine's own clock.
    pub fn job_millis(&self) -> u64 {
        self.job_millis.get()
    }

    /// Runs a job to its end, passing on each event as it happens.
    pub fn run<J: Job>(&self, job: &J, on_event: impl FnMut(J::Event)) -> Result<J::Output, Error> {
        self.run_as(&random_id(), job, on_event)
    }

    /// Sends `request` once the job, which serves pages, has sent an event. The job then finds itself cancelled.
    pub(crate) fn send_during<J: Job>(&self, job: &J, request: Request) -> Result<(Response, J::Output), Error> {
        let id = random_id();
        let mut response = Err(Error::Aborted);
        let output = self.run_as(&id, job, |_| {
            response = request.clone().send(self.launch.address(), self.watch);
            // A page that never ends would run on.
            if response.is_err() || self.folder.write(&format!("jobs/{id}.cancel"), "").is_err() {
                self.launch.stop(&self.folder);
            }
        });
        match (response, output) {
            (Ok(response), Ok(output)) => Ok((response, output)),
            (Ok(_) | Err(Error::Aborted), Err(error)) | (Err(error), _) => Err(error),
        }
    }

    fn run_as<J: Job>(&self, id: &str, job: &J, on_event: impl FnMut(J::Event)) -> Result<J::Output, Error> {
        // Named after its source, so that two versions of this program can share an engine.
        let component = format!("Job{}", &sha256(J::SOURCE.as_bytes())[..16]);
        self.folder.write(&format!("driver/jobs/{component}.cfc"), J::SOURCE)?;
        let files = ["order", "messages", "cancel"].map(|kind| self.folder.join(&format!("jobs/{id}.{kind}")));
        fs::write(&files[0], self.order(job, &component)?.to_string()).at(&files[0])?;
        let outcome = self.follow(job, id, on_event);
        files.iter().for_each(|file| _ = fs::remove_file(file));
        outcome
    }

    fn order<J: Job>(&self, job: &J, component: &str) -> Result<Value, Error> {
        let mut order = json!({
            "component": format!("wheelslsp.jobs.{component}"),
            "input": serde_json::to_value(job)?,
            "clientPid": std::process::id(),
            "graceMillis": if job.is_interruptible() { 0 } else { ORPHAN_GRACE.as_millis() },
            "servesPages": J::SERVES_PAGES,
            "secrets": self.server_config.secrets,
        });
        if let Scope::App(database) | Scope::Migrations(database) | Scope::Pages(database) = job.scope() {
            let app = self.settings.app.as_ref().expect("a job in an app needs a session for an app");
            order["app"] = json!({
                "database": database,
                "forMigrations": matches!(job.scope(), Scope::Migrations(_)),
                "runsRequestEvents": matches!(job.scope(), Scope::App(_)),
                "allowProduction": app.allow_production,
                // Wheels 2 writes short URLs only when it is entered through this file.
                "frontController": if app.web_root.join("rewrite.cfm").exists() { "rewrite.cfm" } else { "index.cfm" },
                "datasources": self.server_config.datasources,
                "unusableDatasources": self.server_config.unusable,
            });
        }
        Ok(order)
    }

    fn follow<J: Job>(&self, job: &J, id: &str, mut on_event: impl FnMut(J::Event)) -> Result<J::Output, Error> {
        let path = self.folder.join(&format!("jobs/{id}.messages"));
        let mut messages = BufReader::new(File::create(&path).and_then(|_| File::open(&path)).at(&path)?);
        let (launch, job_id) = (self.launch.clone(), id.to_owned());
        let request = thread::spawn(move || launch.submit(&job_id));

        let mut outcome = None;
        let mut line = Vec::new();
        let mut cancelled_at = None;
        let mut job_is_gone = false;
        let started = Instant::now();
        loop {
            messages.read_until(b'\n', &mut line).at(&path)?;
            if line.ends_with(b"\n") {
                match serde_json::from_slice(&std::mem::take(&mut line))? {
                    Message::Event(event) => on_event(event),
                    Message::Result(output) => outcome = Some(Ok(output)),
                    Message::Refusal(refusal) => outcome = outcome.or(Some(Err(refusal.into()))),
                    Message::Exception(exception) => outcome = outcome.or(Some(Err(Error::Exception(exception)))),
                    Message::End(millis) => {
                        self.job_millis.update(|sum| sum + millis);
                        return outcome.unwrap_or(Err(Error::Aborted));
                    }
                }
                continue;
            }
            if job_is_gone {
                return Err(Error::Stopped { log: self.folder.log() });
            }
            if (self.watch.cancelled)() {
                self.folder.write(&format!("jobs/{id}.cancel"), "")?;
                if job.is_interruptible() || cancelled_at.get_or_insert_with(Instant::now).elapsed() > CANCEL_GRACE {
                    // Java has no safe way to end one thread.
                    self.launch.stop(&self.folder);
                    return Err(Error::Cancelled);
                }
            }
            // The app's code can close the response early, so the end of the request alone proves nothing.
            job_is_gone = request.is_finished() && !self.launch.ask(true).is_some_and(|answer| answer.busy);
            // Most jobs are short, and a whole interval would be a large part of them.
            thread::sleep(POLL_INTERVAL.min(started.elapsed() / 50).max(Duration::from_millis(1)));
        }
    }
}

/// The folder's engine, once it has finished whatever a client that died left it doing.
fn find_idle(folder: &Folder, watch: Watch) -> Result<Option<Launch>, Error> {
    let Some(launch) = Launch::read(folder) else { return Ok(None) };
    launch.wait_if_starting(folder, watch)?;
    let mut announcement = Some("Waiting for the engine to finish an earlier command");
    while let Some(answer) = launch.ask(false) {
        if !answer.busy {
            return Ok(launch.ask(true).map(|_| launch));
        }
        announcement.take().inspect(|message| (watch.progress)(message));
        watch.pause()?;
    }
    Ok(None)
}

fn fingerprint(settings: &Settings) -> String {
    let app = settings.app.as_ref();
    let variables = app.map(|app| relevant_variables(&app.root, &app.web_root, datasources::process_variables()));
    let facts = (folder::FILES, LUCEE_VERSION, settings.idle, app.map(|app| &app.web_root), variables);
    sha256(format!("{facts:?}").as_bytes())
}
