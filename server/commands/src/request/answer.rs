//! What `request` reports.

use std::collections::BTreeMap;

use engine::{LogEntry, Secrets, http::Request};
use project::App;
use registry::secrets::is_secret;
use schemars::JsonSchema;
use scraper::Selector;
use serde::Serialize;
use serde_json::{Map, Value};

use super::visit::{Hop, MOST_REDIRECTS};
use crate::{
    Output, Problem, Style, Text, counted, html, logs,
    story::{Queries, Thrown},
};

const BODY_LIMIT: usize = 64 << 10;

/// Which part of the body is wanted.
pub struct Narrowing {
    pub selector: Option<Selector>,
    pub as_text: bool,
}

/// The response is the last one. The rest is of all the requests that were sent.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    status: u16,
    /// By name in lower case. The values of a repeated header are on a line each.
    headers: BTreeMap<String, String>,
    /// Empty for an error page and for what is not text.
    body: String,
    body_bytes: usize,
    /// Whether `body` is less than what was asked for.
    body_truncated: bool,
    /// How many elements the selector found.
    #[serde(skip_serializing_if = "Option::is_none")]
    matches: Option<usize>,
    exception: Option<Thrown>,
    queries: Queries,
    query_count: usize,
    /// Whether a statement changed the database.
    wrote: bool,
    logs: Vec<LogEntry>,
    flash: Map<String, Value>,
    halted_by: Option<String>,
    redirects: Vec<Redirect>,
    /// How much of the time was the engine's own.
    #[serde(rename = "engineDurationMs", skip_serializing_if = "Option::is_none")]
    pub engine_ms: Option<u64>,
    /// What the reader should look into.
    #[serde(skip)]
    remarks: Vec<String>,
    #[serde(skip)]
    is_endless: bool,
    #[serde(skip)]
    is_narrowed: bool,
}

#[derive(Serialize, JsonSchema)]
struct Redirect {
    status: u16,
    from: String,
    to: String,
}

impl Answer {
    pub fn new(app: &App, hops: Vec<Hop>, follows: bool, narrowing: &Narrowing) -> Self {
        let mut answer = Self::default();
        let sent = hops.first().map(|first| sent_secrets(&first.request)).unwrap_or_default();
        if let Some(last) = hops.last() {
            answer.take_response(app, last, narrowing);
            answer.is_endless = follows && last.redirected_request().is_some();
        }
        for hop in hops {
            let mut secrets = hop.page.secrets.clone();
            sent.iter().for_each(|secret| secrets.add(secret));
            answer.add_story(hop, &secrets);
        }
        (answer.query_count, answer.wrote) = (answer.queries.count(), answer.queries.first_write().is_some());
        answer
    }

    fn take_response(&mut self, app: &App, Hop { page, .. }: &Hop, narrowing: &Narrowing) {
        (self.status, self.body_bytes) = (page.response.status, page.response.body.len());
        for (name, value) in &page.response.headers {
            let value = page.secrets.redact(value);
            self.headers.entry(name.clone()).and_modify(|all| all.extend(["\n", &value])).or_insert(value);
        }
        self.exception = page.story.exception.as_ref().map(|exception| Thrown::new(app, exception));
        let whole = page.response.text();
        if self.exception.is_some() || whole.contains('\0') {
            self.body_truncated = !whole.is_empty();
            return;
        }
        let is_html = page.response.header("content-type").is_none_or(|kind| kind.contains("html"));
        let wanted = match &narrowing.selector {
            Some(selector) => {
                let elements = html::select(&whole, selector, narrowing.as_text);
                self.matches = Some(elements.len());
                elements.join("\n")
            }
            None if narrowing.as_text && is_html => html::text(&whole),
            None => whole,
        };
        let wanted = page.secrets.redact(&wanted);
        self.body = wanted[..wanted.floor_char_boundary(BODY_LIMIT)].to_owned();
        self.body_truncated = self.body.len() < wanted.len();
        self.is_narrowed = narrowing.as_text || narrowing.selector.is_some();
    }

    fn add_story(&mut self, hop: Hop, secrets: &Secrets) {
        if let Some(location) = hop.location() {
            let (from, to) = (secrets.redact(&hop.request.target), secrets.redact(&without_own_origin(location)));
            self.redirects.push(Redirect { status: hop.page.response.status, from, to });
        }
        let Hop { request, page } = hop;
        if let Some(write) = page.story.queries.iter().find(|query| query.wrote).filter(|_| request.is_safe()) {
            let place = write.path.as_ref().zip(write.line).map(|(path, line)| format!(", at {path}:{line}"));
            self.remarks.push(format!("A {} changed the database{}.", request.method, place.unwrap_or_default()));
        }
        self.queries.add(page.story.queries, secrets);
        self.logs.extend(page.logs.into_iter().map(|entry| logs::without_secrets(entry, secrets)));
        self.flash.extend(page.story.flash);
        self.flash.values_mut().for_each(|value| secrets.redact_value(value));
        let halted_by = Some(page.story.halted_by).filter(|name| !name.is_empty() && page.story.exception.is_none());
        self.halted_by = self.halted_by.take().or(halted_by);
        if let Some(thrown) = &mut self.exception {
            thrown.message = secrets.redact(&thrown.message);
        }
    }

    fn write_story(&self, text: &mut Text) {
        // The summary has the last one, unless it was followed.
        let followed =
            self.redirects.len() - usize::from(self.headers.contains_key("location") && !self.redirects.is_empty());
        for Redirect { status, from, to } in &self.redirects[..followed] {
            text.quotation(Style::Plain, "", &format!("{from} answered {status}, to {to}"));
        }
        if let Some(name) = &self.halted_by {
            text.line(Style::Plain, format!("Halted by `{name}`, before the action."));
        }
        for (key, value) in &self.flash {
            text.quotation(Style::Plain, "", &format!("Flash {key}: {}", value.as_str().unwrap_or(&value.to_string())));
        }
        self.logs.iter().for_each(|entry| logs::write_entry(entry, text));
        self.queries.write(text);
        self.remarks.iter().for_each(|remark| _ = text.line(Style::Warning, remark));
    }
}

/// The engine's port means nothing to the reader.
fn without_own_origin(location: &str) -> String {
    super::address::target_from("/", location).filter(|_| location.contains("://")).unwrap_or(location.into())
}

/// The passwords and tokens that the request itself carries.
fn sent_secrets(request: &Request) -> Vec<String> {
    let query = request.target.split_once('?').map_or("", |(_, query)| query);
    let fields = [query, &request.body].into_iter().flat_map(|text| url::form_urlencoded::parse(text.as_bytes()));
    let mut named: Vec<_> = fields.map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
    let credentials = |value: &str| value.rsplit(' ').next().unwrap_or_default().to_owned();
    named.extend(request.headers.iter().map(|(name, value)| (name.clone(), credentials(value))));
    let json = serde_json::from_str::<Value>(&request.body).unwrap_or_default();
    let mut objects = vec![&json];
    while let Some(object) = objects.pop() {
        for (key, value) in object.as_object().into_iter().flatten() {
            named.extend(value.as_str().map(|text| (key.clone(), text.into())));
            objects.push(value);
        }
    }
    let is_named_secret = |name: &str| is_secret(name.trim_end_matches(']').rsplit('[').next().unwrap_or(name));
    named.into_iter().filter(|(name, _)| is_named_secret(name)).map(|(_, value)| value).collect()
}

impl Output for Answer {
    const HOW_TO_NARROW: &'static str = "Pass `select` or `text` for a part of the page.";

    fn summary(&self) -> String {
        let queries =
            if self.query_count == 0 { String::new() } else { format!(" {}.", counted(self.query_count, "query")) };
        match (&self.exception, self.headers.get("location"), self.matches) {
            (Some(thrown), ..) => format!("{}: {}", self.status, thrown.headline()),
            _ if self.is_endless => format!("{}, after {MOST_REDIRECTS} redirects that do not end.", self.status),
            (None, Some(location), _) => format!("{}, to {location}", self.status),
            (.., Some(matches)) => format!("{}, with {} selected.{queries}", self.status, counted(matches, "element")),
            _ => format!("{}, with {}.{queries}", self.status, counted(self.body_bytes, "byte")),
        }
    }

    fn form(&self) -> crate::Form {
        crate::Form::Document
    }

    fn ok(&self) -> bool {
        self.status < 400 && self.exception.is_none() && !self.is_endless
    }

    fn write(&self, text: &mut Text) {
        text.line(if self.ok() { Style::Good } else { Style::Bad }, self.summary());
        if let Some(thrown) = &self.exception {
            thrown.message.lines().skip(1).for_each(|line| _ = text.line(Style::Plain, line));
            return self.write_story(text);
        }
        for (name, values) in self.headers.iter().filter(|_| !self.is_narrowed) {
            values.lines().for_each(|value| _ = text.line(Style::Faint, format!("{name}: {value}")));
        }
        self.write_story(text);
        if !self.body.trim().is_empty() {
            text.line(Style::Plain, "").line(Style::Plain, self.body.trim());
        }
        if self.body_truncated {
            text.line(Style::Warning, format!("Shown: {} of {} bytes.", self.body.len(), self.body_bytes));
        }
    }

    fn problems(&self) -> Vec<Problem> {
        self.exception.iter().filter_map(Thrown::problem).collect()
    }

    fn abridge(&mut self) {
        self.queries.abridge();
    }
}
