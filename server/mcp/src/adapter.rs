//! Mends or refuses raw messages where `rmcp` alone would stay silent or be too strict.

use rmcp::model::{ClientJsonRpcMessage, ErrorCode};
use serde_json::{Value, json};

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
const MODERN_VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

/// The error is the response to send instead.
pub fn parse(bytes: &[u8]) -> Result<Value, Value> {
    serde_json::from_slice(bytes)
        .map_err(|error| refusal(None, ErrorCode::PARSE_ERROR, format!("Parse error: {error}")))
}

/// The error is the response to send instead.
pub fn adapt(mut message: Value) -> Result<ClientJsonRpcMessage, Value> {
    let id = message.get("id").cloned();
    let invalid =
        |reason: String| refusal(id.clone(), ErrorCode::INVALID_REQUEST, format!("Invalid Request: {reason}"));
    if !["method", "result", "error"].iter().any(|key| message.get(key).is_some()) {
        return Err(invalid("missing method".into()));
    }
    complete(&mut message);
    serde_json::from_value(message).map_err(|error| invalid(error.to_string()))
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

pub fn too_large() -> Value {
    refusal(None, ErrorCode::INVALID_REQUEST, "Invalid Request: the message is over 16 MB".into())
}

pub fn refusal(id: Option<Value>, code: ErrorCode, message: String) -> Value {
    let mut response = json!({ "jsonrpc": "2.0", "error": { "code": code.0, "message": message } });
    // An unknown id is left out, because the TypeScript SDK rejects `"id": null`.
    if let Some(id) = id.filter(|id| id.is_string() || id.is_number()) {
        response["id"] = id;
    }
    response
}
