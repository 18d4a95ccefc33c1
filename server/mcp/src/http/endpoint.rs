//! Answers one HTTP request. `rmcp` does the protocol; this lets plain clients such as `curl` in too.

use std::{convert::Infallible, sync::Arc, time::Duration};

use http_body_util::{BodyExt, Channel, Full, combinators::BoxBody};
use hyper::{
    Method, Request, StatusCode,
    body::{Bytes, Incoming},
    header::{self, HeaderMap, HeaderValue},
};
use rmcp::{
    model::ErrorCode,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::Value;
use tokio::time::timeout;

use super::access::Access;
use crate::{
    adapter::{self, MAX_MESSAGE_BYTES},
    drop_in::Watcher,
    server::Server,
};

pub const PATH: &str = "/lucee/mcp";
const JSON: &str = "application/json";
const EVENT_STREAM: &str = "text/event-stream";
const BODY_PATIENCE: Duration = Duration::from_secs(60);
const KEEP_ALIVE: Duration = Duration::from_secs(15);

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

pub struct Endpoint {
    server: Server,
    access: Access,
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
            protocol: StreamableHttpService::new(move || Ok(shared.clone()), Arc::default(), config),
        }
    }

    pub async fn answer(&self, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        if let Err((status, reason)) = self.access.check(&head.headers) {
            return refusal(status, reason);
        }
        if head.uri.path().trim_end_matches('/') != PATH {
            return refusal(StatusCode::NOT_FOUND, &format!("the endpoint is POST {PATH}/"));
        }
        if head.method == Method::GET
            && accepts_streams(&head.headers)
            && let Some(watcher) = self.server.watcher()
        {
            return list_changes(watcher);
        }
        if head.method != Method::POST {
            return refusal(StatusCode::METHOD_NOT_ALLOWED, "only POST is supported");
        }
        let bytes = match timeout(BODY_PATIENCE, read(body)).await {
            Ok(Ok(Some(bytes))) => bytes,
            Ok(Ok(None)) => return json(StatusCode::PAYLOAD_TOO_LARGE, &adapter::too_large()),
            Ok(Err(_)) | Err(_) => return refusal(StatusCode::BAD_REQUEST, "the body did not arrive whole"),
        };
        match adapter::parse(&bytes) {
            Ok(Value::Array(messages)) if !messages.is_empty() => self.answer_batch(head.headers, messages).await,
            Ok(message) => self.answer_message(head.headers, message).await,
            Err(response) => json(StatusCode::BAD_REQUEST, &response),
        }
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
        if let Err(response) = adapter::adapt(message.clone()) {
            return json(StatusCode::BAD_REQUEST, &response);
        }
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(JSON));
        headers.remove(header::CONTENT_LENGTH);
        let mut request = Request::new(Full::<Bytes>::from(message.to_string()));
        (*request.method_mut(), *request.headers_mut()) = (Method::POST, headers);
        self.protocol.handle(request).await
    }

    async fn answer_batch(&self, mut headers: HeaderMap, messages: Vec<Value>) -> Response {
        headers.remove(header::ACCEPT);
        let mut responses = Vec::new();
        for message in messages {
            let Ok(body) = self.answer_message(headers.clone(), message).await.into_body().collect().await;
            responses.extend(serde_json::from_slice::<Value>(&body.to_bytes()));
        }
        if responses.is_empty() {
            return respond(StatusCode::ACCEPTED, JSON, BoxBody::default());
        }
        json(StatusCode::OK, &responses.into())
    }
}

/// `None` if it is too large. It is still read to its end, or the client would see a reset and not the answer.
async fn read(mut body: Incoming) -> hyper::Result<Option<Vec<u8>>> {
    let mut kept = Some(Vec::new());
    while let Some(frame) = body.frame().await {
        let data = frame?.into_data().unwrap_or_default();
        kept = kept.filter(|bytes| bytes.len() + data.len() <= MAX_MESSAGE_BYTES);
        kept.iter_mut().for_each(|bytes| bytes.extend_from_slice(&data));
    }
    Ok(kept)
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

fn refusal(status: StatusCode, reason: &str) -> Response {
    let mut response =
        json(status, &adapter::refusal(None, ErrorCode::INVALID_REQUEST, format!("Invalid Request: {reason}")));
    let required = match status {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
        StatusCode::METHOD_NOT_ALLOWED => Some((header::ALLOW, HeaderValue::from_static("POST"))),
        _ => None,
    };
    response.headers_mut().extend(required);
    response
}

fn json(status: StatusCode, message: &Value) -> Response {
    respond(status, JSON, Full::from(message.to_string()).boxed())
}

fn respond(status: StatusCode, content_type: &'static str, body: BoxBody<Bytes, Infallible>) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
