//! Starts the app as `migrate`, `test` and `request` would. No database is made, written to or migrated.

use engine::{Database, JobScope, MissingDatabase, Refusal, jobs::connect::Connect};

use super::{Health, Status};
use crate::{
    Code, Context, Error, Result,
    runtime::{BackendOptions, Runtime, explain},
};

const STARTS: [(&str, JobScope); 3] = [
    ("migrate", JobScope::Migrations(Database::Development)),
    ("test", JobScope::Migrations(Database::Test)),
    ("request", JobScope::App(Database::Development)),
];

impl Health {
    pub(super) fn start(&mut self, context: &Context) -> Result<()> {
        let requested = BackendOptions { holds_mail: true, ..BackendOptions::default() };
        match Runtime::with_options(context, requested, |runtime| self.try_each(runtime)) {
            Err(error) if error.code == Code::Cancelled => return Err(error),
            Err(error) if error.code == Code::NeedsConsent => {
                self.not_started("its environment is `production`", "To start it anyway, pass --yes.");
            }
            Err(error) => self.add("start", Status::Error, error.message, &error.hint),
            Ok(()) => {}
        }
        Ok(())
    }

    pub(super) fn not_started(&mut self, because: &str, hint: &str) {
        self.add("start", Status::Note, format!("The app was not started, because {because}."), hint);
    }

    fn try_each(&mut self, runtime: &Runtime) -> Result<()> {
        if let Some(server) = runtime.backend.server() {
            self.started = true;
            self.add("start", Status::Ok, format!("The dev server at {} serves this app.", server.address), "");
            return Ok(());
        }
        for (command, scope) in STARTS {
            match runtime.follow(&Connect { scope, missing_database: MissingDatabase::Leave }, |()| {}) {
                // A page may well be sent elsewhere before it reaches its controller.
                Err(engine::Error::Aborted) if command == "request" => self.starts(command),
                Err(engine::Error::Refused(Refusal::StartUp { exception }))
                    if exception.to_string().contains("could not be rolled back") =>
                {
                    self.not_started(
                        "its start-up code makes a change that cannot be rolled back",
                        "Try `migrate info`.",
                    );
                    return Ok(());
                }
                Err(error) => self.fails(runtime, command, error)?,
                Ok(_) => self.starts(command),
            }
        }
        self.started = true;
        Ok(())
    }

    fn starts(&mut self, command: &str) {
        self.add("start", Status::Ok, format!("`{command}` would start."), "");
    }

    fn fails(&mut self, runtime: &Runtime, command: &str, error: engine::Error) -> Result<()> {
        // An app may do without a database, or without tests.
        let status = match &error {
            engine::Error::Refused(Refusal::NoTestDatasource { .. }) => Status::Warning,
            engine::Error::Refused(Refusal::NoDatasource { .. }) if runtime.app.migration_files().is_empty() => {
                Status::Warning
            }
            _ => Status::Error,
        };
        let error = explain(error, Some(runtime.app));
        if matches!(error.code, Code::NeedsConsent | Code::Cancelled) {
            return Err(error);
        }
        let Error { message, hint, .. } = error;
        if !self.checks.iter().any(|check| check.message.ends_with(&message)) {
            self.add("start", status, format!("`{command}` would not start. {message}"), &hint);
        }
        Ok(())
    }
}
