//! Turns the engine's events into results with places in the app.

use engine::{
    Exception,
    jobs::run_specs::{Case, RunSpecs, SpecEvent, SpecFile, Status},
};
use project::App;
use wheels::specs::{SpecItem, SpecKind};

use super::{
    record::Usage,
    results::{Results, Spec},
    select::{Selected, without_extension},
};
use crate::{
    Progress, html,
    runtime::{self, Runtime},
};

/// Runs `job` on `files`. It adds to `results` as cases end, so that an interrupted run keeps what it had.
pub fn run(
    runtime: &Runtime,
    mut job: RunSpecs,
    mut files: &[Selected],
    results: &mut Results,
    usage: &mut Usage,
) -> Result<(), engine::Error> {
    let mut record = |spec: Spec| {
        let message = format!("{}: {}", spec.status.name(), spec.full_name());
        let partial_result = serde_json::to_value(&spec).ok();
        (runtime.context.caller().on_progress)(Progress { message, partial_result, is_blocked: false });
        results.add(spec);
    };
    while !files.is_empty() {
        let mut started = 0;
        let mut running = None;
        job.files = files.iter().map(for_engine).collect();
        let outcome = runtime.follow(&job, |event| match event {
            SpecEvent::FileStarted => {
                runtime.context.progress(format!("Running {}", files[started].path));
                (started, running) = (started + 1, None);
            }
            SpecEvent::SetUp { used } => usage.by_all.extend(used),
            SpecEvent::FileFinished { used } => _ = usage.by_spec_file.insert(files[started - 1].path.clone(), used),
            SpecEvent::CaseStarted(case) => running = Some(case),
            SpecEvent::FileFailed { exception } => {
                record(thrown(runtime.app, errored(&files[started - 1], running.take()), &exception));
            }
            SpecEvent::CaseFinished { case, status, millis, exception, output } => {
                running = None;
                let Some(case) = placed(&files[started - 1], case) else { return };
                let output = html::printed_text(&output);
                let spec = Spec {
                    status,
                    duration_ms: millis,
                    output,
                    ends_file: false,
                    ..errored(&files[started - 1], Some(case))
                };
                record(match exception {
                    Some(exception) => thrown(runtime.app, spec, &exception),
                    None => spec,
                });
            }
        });
        let error = match outcome {
            Err(error) if started > 0 => error,
            ended => return ended.map(drop),
        };
        let (cause, ends_run) = interruption(&error);
        record(Spec { message: Some(cause), ..errored(&files[started - 1], running) });
        if ends_run {
            return Err(error);
        }
        (files, job.populate) = (&files[started..], None);
    }
    Ok(())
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
