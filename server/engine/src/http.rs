//! Plain HTTP to a server on this machine: no proxy, and no redirect is followed.

use std::net::SocketAddr;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Error, Monitor, settings::POLL_INTERVAL};

const CONNECT_LIMIT: Duration = Duration::from_secs(3);
const MAX_BYTES: u64 = 200 << 20;
pub const FORM: &str = "application/x-www-form-urlencoded";

#[derive(Clone)]
pub struct Request {
    pub method: String,
    /// The path and the query, encoded.
    pub target: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    pub time_limit: Duration,
}

pub struct Response {
    pub status: u16,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn get(target: impl Into<String>) -> Self {
        let time_limit = Duration::from_secs(180);
        Self { method: "GET".into(), target: target.into(), headers: Vec::new(), body: String::new(), time_limit }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Replaces one of that name.
    pub fn set_header(&mut self, name: &str, value: impl Into<String>) {
        self.headers.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
        self.headers.push((name.into(), value.into()));
    }

    /// Whether HTTP promises that it changes nothing.
    pub fn is_safe(&self) -> bool {
        ["GET", "HEAD"].contains(&self.method.as_str())
    }

    pub(crate) fn send(self, address: SocketAddr, monitor: Monitor) -> Result<Response, Error> {
        let (sender, answer) = mpsc::channel();
        thread::spawn(move || sender.send(self.exchange(address)));
        loop {
            match answer.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if (monitor.cancelled)() => return Err(Error::Cancelled),
                Err(RecvTimeoutError::Timeout) => {}
                outcome => {
                    let outcome = outcome.expect("a request does not panic");
                    return outcome.map_err(|error| Error::NoAnswer(error.to_string()));
                }
            }
        }
    }

    fn exchange(self, address: SocketAddr) -> Result<Response, ureq::Error> {
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let config = config.timeout_connect(Some(CONNECT_LIMIT)).timeout_global(Some(self.time_limit));
        let agent = config.build().new_agent();
        let head = ureq::http::Request::builder().method(&*self.method).uri(format!("http://{address}{}", self.target));
        let head = self.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
        let mut response =
            if self.is_safe() { agent.run(head.body(())?) } else { agent.run(head.body(self.body.as_bytes())?) }?;
        let headers = response.headers().iter();
        Ok(Response {
            status: response.status().as_u16(),
            headers: headers
                .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
                .collect(),
            body: response.body_mut().with_config().limit(MAX_BYTES).read_to_vec()?,
        })
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The body, in the character set that the response names, or else UTF-8.
    pub fn text(&self) -> String {
        let label = self.header("content-type").and_then(|kind| kind.split_once("charset=")).map(|(_, label)| label);
        let encoding = label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
        encoding.unwrap_or(encoding_rs::UTF_8).decode(&self.body).0.into_owned()
    }
}

/// `a=1&b=2`, for a query or a form.
pub fn encode<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

pub fn is_local(url: &url::Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name == "localhost",
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
