//! `workspace/executeCommand`: runs a registry command, and shows what came of it.

use std::{
    env,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use commands::{Arguments, COMMANDS, Caller, Code, Command, Report, Shown, Surface, VerbEntry};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;
use tower_lsp_server::{
    Client,
    jsonrpc::{Error, Result},
    ls_types::{
        ExecuteCommandParams, MessageActionItem, MessageType, ProgressToken, ShowDocumentParams,
        notification::Notification, request::Request,
    },
};

use crate::{convert, diagnostics, documents, failures::Reach, presentation, progress::Indicator, session::Session};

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
    pub presenter: Presenter,
    /// The token to send finished parts of the result under.
    pub partial_results: Option<ProgressToken>,
}

/// Who tells the user of the result.
#[derive(Clone, Copy, Default)]
pub enum Presenter {
    #[default]
    Server,
    ServerOnFailure,
    /// The answer holds what it needs for that, under `presentation`.
    Caller(fn(&Report, Option<&VerbEntry>) -> Value),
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
    tokio::spawn(job.run(params.work_done_progress_params.work_done_token)).await.map_err(|_| Error::internal_error())
}

impl Job {
    async fn run(mut self, token: Option<ProgressToken>) -> Value {
        let title = format!("Wheels {}", self.command.name);
        let session = self.session.clone();
        let indicator = Indicator::begin(&session, token, title, self.cancelled.clone()).await;
        let mut report = self.call(&indicator, None).await;
        while error_code(&report) == Some(Code::NeedsConsent) && self.user_agrees(&indicator, &report).await {
            self.arguments.insert("yes".into(), true.into());
            report = self.call(&indicator, Some(report.shown.unwrap_or_default())).await;
        }
        indicator.end(report.summary.clone()).await;
        self.show_failures(&report).await;
        if !matches!(error_code(&report), Some(Code::NeedsConsent | Code::Cancelled)) {
            self.show(&report).await;
        }
        session.refresh_lenses();
        let mut json = report.json();
        if let Presenter::Caller(presentation_of) = self.options.presenter {
            json["presentation"] = presentation_of(&report, self.verb());
        }
        json
    }

    /// `None` if the arguments name it by an alias.
    fn verb(&self) -> Option<&'static VerbEntry> {
        let name = self.arguments.get(self.command.selector).and_then(Value::as_str).or(self.command.default_verb);
        self.command.only_verb().or_else(|| self.command.verbs.iter().find(|verb| Some(verb.name) == name))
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
    async fn user_agrees(&self, indicator: &Indicator<'_>, report: &Report) -> bool {
        indicator.report("Waiting for your answer".into()).await;
        let (client, details) = (&self.session.client, presentation::planned_changes(report));
        let agrees = if self.session.option("confirms") == Some(true) {
            confirm(client, report.summary.clone(), details).await
        } else {
            let choices =
                [PROCEED, "No"].map(|title| MessageActionItem { title: title.into(), properties: Default::default() });
            let details: String = details.iter().map(|line| format!(" {line}.")).collect();
            let question = format!("{}{details} Go ahead?", report.summary);
            let answer = client.show_message_request(MessageType::WARNING, question, Some(choices.into())).await;
            matches!(answer, Ok(Some(choice)) if choice.title == PROCEED)
        };
        agrees && !self.cancelled.load(Ordering::Relaxed)
    }

    async fn show_failures(&self, report: &Report) {
        // A refused run says nothing new about the failures of the one before.
        let Some(app) = report.app.as_ref().filter(|_| report.exit_code() <= 1) else { return };
        let (reach, failures) = Reach::of(report, &self.arguments);
        // Nor does one that only looks, where another verb of its command has acted.
        let only_looks = self.arguments.get("dry_run") == Some(&Value::Bool(true))
            || (self.verb().is_some_and(|verb| verb.effect.is_read_only())
                && !self.command.worst_effect(Surface::Lsp).is_read_only());
        diagnostics::show_failures(&self.session, app, self.command.name, (!only_looks).then_some(reach), failures)
            .await;
    }

    async fn show(&self, report: &Report) {
        let (client, presenter) = (&self.session.client, self.options.presenter);
        let is_silent = match presenter {
            Presenter::Server => false,
            Presenter::ServerOnFailure => report.ok,
            Presenter::Caller(_) => true,
        };
        if is_silent {
            return;
        }
        client.log_message(MessageType::INFO, report.whole_text()).await;
        let kind = if report.ok { MessageType::INFO } else { MessageType::ERROR };
        client.show_message(kind, presentation::sentences(report).join(" ")).await;

        let file = report.app.as_ref().zip(presentation::main_file(report));
        let uri = file.and_then(|(app, path)| convert::uri(&app.absolute(&path)));
        let can_show = self.session.client_can(|can| Some(can.window.as_ref()?.show_document.as_ref()?.support));
        if let Some(uri) = uri.filter(|_| can_show) {
            // The editor's answer is not waited for: the command is done whether or not it reacts.
            let shown = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
            let client = client.clone();
            tokio::spawn(async move { client.show_document(shown).await });
        }
    }
}

fn error_code(report: &Report) -> Option<Code> {
    report.error.as_ref().map(|error| error.code)
}

/// Asks for consent, of an editor whose `initializationOptions` have `confirms`.
enum Confirm {}

impl Request for Confirm {
    type Params = Value;
    type Result = bool;
    const METHOD: &'static str = "wheels/confirm";
}

async fn confirm(client: &Client, question: String, details: Vec<String>) -> bool {
    client.send_request::<Confirm>(json!({ "question": question, "details": details })).await == Ok(true)
}
