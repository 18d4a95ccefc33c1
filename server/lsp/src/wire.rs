//! Checks each incoming message before the protocol library sees it.
//!
//! The library has no size limit, exits on malformed JSON, and silently drops a notification whose URI is not encoded.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{self, AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tower_lsp_server::{
    jsonrpc::{Error, ErrorCode, Request, Response, Result},
    ls_types::{MessageType, Uri},
};

use crate::backend::Backend;

const MAX_MESSAGE_BYTES: u64 = 16 << 20;

/// A refused message is replaced by this request, so that its answer is written in turn with the others.
pub const REFUSED: &str = "$/refused";

#[derive(Deserialize, Serialize)]
pub struct InvalidMessage {
    code: ErrorCode,
    message: String,
}

impl Backend {
    pub async fn refuse(&self, refusal: InvalidMessage) -> Result<()> {
        self.session().client.show_message(MessageType::ERROR, &refusal.message).await;
        Err(Error { code: refusal.code, message: refusal.message.into(), data: None })
    }
}

/// Copies messages until the input ends.
pub async fn relay(mut input: impl AsyncBufRead + Unpin, output: &mut (impl AsyncWrite + Unpin)) -> io::Result<()> {
    while let Some(length) = read_header(&mut input).await? {
        let mut body = (&mut input).take(length);
        let message = if length > MAX_MESSAGE_BYTES {
            io::copy(&mut body, &mut io::sink()).await?;
            let message = format!("A message of {length} bytes was refused: the limit is 16 MB.");
            refusal(&Value::Null, ErrorCode::InvalidRequest, message)
        } else {
            let mut bytes = Vec::new();
            body.read_to_end(&mut bytes).await?;
            checked(&bytes)
        };
        let message = message.to_string();
        output.write_all(format!("Content-Length: {}\r\n\r\n{message}", message.len()).as_bytes()).await?;
    }
    Ok(())
}

/// The next message's length. Whatever stands before its header is passed over.
async fn read_header(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && length.is_some() {
            return Ok(length);
        }
        length = line.rsplit_once("content-length:").and_then(|(_, value)| value.trim().parse().ok()).or(length);
    }
}

fn checked(bytes: &[u8]) -> Value {
    let mended = |_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes)));
    let mut message: Value = match serde_json::from_slice(bytes).or_else(mended) {
        Ok(message) => message,
        Err(error) => return refusal(&Value::Null, ErrorCode::ParseError, format!("A message is not JSON: {error}.")),
    };
    match Request::deserialize(&message) {
        Err(error) if Response::deserialize(&message).is_err() => {
            refusal(&message["id"], ErrorCode::InvalidRequest, format!("A message is not JSON-RPC: {error}."))
        }
        _ => {
            encode_uris(&mut message);
            message
        }
    }
}

/// An editor's text may hold half of a UTF-16 pair, which a Rust string cannot. If that edit were refused, all later
/// ones would go to the wrong places. U+FFFD takes one UTF-16 unit as well, so no column moves.
fn without_lone_surrogates(json: &str) -> String {
    const ESCAPE_BYTES: usize = r"\ud800".len();
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut at) = (json.to_owned(), 0);
    while let Some(skipped) = json.bytes().skip(at).position(|byte| byte == b'\\') {
        at += skipped;
        at += match (unit_at(at), unit_at(at + ESCAPE_BYTES)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 2 * ESCAPE_BYTES,
            (Some(0xD800..0xE000), _) => {
                mended.replace_range(at..at + ESCAPE_BYTES, r"\ufffd");
                ESCAPE_BYTES
            }
            // What follows the backslash may be another one.
            _ => 2,
        };
    }
    mended
}

fn refusal(id: &Value, code: ErrorCode, message: String) -> Value {
    let id = if id.is_i64() || id.is_string() { id } else { &Value::Null };
    json!({ "jsonrpc": "2.0", "id": id, "method": REFUSED, "params": InvalidMessage { code, message } })
}

fn encode_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(encode_uris),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(uri) if (key == "uri" || key.ends_with("Uri")) && uri.parse::<Uri>().is_err() => {
                        *uri = encoded(uri);
                    }
                    _ => encode_uris(field),
                }
            }
        }
        _ => {}
    }
}

/// Some editors encode spaces but not brackets, so an escape that is already there stays.
fn encoded(uri: &str) -> String {
    const RAW: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'?').add(b'[').add(b'\\');
    const ALL_RAW: &AsciiSet = &RAW.add(b']').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
    let mut text = String::new();
    for (index, part) in uri.split('%').enumerate() {
        let is_escape = part.as_bytes().get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
        text.extend((index > 0).then_some(if is_escape { "%" } else { "%25" }));
        text.extend(utf8_percent_encode(part, ALL_RAW));
    }
    text
}
