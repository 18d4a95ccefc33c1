//! Runs one tool on the engine, for a limited time.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use engine::{Database, Exception, JobScope, Monitor, PrivateEngine, jobs::run_tool::RunTool};
use project::App;
use serde_json::{Map, Value};

use super::{DropInTool, DropIns};
use crate::{Caller, Code, Context, Error, Result, Surface, Workspace, activity, runtime};

/// A tool list waits for this, so it is shorter than a call's.
const DESCRIBE_LIMIT: Duration = Duration::from_secs(10);

pub struct Called {
    /// What the tool's `exec` returned.
    pub value: Value,
    /// The mail that it wrote and the engine's warnings, or nothing.
    pub remarks: String,
}

impl DropIns {
    /// An error whose code is `Failed` is a fault in the user's code.
    pub fn call(
        &self,
        tool: &DropInTool,
        mut arguments: Map<String, Value>,
        workspace: &Workspace,
        caller: &Caller,
    ) -> Result<Called> {
        // As for the built-in tools, this is the consent to run a production app.
        let consented = !tool.declares("yes") && arguments.shift_remove("yes").is_some_and(|yes| yes == true);
        let arguments = Value::Object(arguments);
        tool.check(&arguments)?;
        workspace.call_tool(&tool.name, &arguments, consented, caller, |context| {
            let app = (caller.surface == Surface::Mcp).then(|| context.app().ok()).flatten();
            self.run(
                &tool.file,
                Some(&arguments),
                app.filter(|app| app.framework().is_some()),
                self.time_limit,
                context,
            )
        })
    }

    /// Never inside the app: listing tools must not run a project's code.
    pub(super) fn describe(&self, file: &str, context: &Context) -> Result<Value> {
        self.run(file, None, None, self.time_limit.min(DESCRIBE_LIMIT), context).map(|called| called.value)
    }

    fn run(
        &self,
        file: &str,
        arguments: Option<&Value>,
        app: Option<&App>,
        limit: Duration,
        context: &Context,
    ) -> Result<Called> {
        let mut settings = runtime::settings(context, app)?;
        settings.other_sources = Some(self.folder.clone());
        let scope = if app.is_some() { JobScope::App(Database::Development) } else { JobScope::Plain };
        let component = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let job = RunTool { folder: &self.folder, component, arguments, scope };

        let started = Cell::new(None::<Instant>);
        let is_late = || started.get().is_some_and(|start| start.elapsed() > limit);
        let monitor = Monitor {
            progress: &|message| context.progress(message),
            blocked: &|message| context.blocked(message),
            cancelled: &|| context.is_cancelled() || is_late(),
        };
        let outcome = PrivateEngine::open(&settings, monitor).and_then(|session| {
            let run = || session.run(&job, |_| started.set(Some(Instant::now())));
            let value = runtime::minding_production(context, &session, run)?.value;
            Ok(Called { value, remarks: activity::remarks(session.activity(), settings.sends_mail) })
        });
        let failed = |message: String| Error::new(Code::Failed, message, "Fix the tool, and call it again.");
        outcome.map_err(|error| match error {
            _ if started.get().is_none() => runtime::explain(error, app),
            engine::Error::Exception(exception) => failed(self.located(&exception, file)),
            engine::Error::Aborted => {
                failed(format!("{file} ended the request, with `abort` or a redirect, and gave no result."))
            }
            engine::Error::Cancelled if !context.is_cancelled() => failed(format!(
                "{file} was stopped after {} s. If it needs longer, raise `tool-timeout-seconds` in your settings.",
                limit.as_secs()
            )),
            error => runtime::explain(error, app),
        })
    }

    /// The message, with the innermost place that is in the tools' folder.
    fn located(&self, exception: &Exception, file: &str) -> String {
        let mut places = exception.frames.iter().filter_map(|frame| {
            let path = frame.path.strip_prefix(&self.folder).ok()?.to_string_lossy().replace('\\', "/");
            Some(format!("{path}:{}", frame.line.max(1)))
        });
        format!("{exception} (at {})", places.next().unwrap_or_else(|| file.into()))
    }
}
