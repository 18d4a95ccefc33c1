//! Mends or refuses raw messages where `rmcp` alone would stay silent, be too strict, or take too much.

use hyper::StatusCode;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ErrorData};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::limits::{BATCH_MESSAGES, MEGABYTE, Share, VALUES};

/// The first of the codes that JSON-RPC leaves to servers.
pub const BUSY: ErrorCode = ErrorCode(-32000);
const MODERN_VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
/// What a parsed value takes at worst, beside its text.
const VALUE_BYTES: usize = 400;

/// The response to send in place of an answer.
pub struct ErrorResponse {
    /// For HTTP.
    pub status: StatusCode,
    pub response: Value,
}

impl ErrorResponse {
    fn new(status: StatusCode, id: Option<Value>, error: ErrorData) -> Self {
        let mut response = json!({ "jsonrpc": "2.0", "error": error });
        // An unknown id is left out, because the TypeScript SDK rejects `"id": null`.
        if let Some(id) = id.filter(|id| id.is_string() || id.is_number()) {
            response["id"] = id;
        }
        Self { status, response }
    }

    pub fn invalid(id: Option<Value>, reason: &str) -> Self {
        Self::new(StatusCode::BAD_REQUEST, id, ErrorData::invalid_request(format!("Invalid Request: {reason}"), None))
    }

    pub fn with_status(status: StatusCode, reason: &str) -> Self {
        Self { status, ..Self::invalid(None, reason) }
    }

    pub fn over_bytes(limit: usize) -> Self {
        Self::too_large(&format!("the message is over {} MB. Send less at a time.", limit / MEGABYTE))
    }

    fn too_large(reason: &str) -> Self {
        Self::with_status(StatusCode::PAYLOAD_TOO_LARGE, reason)
    }

    pub fn busy(id: Option<Value>, cause: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, id, busy(cause))
    }

    pub fn out_of_memory(id: Option<Value>) -> Self {
        Self::busy(id, "too many large requests are in progress")
    }
}

impl From<ErrorData> for ErrorResponse {
    fn from(error: ErrorData) -> Self {
        Self::new(
            if error.code == BUSY { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::BAD_REQUEST },
            None,
            error,
        )
    }
}

pub fn busy(cause: &str) -> ErrorData {
    ErrorData::new(BUSY, format!("The server is busy: {cause}. Try again in a moment."), None)
}

/// One message or a batch. What it will take is added to `share` before anything is built.
pub fn parse(bytes: &[u8], share: &mut Share) -> Result<Value, ErrorResponse> {
    let values = count_values(bytes);
    if values > VALUES {
        let reason = format!("the message has over {VALUES} JSON values. Send less at a time.");
        return Err(ErrorResponse {
            status: StatusCode::PAYLOAD_TOO_LARGE,
            ..ErrorResponse::invalid(id_in(bytes), &reason)
        });
    }
    if !share.grow(bytes.len() + values * VALUE_BYTES) {
        return Err(ErrorResponse::out_of_memory(id_in(bytes)));
    }
    let parsed: Value =
        serde_json::from_slice(bytes).map_err(|error| ErrorData::parse_error(format!("Parse error: {error}"), None))?;
    if parsed.as_array().is_some_and(|batch| batch.len() > BATCH_MESSAGES) {
        return Err(ErrorResponse::too_large(&format!("the batch has over {BATCH_MESSAGES} messages. Split it.")));
    }
    Ok(parsed)
}

/// By the marks that come before a value, outside strings. It stops once there are too many.
fn count_values(bytes: &[u8]) -> usize {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let opens_value = |byte: &&u8| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_string,
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' => return !is_in_string,
            _ => {}
        }
        false
    };
    bytes.iter().filter(opens_value).take(VALUES + 1).count()
}

/// The id of a message that is too large to build, so that its client is not left waiting.
fn id_in(bytes: &[u8]) -> Option<Value> {
    #[derive(Deserialize)]
    struct Head<T> {
        id: T,
    }

    // Not as any JSON value, which could be the large part.
    let as_text = || serde_json::from_slice::<Head<String>>(bytes).map(|head| head.id.into());
    serde_json::from_slice::<Head<i64>>(bytes).map(|head| head.id.into()).or_else(|_| as_text()).ok()
}

pub fn adapt(mut message: Value) -> Result<ClientJsonRpcMessage, ErrorResponse> {
    let id = message.get("id").cloned();
    if !["method", "result", "error"].iter().any(|key| message.get(key).is_some()) {
        return Err(ErrorResponse::invalid(id, "missing method"));
    }
    complete(&mut message);
    serde_json::from_value(message).map_err(|error| ErrorResponse::invalid(id, &error.to_string()))
}

/// Fills in what the first clients, and people with `curl`, leave out of a handshake.
pub fn complete(message: &mut Value) {
    if message["method"] == "initialize" && message["params"]["_meta"][MODERN_VERSION_KEY].is_null() {
        let defaults = [
            ("protocolVersion", json!("2024-11-05")),
            ("capabilities", json!({})),
            ("clientInfo", json!({ "name": "unknown", "version": "0" })),
        ];
        let mut params = message["params"].as_object().cloned().unwrap_or_default();
        defaults.into_iter().for_each(|(key, value)| _ = params.entry(key).or_insert(value));
        message["params"] = params.into();
    }
}

#[test]
fn marks_inside_strings_are_not_values() {
    assert_eq!(count_values(br#"{"a": [1, 2], "b\\": "[,\",{"}"#), 4);
}
