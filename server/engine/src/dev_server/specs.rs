//! Runs specs with the app's own test runner, and tells its results as the private engine would.

use std::{collections::HashMap, path::Path};

use serde_json::Value;

use super::{
    DevServer, error_page,
    loose_json::{items, number, text},
};
use crate::{
    Database, Error, Exception, ServerError, http,
    jobs::run_specs::{Case, RunSpecs, SpecEvent, SpecFile, Status},
};

/// Servers refuse much longer addresses. Beyond it, the files' whole folder runs.
const MAX_LIST_BYTES: usize = 4000;

/// By component, in lower case.
type Events = HashMap<String, Vec<SpecEvent>>;

pub fn run(server: &DevServer, job: &RunSpecs, on_event: &mut dyn FnMut(SpecEvent)) -> Result<(), Error> {
    (server.monitor.progress)("Running specs on the dev server");
    let is_wheels_2 = server.app.root.join("wheels/test/functions.cfm").exists();
    let mut events = if is_wheels_2 { run_rocket_unit(server, &job.files)? } else { run_test_box(server, job)? };
    for file in &job.files {
        on_event(SpecEvent::FileStarted);
        let missing =
            || vec![SpecEvent::FileFailed { exception: said("The dev server's runner did not run it.".into()) }];
        events.remove(&file.component.to_lowercase()).unwrap_or_else(missing).into_iter().for_each(&mut *on_event);
    }
    Ok(())
}

fn said(message: String) -> Exception {
    Exception { kind: String::new(), message, detail: String::new(), frames: Vec::new() }
}

/// The deepest folder that holds all the files, dotted.
fn common_folder(files: &[SpecFile]) -> &str {
    let first = files.first().map_or("", |file| &file.component);
    let holds_all = |end: &usize| files.iter().all(|file| file.component.starts_with(&first[..=*end]));
    first.rmatch_indices('.').map(|(end, _)| end).find(holds_all).map_or("", |end| &first[..end])
}

fn run_test_box(server: &DevServer, job: &RunSpecs) -> Result<Events, Error> {
    let bundles = job.files.iter().map(|file| file.component.as_str()).collect::<Vec<_>>().join(",");
    let mut query = vec![("format", "json"), ("directory", common_folder(&job.files))];
    query.extend((bundles.len() <= MAX_LIST_BYTES).then_some(("testBundles", bundles.as_str())));
    query.extend((job.database == Database::Test).then_some(("useTestDB", "true")));
    server.stop_test_application()?;
    let (_, response) = server.internal_page(&format!("/wheels/app/tests?{}", http::encode(query)))?;
    server.forget_models()?;
    if let Ok(failure) = server.json_in(&response, "success") {
        let parts = ["error", "message", "detail"].map(|key| text(&failure[key]));
        return Err(ServerError::Failed(format!("No spec ran: {}", parts.join(". ").trim())).into());
    }
    let root = &server.app.root;
    let of_bundle = |bundle: &Value| {
        let mut events = Vec::new();
        items(&bundle["suitestats"]).iter().for_each(|suite| add_suite(suite, Vec::new(), root, &mut events));
        let thrown = Some(&bundle["globalexception"]).filter(|thrown| thrown.is_object());
        events.extend(thrown.map(|thrown| SpecEvent::FileFailed { exception: error_page::from_json(thrown, root) }));
        (text(&bundle["path"]).to_lowercase(), events)
    };
    Ok(items(&server.json_in(&response, "bundlestats")?["bundlestats"]).iter().map(of_bundle).collect())
}

fn add_suite(suite: &Value, mut suites: Vec<String>, root: &Path, events: &mut Vec<SpecEvent>) {
    suites.push(text(&suite["name"]));
    for spec in items(&suite["specstats"]) {
        let (status, exception) = match text(&spec["status"]).as_str() {
            "Passed" => (Status::Passed, None),
            "Skipped" => (Status::Skipped, None),
            "Failed" => {
                let frames = error_page::frames(&spec["failorigin"], root);
                let detail = text(&spec["faildetail"]);
                (Status::Failed, Some(Exception { frames, detail, ..said(text(&spec["failmessage"])) }))
            }
            _ => (Status::Errored, Some(error_page::from_json(&spec["error"], root))),
        };
        let case = Case { suites: suites.clone(), name: text(&spec["name"]), line: None };
        events.push(SpecEvent::CaseFinished {
            case,
            status,
            millis: number(&spec["totalduration"]).into(),
            exception,
            output: String::new(),
        });
    }
    items(&suite["suitestats"]).iter().for_each(|inner| add_suite(inner, suites.clone(), root, events));
}

fn run_rocket_unit(server: &DevServer, files: &[SpecFile]) -> Result<Events, Error> {
    let package = match files {
        [only] => &only.component,
        _ => common_folder(files),
    };
    let package = package.split_once('.').map_or("", |(_, below_tests)| below_tests);
    let query = http::encode([("format", "json"), ("package", package)]);
    let (_, response) = server.internal_page(&format!("/wheels/tests/app?{query}"))?;
    let report = server.json_in(&response, "results")?;
    let key = |entry: &Value| {
        let name = format!(".{}", text(&entry["testcase"]).to_lowercase());
        let mut keys = files.iter().map(|file| file.component.to_lowercase());
        keys.find(|key| name.ends_with(&format!(".{key}"))).unwrap_or_default()
    };
    let mut events: Events = items(&report["summary"]).iter().map(|file| (key(file), Vec::new())).collect();
    for result in items(&report["results"]) {
        let status = match text(&result["status"]).as_str() {
            "Success" => Status::Passed,
            "Failure" => Status::Failed,
            _ => Status::Errored,
        };
        let case = Case { suites: Vec::new(), name: text(&result["testname"]), line: None };
        let exception = (status != Status::Passed).then(|| said(error_page::excerpt(&text(&result["message"]))));
        let millis = number(&result["time"]).into();
        events.entry(key(result)).or_default().push(SpecEvent::CaseFinished {
            case,
            status,
            millis,
            exception,
            output: String::new(),
        });
    }
    Ok(events)
}
