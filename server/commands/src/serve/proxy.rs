//! Answers a browser's requests.

use std::{
    convert::Infallible,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use engine::{Exception, Line, jobs::serve::PAGE_HEADER};
use http_body_util::{BodyExt, Either, Full};
use hyper::{
    HeaderMap, Method, Request, Response, StatusCode,
    body::{Bytes, Incoming},
    header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, HeaderValue, TRANSFER_ENCODING},
};
use hyper_util::rt::TokioIo;
use project::App;
use tokio::{
    net::{TcpListener, TcpStream},
    task::spawn_blocking,
};

use super::{POLL_INTERVAL, ServerFolder, changes, pages, running_app::RunningApp, static_files};
use crate::{Caller, Progress, Result, inert, story::Thrown};

/// Only HTML is held whole. Downloads and event streams pass through as they come.
type Answer = Response<Either<Full<Bytes>, Incoming>>;
type Failure = Box<dyn std::error::Error + Send + Sync>;

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";

pub struct Site {
    app: App,
    folder: ServerFolder,
    caller: Caller,
    running: Mutex<RunningApp>,
    pages_served: AtomicU64,
}

pub async fn accept(listener: TcpListener, site: Arc<Site>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(POLL_INTERVAL).await;
            continue;
        };
        _ = stream.set_nodelay(true);
        let site = site.clone();
        let service = hyper::service::service_fn(move |request| site.clone().answer(request));
        tokio::spawn(hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}

impl Site {
    pub fn new(app: App, folder: ServerFolder, caller: Caller, running: RunningApp) -> Self {
        Self { app, folder, caller, running: Mutex::new(running), pages_served: AtomicU64::new(0) }
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Answer, Infallible> {
        if let Some(reason) = refusal(&request) {
            return Ok(whole(StatusCode::FORBIDDEN, TEXT, reason));
        }
        let answer = match request.uri().path() {
            pages::SCRIPT_PATH => Ok(whole(StatusCode::OK, "text/javascript", pages::SCRIPT)),
            pages::VERSION_PATH => self.version().await,
            path => match static_files::find(&self.app, path).filter(|_| request.method().is_safe()) {
                Some((file, kind)) => file_answer(file, kind.as_ref()).await,
                None => self.ask_app(request).await,
            },
        };
        Ok(answer
            .unwrap_or_else(|error| whole(StatusCode::BAD_GATEWAY, TEXT, format!("The app gave no answer: {error}."))))
    }

    async fn version(self: Arc<Self>) -> Result<Answer, Failure> {
        let version = spawn_blocking(move || changes::version(&changes::scan(&self.app, &self.folder))).await?;
        Ok(whole(StatusCode::OK, TEXT, version.to_string()))
    }

    /// The version of the files, and the app that runs them.
    fn prepare(&self) -> (u64, Result<Line>) {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let now = changes::scan(&self.app, &self.folder);
        (changes::version(&now), running.up_to_date(now))
    }

    async fn ask_app(self: Arc<Self>, mut request: Request<Incoming>) -> Result<Answer, Failure> {
        let (started, site) = (Instant::now(), self.clone());
        // The query may hold a password.
        let asked = format!("{} {}", request.method(), request.uri().path());
        let (version, line) = match spawn_blocking(move || site.prepare()).await? {
            (version, Ok(line)) => (version, line),
            (version, Err(error)) => {
                self.print(&format!("500 {asked}: {}", error.message));
                return Ok(whole(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    HTML,
                    pages::failure_page(&self.app, &error, version),
                ));
            }
        };
        let page = self.pages_served.fetch_add(1, Ordering::Relaxed).to_string();
        strip_engine_headers(request.headers_mut());
        request.headers_mut().insert(PAGE_HEADER, HeaderValue::from_str(&page)?);
        // To refresh the answer to a form would send the form again.
        let script = (request.method() == Method::GET && !is_from_script(request.headers()))
            .then(|| pages::refresh_script(version));
        let has_body = request.method() != Method::HEAD;

        let (mut head, body) = send(&line, request).await?.into_parts();
        let is_html = header(&head.headers, CONTENT_TYPE.as_str()).starts_with("text/html");
        let body = match is_html && has_body && !head.headers.contains_key(CONTENT_ENCODING) {
            true => Either::Left(Vec::from(body.collect().await?.to_bytes())),
            false => Either::Right(body),
        };
        let thrown = line.take_note::<Exception>(&page).map(|exception| Thrown::new(&self.app, &exception));
        let cause = thrown.as_ref().map(|thrown| format!(": {}", thrown.headline())).unwrap_or_default();
        self.print(&format!("{} {asked}, {} ms{cause}", head.status.as_u16(), started.elapsed().as_millis()));
        let body = match body {
            Either::Left(html) => {
                head.headers.remove(CONTENT_LENGTH);
                head.headers.remove(TRANSFER_ENCODING);
                Either::Left(self.with_additions(html, thrown, script).into())
            }
            Either::Right(stream) => Either::Right(stream),
        };
        Ok(Response::from_parts(head, body))
    }

    fn with_additions(&self, mut html: Vec<u8>, thrown: Option<Thrown>, script: Option<String>) -> Vec<u8> {
        if let Some(thrown) = &thrown {
            let cause = format!("{}: {}", thrown.kind, thrown.message);
            pages::add_at_start(&mut html, &pages::notice(&self.app, &cause, thrown.problem().as_ref()));
        }
        let script = script.unwrap_or_default();
        if !pages::add_at_end(&mut html, &script) && thrown.is_some() {
            html.extend(script.bytes());
        }
        html
    }

    fn print(&self, line: &str) {
        (self.caller.on_progress)(Progress::output(&inert(line)));
    }
}

/// Other sites can make a browser send requests here, also under a name of their own that they point at this machine.
fn refusal(request: &Request<Incoming>) -> Option<&'static str> {
    let host = header(request.headers(), HOST.as_str());
    if !matches!(host.split(':').next(), Some("127.0.0.1" | "localhost")) {
        return Some("This server answers only to 127.0.0.1 and localhost.");
    }
    let target = percent_encoding::percent_decode_str(&request.uri().to_string()).decode_utf8_lossy().to_lowercase();
    let is_for_tools = target.contains("/wheels/") || target.contains("controller=wheels");
    (is_for_tools && header(request.headers(), "sec-fetch-site") == "cross-site")
        .then_some("Wheels' own tools cannot be opened from another site.")
}

fn header<'h>(headers: &'h HeaderMap, name: &str) -> &'h str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn is_from_script(headers: &HeaderMap) -> bool {
    headers.contains_key("x-requested-with") || header(headers, "sec-fetch-dest") == "empty"
}

/// These would speak to the driver, and not to the app.
fn strip_engine_headers(headers: &mut HeaderMap) {
    let own: Vec<_> = headers.keys().filter(|name| name.as_str().starts_with("x-wheels-lsp-")).cloned().collect();
    own.iter().for_each(|name| _ = headers.remove(name));
}

async fn send(line: &Line, request: Request<Incoming>) -> Result<Response<Incoming>, Failure> {
    let stream = TcpStream::connect(line.address()).await?;
    stream.set_nodelay(true)?;
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    Ok(sender.send_request(request).await?)
}

async fn file_answer(file: std::path::PathBuf, kind: &str) -> Result<Answer, Failure> {
    Ok(whole(StatusCode::OK, kind, spawn_blocking(|| std::fs::read(file)).await??))
}

fn whole(status: StatusCode, kind: &str, body: impl Into<Bytes>) -> Answer {
    let head = Response::builder().status(status).header(CONTENT_TYPE, kind).header(CACHE_CONTROL, "no-cache");
    head.body(Either::Left(Full::new(body.into()))).expect("the headers are valid")
}
