//! Runs the chosen files, and turns the engine's events into results with places in the app.

use std::mem;

use engine::{
    Database, Exception, Line, PrivateEngine,
    jobs::run_specs::{Case, RunSpecs, SpecEvent, SpecFile, Status, Verdict},
};
use project::App;
use wheels::specs::{SpecItem, SpecKind};

use super::{
    database::{self, Found, Prepared},
    record::Usage,
    results::{Results, Spec},
    select::{Selected, without_extension},
};
use crate::{
    Progress, Result, html,
    runtime::{self, Backend, Runtime, explain, minding_production},
};

/// Runs `job` on `files`, after bringing a test database up to date. It adds to `results` as cases end, so that an
/// interrupted run keeps what it had.
pub fn run(
    runtime: &Runtime,
    mut job: RunSpecs,
    files: &[Selected],
    fresh: bool,
    results: &mut Results,
    usage: &mut Usage,
) -> Result<()> {
    let mut run = Run { runtime, files, started: 0, running: None, results, usage };
    let prepared = match &runtime.backend {
        _ if job.database == Database::Development => Prepared::default(),
        Backend::Server(server) => database::prepare_on_server(runtime.app, server)?,
        Backend::Private(engine) => run.begin(engine, &mut job, fresh)?,
    };
    (run.results.migrated, run.results.rebuilt) = (prepared.migrated, prepared.is_rebuilt);
    job.populate = prepared.populate;
    while !run.files.is_empty() {
        job.files = run.files.iter().map(for_engine).collect();
        let outcome = runtime.follow(&job, |event| run.note(event));
        run.end_job(outcome)?;
        job.populate = None;
    }
    Ok(())
}

struct Run<'a> {
    runtime: &'a Runtime<'a>,
    /// Those of the job that is running, or else of the next.
    files: &'a [Selected],
    /// How many of them have started.
    started: usize,
    running: Option<Case>,
    results: &'a mut Results,
    usage: &'a mut Usage,
}

impl Run<'_> {
    /// One start of the app reads the test database and, if that is up to date, runs the files. Otherwise the database
    /// is prepared for the next job.
    fn begin(&mut self, engine: &PrivateEngine, job: &mut RunSpecs, fresh: bool) -> Result<Prepared> {
        let Runtime { context, app, .. } = *self.runtime;
        (job.files, job.shows_ledger_first) = (self.files.iter().map(for_engine).collect(), true);
        job.lists_tables = database::would_adopt(app, fresh);
        let (mut found, mut runs) = (None, false);
        let mut on_event = |event, line: &Line| {
            let SpecEvent::Ledger { ledger, has_app_started } = event else {
                self.note(event);
                return Ok(());
            };
            let verdict = match found.insert(Found::judge(app, &ledger, fresh)) {
                Found::Ready(populate) if has_app_started => Verdict { runs: true, populate: populate.clone() },
                _ => Verdict { runs: false, populate: None },
            };
            runs = verdict.runs;
            line.reply(&verdict)
        };
        let outcome = minding_production(context, engine, || engine.converse(job, &mut on_event));
        job.shows_ledger_first = false;
        if runs {
            return self.end_job(outcome).map(|()| Prepared::default());
        }
        database::prepare(self.runtime, outcome.and(found.ok_or(engine::Error::Aborted)), fresh)
    }

    fn note(&mut self, event: SpecEvent) {
        let app = self.runtime.app;
        let file = &self.files[self.started.saturating_sub(1)];
        match event {
            SpecEvent::Ledger { .. } => {}
            SpecEvent::FileStarted => {
                self.runtime.context.progress(format!("Running {}", self.files[self.started].path));
                (self.started, self.running) = (self.started + 1, None);
            }
            SpecEvent::SetUp { used } => self.usage.by_all.extend(used),
            SpecEvent::FileFinished { used } => _ = self.usage.by_spec_file.insert(file.path.clone(), used),
            SpecEvent::CaseStarted(case) => self.running = Some(case),
            SpecEvent::FileFailed { exception } => {
                let spec = errored(file, self.running.take());
                self.record(thrown(app, spec, &exception));
            }
            SpecEvent::CaseFinished { case, status, millis, exception, output } => {
                self.running = None;
                let Some(case) = placed(file, case) else { return };
                let output = html::printed_text(&output);
                let spec = Spec { status, duration_ms: millis, output, ends_file: false, ..errored(file, Some(case)) };
                self.record(match exception {
                    Some(exception) => thrown(app, spec, &exception),
                    None => spec,
                });
            }
        }
    }

    fn record(&mut self, spec: Spec) {
        let message = format!("{}: {}", spec.status.name(), spec.full_name());
        let partial_result = serde_json::to_value(&spec).ok();
        (self.runtime.context.caller().on_progress)(Progress { message, partial_result, is_blocked: false });
        self.results.add(spec);
    }

    /// Leaves the files that another job should take up.
    fn end_job<T>(&mut self, outcome: Result<T, engine::Error>) -> Result<()> {
        let Err(error) = outcome else {
            self.files = &[];
            return Ok(());
        };
        let (started, rest) = self.files.split_at(mem::take(&mut self.started));
        let Some(file) = started.last() else { return Err(explain(error, Some(self.runtime.app))) };
        let (cause, ends_run) = interruption(&error);
        let spec = errored(file, self.running.take());
        self.record(Spec { message: Some(cause), ..spec });
        self.files = rest;
        if ends_run { Err(explain(error, Some(self.runtime.app))) } else { Ok(()) }
    }
}

/// What to say of the case that was running when the job ended early, and whether the later files are given up too.
fn interruption(error: &engine::Error) -> (String, bool) {
    let cause = match error {
        engine::Error::Aborted => "It ended the request with `abort` or a redirect".into(),
        engine::Error::OutOfMemory => "It ran out of memory, by filling the engine's heap".into(),
        engine::Error::TimedOut(limit) => {
            format!("It was stopped at its time limit of {} s, which --timeout sets", limit.as_secs())
        }
        engine::Error::Cancelled => return ("The run was cancelled here.".into(), true),
        other => return (other.to_string(), true),
    };
    (format!("{cause}, so the rest of its file did not run."), false)
}

fn for_engine(file: &Selected) -> SpecFile {
    SpecFile {
        component: without_extension(&file.path).replace('/', "."),
        only: file.only.clone(),
        titles: file.titles.clone(),
    }
}

/// Finds a case that has no line by its titles. `None` if it then lies outside what was asked for.
fn placed(file: &Selected, case: Case) -> Option<Case> {
    let suite_of = |item: &SpecItem| item.parent.map(|index| &file.items[index].title);
    // TestBox puts words such as `Then` before some titles.
    let titled = || file.items.iter().filter(|item| item.kind == SpecKind::Case && case.name.ends_with(&item.title));
    let likeness = |item: &&SpecItem| (item.title.len(), suite_of(item) == case.suites.last());
    let Some(item) = titled().max_by_key(likeness).filter(|_| case.line.is_none()) else { return Some(case) };
    let is_wanted = file.only.as_ref().is_none_or(|only| (only.first_line..=only.last_line).contains(&item.body_line));
    is_wanted.then_some(Case { line: Some(item.body_line), ..case })
}

/// The result of a case or, without one, of the file as a whole, until more is known.
fn errored(file: &Selected, case: Option<Case>) -> Spec {
    let file_name = || without_extension(&file.path).rsplit('/').next().unwrap_or_default().to_owned();
    let Case { suites, name, line } =
        case.unwrap_or_else(|| Case { suites: Vec::new(), name: file_name(), line: None });
    let body_line = line.unwrap_or(1);
    let declared = file
        .items
        .iter()
        .rfind(|item| item.kind == SpecKind::Case && (item.line..=item.body_line).contains(&body_line));
    let line = declared.map_or(body_line.max(1), |item| item.line);
    let path = file.path.clone();
    Spec {
        name,
        suites,
        status: Status::Errored,
        path,
        line,
        declared_line: line,
        message: None,
        duration_ms: 0,
        output: String::new(),
        ends_file: true,
    }
}

/// Moves `spec` to the line of its file that the exception came through, and names any deeper place.
fn thrown(app: &App, spec: Spec, exception: &Exception) -> Spec {
    let mut message = runtime::message(app, exception);
    if let Some((path, line)) = runtime::place(app, exception, None).filter(|(path, _)| *path != spec.path) {
        message += &format!("\nThrown at {path}:{line}");
    }
    let in_spec = runtime::place(app, exception, Some(&spec.path)).filter(|(path, _)| *path == spec.path);
    Spec { line: in_spec.map_or(spec.line, |(_, line)| line), message: Some(message), ..spec }
}
