//! `workspace/executeCommand`: runs a registry command, and shows what came of it.

use std::{
    env,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use commands::{Arguments, COMMANDS, Caller, Code, Command, Report, Shown, Surface};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::mpsc;
use tower_lsp_server::{
    jsonrpc::{Error, Result},
    ls_types::{
        ExecuteCommandParams, MessageActionItem, MessageType, ProgressToken, ShowDocumentParams,
        notification::Notification,
    },
};

use crate::{convert, diagnostics, documents, progress::Indicator, session::Session};

const PROCEED: &str = "Yes";

struct Job {
    session: Arc<Session>,
    command: &'static Command,
    arguments: Map<String, Value>,
    cancelled: Arc<AtomicBool>,
    options: ExecuteOptions,
}

#[derive(Default)]
pub struct ExecuteOptions {
    /// Shows no message about the result.
    pub is_quiet: bool,
    /// The token to send finished parts of the result under.
    pub partial_results: Option<ProgressToken>,
}

/// A `$/progress` whose value is a finished part of a command's result.
enum PartialResult {}

#[derive(Deserialize, Serialize)]
struct PartialResultParams {
    token: ProgressToken,
    value: Value,
}

impl Notification for PartialResult {
    type Params = PartialResultParams;
    const METHOD: &'static str = "$/progress";
}

/// `$/cancelRequest` drops the handler's future, and this with it.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// A command that fails still answers with its report.
pub async fn execute(session: Arc<Session>, params: ExecuteCommandParams) -> Result<Value> {
    execute_with(session, params, ExecuteOptions::default()).await
}

pub async fn execute_with(
    session: Arc<Session>,
    params: ExecuteCommandParams,
    options: ExecuteOptions,
) -> Result<Value> {
    let name = params.command.strip_prefix(convert::COMMAND_PREFIX).unwrap_or_default();
    let (command, _) = COMMANDS
        .find(name, Surface::Lsp)
        .map_err(|error| Error::invalid_params(format!("Unknown command `{}`. {}", params.command, error.hint)))?;
    let arguments = match params.arguments.as_slice() {
        [] | [Value::Null] => Map::new(),
        [Value::Object(arguments)] => arguments.clone(),
        _ => return Err(Error::invalid_params(format!("`{}` takes one object of arguments.", params.command))),
    };
    let job = Job { session, command, arguments, cancelled: Arc::default(), options };
    let _guard = CancelOnDrop(job.cancelled.clone());
    // Spawned, so that a cancelled job still ends its progress.
    let report = tokio::spawn(job.run(params.work_done_progress_params.work_done_token)).await;
    report.map(|report| report.json()).map_err(|_| Error::internal_error())
}

impl Job {
    async fn run(mut self, token: Option<ProgressToken>) -> Report {
        let title = format!("Wheels {}", self.command.name);
        let session = self.session.clone();
        let indicator = Indicator::begin(&session, token, title, self.cancelled.clone()).await;
        let mut report = self.call(&indicator, None).await;
        while error_code(&report) == Some(Code::NeedsConsent) && self.user_agrees(&report).await {
            self.arguments.insert("yes".into(), true.into());
            report = self.call(&indicator, Some(report.shown.unwrap_or_default())).await;
        }
        indicator.end(report.summary.clone()).await;
        if !matches!(error_code(&report), Some(Code::NeedsConsent | Code::Cancelled)) {
            self.show(&report).await;
        }
        report
    }

    async fn call(&self, indicator: &Indicator<'_>, answers: Option<Shown>) -> Report {
        let (report_progress, mut progress) = mpsc::unbounded_channel();
        for worker in self.session.workers() {
            worker.edits_applied().await;
        }
        let open = self.session.state().documents.all();
        let caller = {
            let state = self.session.state();
            let directory = state.folders.first().cloned().unwrap_or_else(|| env::current_dir().unwrap_or_default());
            Caller {
                answers,
                cancelled: self.cancelled.clone(),
                on_progress: Arc::new(move |progress| _ = report_progress.send(progress)),
                ..Caller::new(Surface::Lsp, directory)
            }
        };
        let (session, command, arguments) = (self.session.clone(), self.command, self.arguments.clone());
        let call = tokio::task::spawn_blocking(move || {
            let caller = Caller { unsaved: documents::unsaved(open), ..caller };
            session.workspace.call(command, Arguments::from_json(arguments), &caller)
        });
        while let Some(progress) = progress.recv().await {
            indicator.report(progress.message).await;
            if let Some((token, value)) = self.options.partial_results.clone().zip(progress.partial_result) {
                self.session.client.send_notification::<PartialResult>(PartialResultParams { token, value }).await;
            }
        }
        call.await.expect("the registry catches panics")
    }

    /// Dismissing the question means no.
    async fn user_agrees(&self, report: &Report) -> bool {
        let choices =
            [PROCEED, "No"].map(|title| MessageActionItem { title: title.into(), properties: Default::default() });
        let question = format!("{} Go ahead?", report.summary);
        let answer =
            self.session.client.show_message_request(MessageType::WARNING, question, Some(choices.into())).await;
        matches!(answer, Ok(Some(choice)) if choice.title == PROCEED) && !self.cancelled.load(Ordering::Relaxed)
    }

    async fn show(&self, report: &Report) {
        let client = &self.session.client;
        let hint = report.error.iter().map(|error| &error.hint);
        let message: Vec<&str> = [&report.summary]
            .into_iter()
            .chain(hint)
            .chain(&report.asides)
            .chain(&report.warnings)
            .map(String::as_str)
            .collect();
        if !self.options.is_quiet {
            client.log_message(MessageType::INFO, report.whole_text()).await;
            client
                .show_message(if report.ok { MessageType::INFO } else { MessageType::ERROR }, message.join(" "))
                .await;
        }

        let Some(app) = &report.app else { return };
        // A refused run says nothing new about the failures of the one before.
        if report.exit_code() <= 1 {
            diagnostics::show_failures(&self.session, app, self.command.name, report.problems.clone()).await;
        }
        // The editor's answers are not waited for: the command is done whether or not it reacts.
        let (session, created) =
            (self.session.clone(), first_created(report).and_then(|path| convert::uri(&app.absolute(&path))));
        tokio::spawn(async move {
            let Some(uri) = created else { return };
            if session.client_can(|can| Some(can.window.as_ref()?.show_document.as_ref()?.support)) {
                _ = session
                    .client
                    .show_document(ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None })
                    .await;
            }
            if session.client_can(|can| can.workspace.as_ref()?.code_lens.as_ref()?.refresh_support) {
                _ = session.client.code_lens_refresh().await;
            }
        });
    }
}

fn error_code(report: &Report) -> Option<Code> {
    report.error.as_ref().map(|error| error.code)
}

fn first_created(report: &Report) -> Option<String> {
    let json = report.json();
    let changes = json["changes"].as_array().filter(|_| json["applied"] == true)?;
    let mut created =
        changes.iter().filter(|change| change["action"] == "create").filter_map(|change| change["path"].as_str());
    created.find(|path| path.ends_with(".cfc") || path.ends_with(".cfm")).map(String::from)
}
