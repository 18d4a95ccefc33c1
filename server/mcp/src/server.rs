//! Answers MCP requests: calls the registry off the protocol's thread, and relays progress and cancellation.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use commands::{Arguments, Caller, Command, Surface, Workspace};
use rmcp::{
    RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, ErrorData, Implementation, ListToolsResult, PaginatedRequestParams,
        ProgressNotificationParam, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use tokio::{sync::mpsc, time::sleep};

use crate::tools;

/// Clients cut or hide results from about 40 KB.
const RESULT_BYTES: usize = 30_000;
/// Some clients give up on a call that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(3);

const INSTRUCTIONS: &str = "Tools for apps built on Wheels, the CFML framework. Prefer them to writing boilerplate \
    by hand and to the `wheels` shell command: they need no dev server, see edits at once, and report failures with \
    file and line. Paths are relative to the app. Tools that change files take dry_run. Whatever loses data is refused \
    until you pass yes=true; ask the user first.";

pub struct Server {
    workspace: Arc<Workspace>,
    directory: PathBuf,
    root: Option<PathBuf>,
}

impl Server {
    pub fn new(directory: PathBuf, root: Option<PathBuf>) -> Self {
        Self { workspace: Arc::default(), directory, root }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("wheels-lsp", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (command, _) = Command::find(&request.name, Surface::Mcp).map_err(|error| {
            ErrorData::invalid_params(format!("Unknown tool `{}`. {}", request.name, error.hint), None)
        })?;
        let (report_progress, mut progress) = mpsc::unbounded_channel();
        let caller = Caller {
            root: self.root.clone(),
            size_limit: Some(RESULT_BYTES),
            on_progress: Arc::new(move |progress| _ = report_progress.send(progress.message)),
            ..Caller::new(Surface::Mcp, self.directory.clone())
        };
        let (workspace, cancelled) = (self.workspace.clone(), caller.cancelled.clone());
        let arguments = Arguments::from_json(request.arguments.unwrap_or_default());
        let mut call = tokio::task::spawn_blocking(move || workspace.call(command, arguments, &caller));

        let (mut step, mut message) = (0.0, "Working".to_string());
        let report = loop {
            tokio::select! {
                biased;
                () = context.ct.cancelled() => {
                    cancelled.store(true, Ordering::Relaxed);
                    break call.await;
                }
                Some(next) = progress.recv() => message = next,
                report = &mut call => break report,
                () = sleep(HEARTBEAT) => {}
            }
            if let Some(token) = context.meta.get_progress_token() {
                step += 1.0;
                _ = context
                    .peer
                    .notify_progress(ProgressNotificationParam::new(token, step).with_message(&message))
                    .await;
            }
        };
        tools::result(report.map_err(|error| ErrorData::internal_error(error.to_string(), None))?).map(Into::into)
    }
}
