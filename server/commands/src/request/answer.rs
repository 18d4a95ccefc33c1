//! What `request` reports.

use std::collections::BTreeMap;

use engine::jobs::serve_page::Page;
use project::App;
use serde::Serialize;

use crate::{Output, Problem, Style, Text, counted, runtime};

const BODY_LIMIT: usize = 64 << 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    status: u16,
    /// By name in lower case. The values of a repeated header are on a line each.
    headers: BTreeMap<String, String>,
    /// Empty for an error page and for what is not text.
    body: String,
    body_bytes: usize,
    /// Whether `body` is less than the app sent.
    body_truncated: bool,
    exception: Option<Thrown>,
}

#[derive(Serialize)]
struct Thrown {
    #[serde(rename = "type")]
    kind: String,
    message: String,
    /// `None` when no code of the app's own was running, as for an unknown route.
    path: Option<String>,
    line: Option<u32>,
}

impl Answer {
    pub fn new(app: &App, Page { response, exception, secrets }: &Page) -> Self {
        let mut headers = BTreeMap::<String, String>::new();
        for (name, value) in &response.headers {
            let value = secrets.redact(value);
            headers.entry(name.clone()).and_modify(|all| all.extend(["\n", &value])).or_insert(value);
        }
        let exception = exception.as_ref().map(|exception| {
            // The front controller is in every trace.
            let is_entry = |path: &str| app.absolute(path).parent() == Some(&app.web_root());
            let (path, line) = runtime::place(app, exception, None).filter(|(path, _)| !is_entry(path)).unzip();
            Thrown { kind: exception.kind.clone(), message: runtime::message(app, exception), path, line }
        });
        let whole = secrets.redact(&response.text());
        let limit = if exception.is_some() || whole.contains('\0') { 0 } else { BODY_LIMIT };
        let body = whole[..whole.floor_char_boundary(limit)].to_owned();
        let (body_bytes, body_truncated) = (response.body.len(), body.len() < whole.len());
        Self { status: response.status, headers, body, body_bytes, body_truncated, exception }
    }
}

impl Output for Answer {
    const HOW_TO_NARROW: &'static str = "Run the same command in a shell for more of the body.";

    fn summary(&self) -> String {
        match (&self.exception, self.headers.get("location")) {
            (Some(Thrown { kind, message, path, line }), _) => {
                let place = path.as_ref().zip(*line).map(|(path, line)| format!(" at {path}:{line}"));
                let first_line = message.lines().next().unwrap_or_default();
                format!("{}: {kind}{}: {first_line}", self.status, place.unwrap_or_default())
            }
            (None, Some(location)) => format!("{}, to {location}", self.status),
            (None, None) => format!("{}, with {}.", self.status, counted(self.body_bytes, "byte")),
        }
    }

    fn form(&self) -> crate::Form {
        crate::Form::Document
    }

    fn ok(&self) -> bool {
        self.status < 400 && self.exception.is_none()
    }

    fn write(&self, text: &mut Text) {
        text.line(if self.ok() { Style::Good } else { Style::Bad }, self.summary());
        if let Some(thrown) = &self.exception {
            thrown.message.lines().skip(1).for_each(|line| _ = text.line(Style::Plain, line));
            return;
        }
        for (name, values) in &self.headers {
            values.lines().for_each(|value| _ = text.line(Style::Faint, format!("{name}: {value}")));
        }
        if !self.body.trim().is_empty() {
            text.line(Style::Plain, "").line(Style::Plain, self.body.trim());
        }
        if self.body_truncated {
            text.line(Style::Warning, format!("Shown: {} of {} bytes.", self.body.len(), self.body_bytes));
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let problem =
            |it: &Thrown| Some(Problem { path: it.path.clone()?, line: it.line?, message: it.message.clone() });
        self.exception.iter().filter_map(problem).collect()
    }
}
