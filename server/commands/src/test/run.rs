//! Turns the engine's events into results with places in the app.

use engine::{
    Exception,
    jobs::run_specs::{Case, RunSpecs, SpecEvent, SpecFile, Status},
};
use ide::specs::SpecKind;
use project::App;

use super::{
    results::Spec,
    select::{Selected, without_extension},
};
use crate::{
    Progress,
    runtime::{self, Runtime},
};

/// Adds to `specs` as cases end, so that an interrupted run keeps what it had.
pub fn run(runtime: &Runtime, mut files: &[Selected], specs: &mut Vec<Spec>) -> Result<(), engine::Error> {
    let mut record = |spec: Spec| {
        let message = format!("{}: {}", spec.status.name(), spec.full_name());
        (runtime.context.caller().on_progress)(Progress { message, partial_result: serde_json::to_value(&spec).ok() });
        specs.push(spec);
    };
    while !files.is_empty() {
        let mut started = 0;
        let mut running = None;
        let outcome = runtime.session.run(&job(files), |event| match event {
            SpecEvent::FileStarted => {
                runtime.context.progress(format!("Running {}", files[started].path));
                (started, running) = (started + 1, None);
            }
            SpecEvent::CaseStarted(case) => running = Some(case),
            SpecEvent::FileFailed { exception } => {
                record(thrown(runtime.app, errored(&files[started - 1], running.take()), &exception));
            }
            SpecEvent::CaseFinished { case, status, millis, exception } => {
                running = None;
                let spec = Spec { status, duration_ms: millis, ..errored(&files[started - 1], Some(case)) };
                record(match exception {
                    Some(exception) => thrown(runtime.app, spec, &exception),
                    None => spec,
                });
            }
        });
        // `abort` cannot be caught, so the files after the one that called it need a new request.
        if !matches!(outcome, Err(engine::Error::Aborted)) || started == 0 {
            return outcome.map(drop);
        }
        let message = "It ended the request with `abort` or a redirect, so the rest of its file did not run.";
        record(Spec { message: Some(message.into()), ..errored(&files[started - 1], running) });
        files = &files[started..];
    }
    Ok(())
}

fn job(files: &[Selected]) -> RunSpecs {
    let file = |file: &Selected| SpecFile {
        component: without_extension(&file.path).replace('/', "."),
        only: file.only.clone(),
    };
    RunSpecs { files: files.iter().map(file).collect() }
}

/// The result of a case or, without one, of the file as a whole, until more is known.
fn errored(file: &Selected, case: Option<Case>) -> Spec {
    let file_name = || without_extension(&file.path).rsplit('/').next().unwrap_or_default().to_owned();
    let Case { suites, name, line: body_line } =
        case.unwrap_or_else(|| Case { suites: Vec::new(), name: file_name(), line: 1 });
    let declared = file
        .items
        .iter()
        .rfind(|item| item.kind == SpecKind::Case && (item.line..=item.body_line).contains(&body_line));
    let line = declared.map_or(body_line.max(1), |item| item.line);
    let path = file.path.clone();
    Spec { name, suites, status: Status::Errored, path, line, declared_line: line, message: None, duration_ms: 0 }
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
