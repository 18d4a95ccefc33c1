//! `request`: one HTTP request to the app.

mod answer;

use answer::Answer;
use engine::http::{self, FORM};
use schemars::JsonSchema;
use serde::Deserialize;
use url::{Position, Url};

use crate::{
    Command, Context, Effect, Error, Result, Verb,
    runtime::{BackendOptions, Runtime},
    verb,
};

pub const COMMAND: Command = Command::new("request", "Send one request to the app.", &[verb::<Request>()]);

const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/// Send one request to the app, on its development database, with a CSRF token. A failure comes back as its
/// exception, file and line. Any method but GET and HEAD needs consent.
#[derive(Deserialize, JsonSchema)]
struct Request {
    /// Such as GET.
    method: String,
    /// Such as /posts?page=2.
    url: String,
    /// Fields, each as `post[title]=Hi`.
    #[serde(default)]
    form: Vec<String>,
    /// JSON text.
    body: Option<String>,
}

impl Verb for Request {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::ChangesDatabase;
    const POSITIONALS: &'static [&'static str] = &["method", "url", "form"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("json", "body"), ("path", "url")];
    const EXAMPLE: &'static [&'static str] = &["GET", "/posts"];
    type Output = Answer;

    fn run(self, context: &Context) -> Result<Answer> {
        let request = self.for_http()?;
        let app = context.app()?;
        if let [only] = self.form.as_slice()
            && only.split('&').skip(1).any(|rest| rest.contains('='))
        {
            context.warn("`form` was sent as one field, with `&` as part of its value. Give each field by itself.");
        }
        let send = |runtime: &Runtime| runtime.page(request.clone());
        let page = if request.is_safe() {
            Runtime::with(context, send)
        } else {
            let (method, target) = (&request.method, &request.target);
            let question = |database: &str| format!("{method} {target} may change the data in {database}.");
            Runtime::with_consent_to_change(context, BackendOptions::default(), question, send)
        };
        Ok(Answer::new(app, &page?))
    }
}

impl Request {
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
                request.headers = ["Content-Type", "Accept"].map(|name| (name, "application/json".into())).into();
            }
            (fields, None) => {
                let no_value = |field| Error::bad_input(format!("`{field}` has no value."), "Write it as NAME=VALUE.");
                let pairs = fields.iter().map(|field| field.split_once('=').ok_or_else(|| no_value(field)));
                request.body = http::encode(pairs.collect::<Result<Vec<_>>>()?);
                request.headers.push(("Content-Type", FORM.into()));
            }
            _ => return Err(Error::bad_input("A request has either `form` or `body`.", "Give one of them.")),
        }
        Ok(request)
    }
}

/// The path and query of `url`, which may be a whole address as a browser shows it for a local server.
fn target(url: &str) -> Result<String> {
    let here = Url::parse("http://localhost/").expect("a valid URL");
    match here.join(url) {
        Ok(whole) if whole.scheme().starts_with("http") && http::is_local(&whole) => {
            Ok(whole[Position::BeforePath..Position::AfterQuery].into())
        }
        _ => Err(Error::bad_input(format!("`{url}` is not an address in this app."), "Give a path, such as /posts.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_path_and_query_of_a_local_address_count() {
        for url in ["/a b?q=é#top", "a b?q=é", "http://localhost:1/a%20b?q=é", "http://[::1]/x/../a b?q=é"] {
            assert_eq!(target(url).unwrap(), "/a%20b?q=%C3%A9");
        }
        for url in ["https://example.com/posts", "//example.com/posts", "file:///posts", "localhost:1/posts"] {
            assert!(target(url).is_err(), "{url}");
        }
    }
}
