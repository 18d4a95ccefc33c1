//! `crawl`: requests every page, and changes nothing.

mod addresses;
mod crawler;
mod report;

use crawler::Crawler;
use engine::jobs::browse::Browse;
use report::Crawled;
use schemars::JsonSchema;
use serde::Deserialize;
use wheels::Snapshot;

use crate::{
    Code, Command, Context, Effect, Error, Result, Verb,
    request::session::Session,
    runtime::{BackendOptions, Runtime},
    verb,
};

pub const COMMAND: Command =
    Command::new("crawl", "Request every page, and report those that fail.", &[verb::<Crawl>()]);

const DEFAULT_LIMIT: u32 = 1000;

/// Request every GET route, with keys from real rows, and follow the links. Reports each page that throws, with its
/// line, and each page's number of queries. Database writes are rolled back, and no mail is sent.
#[derive(Deserialize, JsonSchema)]
struct Crawl {
    /// Crawl as this session, which `request` has signed in.
    session: Option<String>,
    /// Also request actions that write files, run programs or call other hosts. Needs consent.
    #[serde(default)]
    all: bool,
    /// The most pages to request. By default 1000.
    limit: Option<u32>,
}

impl Verb for Crawl {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::RunsApp;
    const CHOOSES_BACKEND: bool = false;
    type Output = Crawled;

    fn run(self, context: &Context) -> Result<Crawled> {
        let app = context.app()?;
        if self.all {
            let question = "The crawl would also run actions that write files, run programs or call other hosts.";
            context.require_consent(Error::needs_consent(question), ())?;
        }
        let mut session = self.session.as_deref().map(|name| known_session(app, name)).transpose()?.unwrap_or_default();
        session.forget_id();
        // The engine sees the disk, and not an editor's unsaved edits.
        let snapshot = Snapshot::of(app.clone());
        if !snapshot.routes().complete {
            context
                .warn("Some routes cannot be read from the source. Those are requested only if a page links to them.");
        }
        let job = Browse {
            session: session.scope.clone(),
            looks_only: true,
            sampled_models: addresses::models_with_keys(&snapshot),
            ..Browse::default()
        };
        let mut crawler = Crawler::new(context, &snapshot, session, self.all, self.limit.unwrap_or(DEFAULT_LIMIT));
        Runtime::with_options(context, BackendOptions::for_looking(), |runtime| {
            // A page that hangs or fills the heap costs the engine, and a new one goes on with the next page.
            while let Err(error) = runtime.browse(&job, &mut crawler) {
                if error.code == Code::Cancelled || !crawler.blame_open_page(&error.message) {
                    return Err(error);
                }
            }
            Ok(())
        })?;
        Ok(Crawled { has_session: self.session.is_some(), ..crawler.finish() })
    }
}

fn known_session(app: &project::App, name: &str) -> Result<Session> {
    Session::load(app, name)?.ok_or_else(|| {
        let hint = format!("Sign in first, with `request POST URL FIELD=VALUE... --session {name}`.");
        Error::bad_input(format!("There is no session `{name}`."), hint)
    })
}
