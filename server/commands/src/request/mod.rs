//! `request`: one HTTP request to the app.

pub mod address;
mod answer;
pub mod session;
mod visit;

use address::target;
use answer::{Answer, Narrowing};
use engine::{
    http::{self, FORM},
    jobs::browse::Browse,
};
use schemars::JsonSchema;
use serde::Deserialize;
use session::Session;
use visit::Visit;

use crate::{
    Command, Context, Effect, Error, Result, Verb, html,
    runtime::{BackendOptions, Runtime},
    verb,
};

pub const COMMAND: Command = Command::new("request", "Send one request to the app.", &[verb::<Request>()]);

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const SET_FOR_YOU: &[&str] = &["Host", "Content-Length", "Transfer-Encoding"];

/// Send one request to the app, on its development database, with a CSRF token. Shows the page, its queries, logs,
/// flash, mail and redirects, and a failure's file and line. Any method but GET and HEAD needs consent.
#[derive(Deserialize, JsonSchema)]
struct Request {
    /// The HTTP method, such as GET.
    method: String,
    /// The path, such as /posts?page=2.
    url: String,
    /// Form fields, each as `post[title]=Hi`.
    #[serde(default)]
    form: Vec<String>,
    /// JSON to send as the body.
    body: Option<String>,
    /// Keep cookies and the session under this name, to stay signed in.
    session: Option<String>,
    /// Headers, each as `Name: value`.
    #[serde(default)]
    header: Vec<String>,
    /// Follow redirects inside the app.
    #[serde(default)]
    follow: bool,
    /// Show only the elements that this CSS selector matches.
    select: Option<String>,
    /// Show the page's text without markup.
    #[serde(default)]
    text: bool,
}

impl Verb for Request {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["method", "url", "form"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] =
        &[("json", "body"), ("path", "url"), ("headers", "header")];
    const EXAMPLE: &'static [&'static str] = &["GET", "/posts"];
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let request = self.for_http()?;
        let narrowing =
            Narrowing { selector: self.select.as_deref().map(html::selector).transpose()?, as_text: self.text };
        let app = context.app()?;
        if let [only] = self.form.as_slice()
            && only.split('&').skip(1).any(|rest| rest.contains('='))
        {
            context.warn("`form` was sent as one field, with `&` as part of its value. Give each field by itself.");
        }
        let send = |runtime: &Runtime| {
            let mut answer = Answer::new(app, self.visit(runtime, request.clone())?.hops, self.follow, &narrowing);
            answer.engine_ms = runtime.backend.job_millis();
            Ok(answer)
        };
        if request.is_safe() {
            Runtime::with(context, send)
        } else {
            let (method, target) = (&request.method, &request.target);
            let question = |database: &str| format!("{method} {target} may change the data in {database}.");
            Runtime::with_consent_to_change(context, BackendOptions::default(), question, send)
        }
    }
}

impl Request {
    /// The session is read and saved under the app's lock, so that two commands do not lose each other's changes.
    fn visit(&self, runtime: &Runtime, request: http::Request) -> Result<Visit> {
        let Some(name) = &self.session else {
            let mut visit = Visit::new(request, Session::default(), self.follow);
            return runtime.browse(&Browse::default(), &mut visit).map(|_| visit);
        };
        let session = Session::load(runtime.app, name)?.unwrap_or_default();
        let job = Browse { session: session.scope.clone(), saves_session: true, ..Browse::default() };
        let mut visit = Visit::new(request, session, self.follow);
        let scope = runtime.browse(&job, &mut visit)?;
        visit.session.scope = Some(scope).filter(|scope| !scope.is_empty()).or(job.session);
        visit.session.save(runtime.app, name)?;
        Ok(visit)
    }

    fn for_http(&self) -> Result<http::Request> {
        let method = self.method.to_ascii_uppercase();
        if !METHODS.contains(&method.as_str()) {
            return Err(Error::unknown("method", &method, METHODS));
        }
        let mut request = http::Request { method, ..http::Request::get(target(&self.url)?) };
        match (&self.form[..], &self.body) {
            ([], None) => {}
            _ if request.is_safe() => {
                let message = format!("A {} request has no body.", request.method);
                return Err(Error::bad_input(message, "Put the values in the URL's query."));
            }
            ([], Some(json)) => {
                serde_json::from_str::<serde::de::IgnoredAny>(json).map_err(|error| {
                    Error::bad_input(format!("`body` is not JSON: {error}."), "Correct it, or send fields with `form`.")
                })?;
                request.body = json.clone();
                request.headers =
                    ["Content-Type", "Accept"].map(|name| (name.into(), "application/json".into())).into();
            }
            (fields, None) => {
                let no_value = |field| Error::bad_input(format!("`{field}` has no value."), "Write it as NAME=VALUE.");
                let pairs = fields.iter().map(|field| field.split_once('=').ok_or_else(|| no_value(field)));
                request.body = http::encode(pairs.collect::<Result<Vec<_>>>()?);
                request.set_header("Content-Type", FORM);
            }
            _ => return Err(Error::bad_input("A request has either `form` or `body`.", "Give one of them.")),
        }
        for header in &self.header {
            let (name, value) = split_header(header)?;
            request.set_header(name, value);
        }
        Ok(request)
    }
}

fn split_header(header: &str) -> Result<(&str, &str)> {
    let (name, value) =
        header.split_once(':').map_or((header, None), |(name, value)| (name.trim(), Some(value.trim())));
    let is_name = hyper::header::HeaderName::try_from(name).is_ok();
    let Some(value) = value.filter(|value| is_name && hyper::header::HeaderValue::try_from(*value).is_ok()) else {
        return Err(Error::bad_input(
            format!("The header `{name}` is not valid."),
            "Write it on one line, as `Name: value`.",
        ));
    };
    if syntax::is_one_of(name, SET_FOR_YOU) || name.to_lowercase().starts_with("x-wheels-lsp-") {
        return Err(Error::bad_input(format!("The header `{name}` is set by wheels-lsp itself."), "Leave it out."));
    }
    Ok((name, value))
}
