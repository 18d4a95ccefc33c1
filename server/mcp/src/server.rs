//! Answers MCP requests: calls the registry off the protocol's thread, and relays progress and cancellation.

use std::{
    pin::pin,
    sync::{Arc, Once, atomic::Ordering},
    time::{Duration, Instant},
};

use commands::{Arguments, COMMANDS, Caller, DropIns, Error, LUCEE_VERSION, Surface, Workspace};
use rmcp::{
    Peer, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult, ErrorCode, ErrorData,
        Implementation, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
        ServerConfig, SubscriptionFilter,
    },
    service::{NotificationContext, RequestContext, SubscriptionContext},
};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    time::sleep,
};

use crate::{
    adapter,
    drop_in::{self, Watcher},
    lanes::{Lane, Lanes},
    limits::{LOOKUP_BYTES, STREAMS},
    tools::{self, RESULT_BYTES},
};

/// Some clients give up on a call that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(3);

/// Progress beyond this much is dropped, for a client that reads it too slowly.
const PROGRESS_BACKLOG: usize = 1024;

const INSTRUCTIONS: &str = "Tools for apps built on Wheels, the CFML framework. Prefer them to writing boilerplate \
    by hand and to the `wheels` shell command: they need no dev server, see edits at once, and report failures with \
    file and line. Work in this loop: change the code; `analyze` it; `request` the page, which shows its queries, logs \
    and exception, with a `session` to stay signed in; then `test` with changed=true. To look without changing data, \
    use `eval`, `db` query and `crawl`. `docs` answers questions about Wheels. Paths are relative to the app. Tools \
    that change files take dry_run. Whatever loses data is refused until you pass yes=true; ask the user first.";

#[derive(Clone)]
pub struct Server {
    workspace: Arc<Workspace>,
    caller: Caller,
    drop_ins: Option<Arc<DropIns>>,
    lanes: Arc<Lanes>,
    streams: Arc<Semaphore>,
    /// Set where one connection lasts, so that the server can speak first.
    announcing: Option<Arc<Once>>,
}

impl Server {
    pub fn new(caller: Caller, drop_ins: Option<DropIns>) -> Self {
        let caller = Caller { size_limit: Some(RESULT_BYTES), ..caller };
        Self {
            workspace: Arc::new(Workspace::new(COMMANDS)),
            caller,
            drop_ins: drop_ins.map(Arc::new),
            lanes: Arc::new(Lanes::new()),
            streams: Arc::new(Semaphore::new(STREAMS)),
            announcing: None,
        }
    }

    pub fn on_lasting_connection(self) -> Self {
        Self { announcing: Some(Arc::new(Once::new())), ..self }
    }

    pub fn has_drop_ins(&self) -> bool {
        self.drop_ins.is_some()
    }

    pub fn watcher(&self) -> Option<Watcher> {
        self.drop_ins.clone().map(Watcher::new)
    }

    /// One of the places for a client that waits to hear of new tools.
    pub fn open_stream(&self) -> Result<OwnedSemaphorePermit, ErrorData> {
        self.streams
            .clone()
            .try_acquire_owned()
            .map_err(|_| adapter::busy("too many clients are listening for changes"))
    }

    /// For a client from before `subscriptions/listen`, which is told without asking.
    fn announce_changes(&self, peer: Peer<RoleServer>) {
        let Some(once) = &self.announcing else { return };
        once.call_once(|| {
            let Some(mut watcher) = self.watcher() else { return };
            tokio::spawn(async move {
                loop {
                    watcher.changed().await;
                    _ = peer.notify_tool_list_changed().await;
                }
            });
        });
    }

    fn lane_for(&self, request: &CallToolRequestParams) -> Result<&Lane, ErrorData> {
        let too_long =
            |what| Err(ErrorData::invalid_params(format!("{what} over {} KB. Send less.", LOOKUP_BYTES >> 10), None));
        if request.name.len() > LOOKUP_BYTES {
            return too_long("The tool's name is");
        }
        let Ok((command, _)) = COMMANDS.find(&request.name, self.caller.surface) else {
            return Ok(if self.has_drop_ins() { &self.lanes.slow } else { &self.lanes.quick });
        };
        let is_lookup = command.verbs_on(Surface::LuceeMcp).next().is_some();
        if is_lookup && serde_json::to_vec(&request.arguments).is_ok_and(|json| json.len() > LOOKUP_BYTES) {
            return too_long("The arguments of this look-up are");
        }
        Ok(self.lanes.of(command, self.caller.surface))
    }

    fn call(&self, request: CallToolRequestParams, caller: &Caller) -> Result<CallToolResult, ErrorData> {
        let (name, arguments) = (&*request.name, request.arguments.unwrap_or_default());
        if let Ok((command, _)) = COMMANDS.find(name, caller.surface) {
            return tools::result(self.workspace.call(command, Arguments::from_json(arguments), caller));
        }
        let mut known: Vec<_> = COMMANDS.on(caller.surface).map(|command| command.name.to_owned()).collect();
        let mut problems = Vec::new();
        if let Some(drop_ins) = &self.drop_ins {
            let catalog = match drop_ins.find(name, &self.workspace, caller) {
                Ok(tool) => return drop_in::call(drop_ins, &tool, arguments, &self.workspace, caller),
                Err(catalog) => catalog,
            };
            known.extend(catalog.tools.into_iter().map(|tool| tool.name));
            problems = catalog.problems;
        }
        let message = format!("Unknown tool: {name}. {}", Error::unknown("tool", name, known).hint);
        Err(ErrorData::invalid_params([vec![message], problems].concat().join("\n"), None))
    }

    /// Runs `work` on a thread that may block, once `lane` has one free.
    async fn relay<T: Send + 'static>(
        &self,
        lane: &Lane,
        context: RequestContext<RoleServer>,
        work: impl FnOnce(&Self, &Caller) -> T + Send + 'static,
    ) -> Result<T, ErrorData> {
        let ticket = lane.enter()?;
        let (report_progress, mut progress) = mpsc::channel(PROGRESS_BACKLOG);
        let caller = Caller {
            cancelled: Arc::default(),
            on_progress: Arc::new(move |progress| _ = report_progress.try_send(progress.message)),
            ..self.caller.clone()
        };
        let (server, cancelled) = (self.clone(), caller.cancelled.clone());
        let mut call = pin!(async move {
            let turn = ticket.turn().await;
            tokio::task::spawn_blocking(move || {
                let _turn = turn;
                work(&server, &caller)
            })
            .await
        });

        let (mut step, mut message) = (0.0, "Working".to_string());
        let outcome = loop {
            tokio::select! {
                biased;
                () = context.ct.cancelled() => {
                    // A call that waits never starts. One that runs keeps its thread until it has noticed.
                    cancelled.store(true, Ordering::Relaxed);
                    tracing::info!(id = ?context.id, "MCP request cancelled");
                    return Err(tools::internal_error("the call was cancelled"));
                }
                Some(next) = progress.recv() => message = next,
                outcome = &mut call => break outcome,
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
        outcome.map_err(tools::internal_error)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        let config =
            ServerConfig::new(if self.has_drop_ins() { tools.enable_tool_list_changed() } else { tools }.build());
        match self.caller.surface {
            Surface::LuceeMcp => config.with_server_info(Implementation::new("lucee-docs", LUCEE_VERSION)),
            _ => config
                .with_server_info(Implementation::new("wheels-lsp", env!("CARGO_PKG_VERSION")))
                .with_instructions(INSTRUCTIONS),
        }
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut all = tools::list(self.caller.surface);
        if let Some(drop_ins) = self.drop_ins.clone() {
            if context.meta.protocol_version().is_none() {
                self.announce_changes(context.peer.clone());
            }
            let list = move |server: &Self, caller: &Caller| drop_in::list(&drop_ins, &server.workspace, caller);
            all.extend(self.relay(&self.lanes.listing, context, list).await?);
        }
        Ok(ListToolsResult::with_all_items(all))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (lane, id, start) = (self.lane_for(&request)?, context.id.clone(), Instant::now());
        tracing::debug!(tool = &*request.name, ?id, "MCP tool call received");
        let result = self.relay(lane, context, |server, caller| server.call(request, caller)).await;
        // Unlike the command's own time, this includes the wait for a free thread.
        tracing::debug!(?id, took = ?start.elapsed(), "MCP tool call finished");
        result?.map(Into::into)
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, format!("Method not found: {}", request.method), None))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.announce_changes(context.peer);
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        self.has_drop_ins().then(|| SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let Some(mut watcher) = self.watcher() else { return Ok(()) };
        let _place = self.open_stream()?;
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                () = watcher.changed() => context.sink().notify_tool_list_changed().await.unwrap_or_default(),
            }
        }
    }
}
