//! All that the driver is told about one job. It is `this.order` in `driver/Job.cfc`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use crate::datasources::{ServerConfig, process_variables};
use crate::{Database, EngineConfig, Job, JobOptions, JobScope};

/// How long a job that must not be cut short gets to reach a safe point after its client has died.
const ORPHAN_GRACE: Duration = Duration::from_secs(600);
/// How long a job waits for the threads that the app started. On development data, one may be in the middle of a change.
const THREAD_GRACE: Duration = Duration::from_secs(5);
const SHORT_THREAD_GRACE: Duration = Duration::from_millis(250);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Order<'a, J> {
    component: String,
    input: &'a J,
    client_pid: u32,
    /// As `NAME=value`.
    environment: Vec<String>,
    /// For Java's system properties, in the same form.
    properties: Vec<String>,
    hosts: &'a BTreeMap<String, String>,
    grace_millis: u128,
    thread_grace_millis: u128,
    serves_pages: bool,
    options: JobOptions,
    sends_mail: bool,
    secrets: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<AppOrder<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AppOrder<'a> {
    root: &'a Path,
    database: Database,
    for_migrations: bool,
    runs_request_events: bool,
    /// As far as is known without running the app.
    is_production: bool,
    allow_production: bool,
    front_controller: &'static str,
    datasources: &'a BTreeMap<String, Value>,
    unusable_datasources: &'a BTreeMap<String, String>,
    mail_servers: &'a [Value],
    h2_version: &'a str,
}

impl<'a, J: Job> Order<'a, J> {
    pub fn new(
        job: &'a J,
        component: &str,
        settings: &'a EngineConfig,
        config: &'a ServerConfig,
        consent: bool,
    ) -> Self {
        let scope = job.scope();
        let app = scope.database().map(|database| {
            let app = settings.app.as_ref().expect("a job in an app needs a session for an app");
            AppOrder {
                root: &app.root,
                database,
                for_migrations: matches!(scope, JobScope::Migrations(_)),
                runs_request_events: matches!(scope, JobScope::App(_)),
                is_production: app.is_production,
                allow_production: consent,
                // Wheels 2 writes short URLs only when it is entered through this file.
                front_controller: if app.web_root.join("rewrite.cfm").exists() { "rewrite.cfm" } else { "index.cfm" },
                datasources: &config.datasources,
                unusable_datasources: &config.unusable,
                mail_servers: &config.mail_servers,
                h2_version: &config.h2_version,
            }
        });
        let thread_grace = match scope {
            JobScope::Plain | JobScope::App(Database::Development) | JobScope::Pages(Database::Development) => {
                THREAD_GRACE
            }
            _ => SHORT_THREAD_GRACE,
        };
        Self {
            component: format!("wheelslsp.jobs.{component}"),
            input: job,
            client_pid: std::process::id(),
            environment: config.passed_on.iter().cloned().chain(process_variables()).map(assignment).collect(),
            properties: config.passed_on.iter().cloned().map(assignment).collect(),
            hosts: &settings.hosts,
            grace_millis: if job.is_interruptible() { 0 } else { ORPHAN_GRACE.as_millis() },
            thread_grace_millis: thread_grace.as_millis(),
            serves_pages: J::SERVES_PAGES,
            options: job.options(),
            sends_mail: settings.sends_mail,
            secrets: &config.secrets,
            app,
        }
    }
}

fn assignment((name, value): (String, String)) -> String {
    format!("{name}={value}")
}
