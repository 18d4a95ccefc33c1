//! `/wheels/cli`, and Wheels' other pages that answer with JSON.

use std::time::Duration;

use serde_json::Value;

use super::{DevServer, loose_json::text};
use crate::{
    Error, ServerError,
    http::{self, FORM, Request, Response},
};

pub(super) const WORK_LIMIT: Duration = Duration::from_secs(3600);
const METHOD_NOT_ALLOWED: u16 = 405;

impl DevServer<'_> {
    /// The answer, with its keys in lower case. A command that Wheels does not know succeeds and does nothing.
    pub(crate) fn command(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Value, Error> {
        let query = http::encode([("command", name), ("format", "json")].into_iter().chain(parameters.iter().copied()));
        let (mut request, mut response) = self.internal_page(&format!("/wheels/cli?{query}"))?;
        // Up to 4.0.3 there is neither a POST route nor a password, so the server says which it wants.
        if response.status == METHOD_NOT_ALLOWED {
            request.method = "POST".into();
            request.set_header("Content-Type", FORM);
            request.body = http::encode([("password", &*self.password)]);
            response = self.send(request)?;
        }
        let answer = self.json_in(&response, "success")?;
        if answer["success"] != false {
            return Ok(answer);
        }
        let cause = ["message", "messages"].iter().map(|key| text(&answer[key])).find(|cause| !cause.is_empty());
        let cause = format!("{} {}", cause.unwrap_or_default(), text(&answer["detail"])).trim().to_owned();
        Err(if response.status == 403 { ServerError::Denied(cause) } else { ServerError::Failed(cause) }.into())
    }

    /// One of Wheels' own pages, on a server with or without URL rewriting.
    pub(super) fn internal_page(&self, target: &str) -> Result<(Request, Response), Error> {
        for entry in ["", "/index.cfm"] {
            let request = Request { time_limit: WORK_LIMIT, ..Request::get(format!("{entry}{target}")) };
            let response = self.send(request.clone())?;
            if response.status != 404 {
                return Ok((request, response));
            }
        }
        Err(ServerError::BridgeClosed.into())
    }

    /// The object in `response`, which must have `key`, without its secrets.
    pub(super) fn json_in(&self, response: &Response, key: &str) -> Result<Value, Error> {
        // A debug bar may follow it.
        let first = serde_json::Deserializer::from_str(&response.text()).into_iter().next().and_then(Result::ok);
        first.map(|json| self.tidy(json)).filter(|json| json.get(key).is_some()).ok_or_else(|| self.failure(response))
    }

    fn tidy(&self, json: Value) -> Value {
        match json {
            Value::String(text) => self.secrets.redact(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.tidy(item)).collect(),
            Value::Object(entries) => {
                entries.into_iter().map(|(key, it)| (key.to_lowercase(), self.tidy(it))).collect()
            }
            other => other,
        }
    }
}
