//! Answers one HTTP request. `rmcp` does the protocol; this lets plain clients such as `curl` in too.

use std::{convert::Infallible, sync::Arc, time::Duration};

use http_body_util::{BodyExt, Channel, Collected, Full, combinators::BoxBody};
use hyper::{
    Method, Request, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderMap, HeaderName, HeaderValue},
};
use rmcp::{
    model::ErrorData,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use tokio::{
    sync::Mutex,
    time::{sleep, timeout},
};

use super::{access::Access, body, connections::Connection};
use crate::{
    adapter::{self, ErrorResponse},
    drop_in::Watcher,
    limits::{Budget, Share},
    server::Server,
};

pub const PATH: &str = "/lucee/mcp";
const JSON: &str = "application/json";
const EVENT_STREAM: &str = "text/event-stream";
const LARGE_BODY_BYTES: usize = 16 << 10;
const PAUSE: Duration = Duration::from_millis(10);
const KEEP_ALIVE: Duration = Duration::from_secs(15);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub struct Endpoint {
    server: Server,
    access: Access,
    budget: Budget,
    /// Parsing holds up everybody, so large bodies take turns, with a pause before each in which others are answered.
    large_bodies: Mutex<()>,
    protocol: StreamableHttpService<Server, NeverSessionManager>,
}

impl Endpoint {
    pub fn new(server: Server, access: Access) -> Self {
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(usize::MAX)
            // `Access` checks them, before anything else is looked at.
            .disable_allowed_hosts();
        let shared = server.clone();
        Self {
            server,
            access,
            budget: Budget::new(),
            large_bodies: Mutex::default(),
            protocol: StreamableHttpService::new(move || Ok(shared.clone()), Arc::default(), config),
        }
    }

    pub async fn answer(&self, request: Request<Incoming>, connection: &Arc<Connection>) -> Response {
        self.try_answer(request, connection).await.unwrap_or_else(refuse)
    }

    async fn try_answer(
        &self,
        request: Request<Incoming>,
        connection: &Arc<Connection>,
    ) -> Result<Response, ErrorResponse> {
        let (head, body) = request.into_parts();
        self.access.check(&head.headers)?;
        if head.uri.path().trim_end_matches('/') != PATH {
            return Err(ErrorResponse::with_status(StatusCode::NOT_FOUND, &format!("the endpoint is POST {PATH}/")));
        }
        if head.method == Method::GET
            && accepts_streams(&head.headers)
            && let Some(watcher) = self.server.watcher()
        {
            let place = self.server.open_stream().map_err(ErrorResponse::from)?;
            return Ok(keeping(list_changes(watcher), (place, connection.answering())));
        }
        if head.method != Method::POST {
            return Err(ErrorResponse::with_status(StatusCode::METHOD_NOT_ALLOWED, "only POST is supported"));
        }
        let mut share = self.budget.share();
        let bytes = body::read(body, &mut share).await?;
        if bytes.len() > LARGE_BODY_BYTES {
            let _turn = self.large_bodies.lock().await;
            // The first pause is used up by what is left to do for the body before this one.
            sleep(PAUSE).await;
            sleep(PAUSE).await;
        }
        let parsed = adapter::parse(&bytes, &mut share)?;
        drop(bytes);
        let answering = connection.answering();
        let response = match parsed {
            Value::Array(messages) if !messages.is_empty() => {
                self.answer_batch(head.headers, messages, &mut share).await
            }
            message => self.answer_message(head.headers, message).await,
        };
        if response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == EVENT_STREAM) {
            return Ok(keeping(response, (share, answering)));
        }
        let (mut head, body) = response.into_parts();
        let Ok(bytes) = body.collect().await.map(Collected::to_bytes);
        if is_busy(&bytes) {
            head.status = StatusCode::SERVICE_UNAVAILABLE;
            head.headers.extend(required_header(head.status));
        }
        Ok(Response::from_parts(head, Full::new(body::holding(bytes, share)).boxed()))
    }

    async fn answer_message(&self, mut headers: HeaderMap, mut message: Value) -> Response {
        if !accepts_streams(&headers) {
            // Progress would turn the response into a stream.
            message
                .pointer_mut("/params/_meta")
                .and_then(Value::as_object_mut)
                .map(|meta| meta.remove("progressToken"));
        }
        adapter::complete(&mut message);
        let text = message.to_string();
        if let Err(refusal) = adapter::adapt(message) {
            return refuse(refusal);
        }
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(JSON));
        headers.remove(header::CONTENT_LENGTH);
        let mut request = Request::new(Full::<Bytes>::from(text));
        (*request.method_mut(), *request.headers_mut()) = (Method::POST, headers);
        self.protocol.handle(request).await
    }

    async fn answer_batch(&self, mut headers: HeaderMap, messages: Vec<Value>, share: &mut Share) -> Response {
        headers.remove(header::ACCEPT);
        let (mut responses, mut has_room) = (Vec::new(), true);
        for message in messages {
            let response = match message.get("id") {
                Some(id) if !has_room => refuse(ErrorResponse::out_of_memory(Some(id.clone()))),
                // It would never end, and so neither would the batch.
                id if message["method"] == "subscriptions/listen" => {
                    refuse(ErrorResponse::invalid(id.cloned(), "a batch cannot listen for changes"))
                }
                _ => self.answer_message(headers.clone(), message).await,
            };
            let Ok(bytes) = response.into_body().collect().await.map(Collected::to_bytes);
            has_room = has_room && share.grow(bytes.len());
            responses.extend(serde_json::from_slice::<IgnoredAny>(&bytes).is_ok().then_some(bytes));
        }
        if responses.is_empty() {
            return respond(StatusCode::ACCEPTED, JSON, BoxBody::default());
        }
        respond(StatusCode::OK, JSON, Full::from([b"[", &*responses.join(&b','), b"]"].concat()).boxed())
    }
}

/// A streamed response, which holds on to `kept` until it ends.
fn keeping(response: Response, kept: impl Send + Sync + 'static) -> Response {
    response.map(|body| {
        let holding = body.map_frame(move |frame| {
            let _kept = &kept;
            frame
        });
        holding.boxed()
    })
}

/// Whether a response says that a queue was full. Proxies and clients go by the status, which `rmcp` leaves at 200.
fn is_busy(response: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Failure {
        error: ErrorData,
    }

    serde_json::from_slice::<Failure>(response).is_ok_and(|failure| failure.error.code == adapter::BUSY)
}

fn accepts_streams(headers: &HeaderMap) -> bool {
    headers.get_all(header::ACCEPT).iter().any(|value| value.to_str().is_ok_and(|types| types.contains(EVENT_STREAM)))
}

/// The stream on which a client from before `subscriptions/listen` learns of new tools.
fn list_changes(mut watcher: Watcher) -> Response {
    const CHANGED: &str = "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/tools/list_changed\"}\n\n";
    // Sending a comment is what reveals that the client has gone.
    const COMMENT: &str = ":\n\n";
    let (mut sender, body) = Channel::<Bytes>::new(1);
    tokio::spawn(async move {
        let mut event = COMMENT;
        while sender.send_data(event.into()).await.is_ok() {
            event = timeout(KEEP_ALIVE, watcher.changed()).await.map_or(COMMENT, |()| CHANGED);
        }
    });
    respond(StatusCode::OK, EVENT_STREAM, body.boxed())
}

fn refuse(ErrorResponse { status, response }: ErrorResponse) -> Response {
    let mut response = respond(status, JSON, Full::from(response.to_string()).boxed());
    response.headers_mut().extend(required_header(status));
    response
}

fn required_header(status: StatusCode) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = match status {
        StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::METHOD_NOT_ALLOWED => (header::ALLOW, "POST"),
        StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
        _ => return None,
    };
    Some((name, HeaderValue::from_static(value)))
}

fn respond(status: StatusCode, content_type: &'static str, body: BoxBody<Bytes, Infallible>) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
