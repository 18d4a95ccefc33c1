//! Chooses the next page of a crawl.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};

use engine::{
    http::Request,
    jobs::browse::{Page, Sample, Visitor},
};
use percent_encoding::percent_decode_str;
use semantic::{OutsideEffect, outside_effect};
use wheels::Snapshot;

use super::{
    addresses::addresses,
    report::{Crawled, CrawledPage, Skipped},
};
use crate::{
    Context, html,
    request::{address::target_from, session::Session},
    story::{Queries, Thrown},
};

/// A list links to the same action once for each row, and a calendar without end.
const MOST_OF_ONE_ACTION: usize = 10;
const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Crawler<'a> {
    context: &'a Context<'a>,
    snapshot: &'a Snapshot,
    session: Session,
    runs_everything: bool,
    limit: usize,
    queue: VecDeque<Link>,
    seen: HashSet<String>,
    /// By controller and action.
    actions: HashMap<(String, String), Action>,
    /// The routes that had no key, until a link leads to them.
    unfilled: Vec<Skipped>,
    open: Option<Link>,
    crawled: Crawled,
}

struct Link {
    url: String,
    /// The page that has it. `None` for the address of a route.
    from: Option<String>,
}

struct Action {
    is_skipped: bool,
    queued: usize,
}

impl<'a> Crawler<'a> {
    pub fn new(
        context: &'a Context,
        snapshot: &'a Snapshot,
        session: Session,
        runs_everything: bool,
        limit: u32,
    ) -> Self {
        Self {
            context,
            snapshot,
            session,
            runs_everything,
            limit: limit as usize,
            queue: VecDeque::new(),
            seen: HashSet::new(),
            actions: HashMap::new(),
            unfilled: Vec::new(),
            open: None,
            crawled: Crawled::default(),
        }
    }

    /// Counts a failure of the engine against the page that it was serving. Returns false if there was none.
    pub fn blame_open_page(&mut self, cause: &str) -> bool {
        let Some(Link { url, from }) = self.open.take() else { return false };
        let exception = Some(Thrown { kind: "NoAnswer".into(), message: cause.into(), path: None, line: None });
        self.crawled.pages.push(CrawledPage { url, from, exception, ..CrawledPage::default() });
        true
    }

    pub fn finish(mut self) -> Crawled {
        self.crawled.skipped.append(&mut self.unfilled);
        let reason = format!("The crawl stopped at its limit of {} pages.", self.limit);
        self.crawled
            .skipped
            .extend(self.queue.into_iter().map(|it| Skipped { pattern: it.url, reason: reason.clone() }));
        self.crawled
    }

    fn add(&mut self, link: Link) {
        let path = percent_decode_str(link.url.split('?').next().unwrap_or_default()).decode_utf8_lossy().into_owned();
        let path = ["/index.cfm", "/rewrite.cfm"].iter().find_map(|entry| path.strip_prefix(entry)).unwrap_or(&path);
        if !self.seen.insert(link.url.clone()) || !self.is_page(path, &link.url) {
            return;
        }
        let routes = self.snapshot.routes();
        let Some(found) = routes.matching("get", path) else {
            // A dead link, or a route that the source does not show.
            return self.queue.push_back(link);
        };
        self.unfilled.retain(|skipped| skipped.pattern != found.route.pattern);
        // Without rewriting, old apps name their pages in the query.
        let named = |key: &str| {
            let mut pairs = url::form_urlencoded::parse(link.url.split_once('?')?.1.as_bytes());
            pairs.find(|(name, _)| name == key).map(|(_, value)| value.into_owned())
        };
        let target = (named("controller").unwrap_or(found.controller), named("action").unwrap_or(found.action));
        if !self.actions.contains_key(&target) {
            let reason = self.reason_to_skip(&target.0, &target.1);
            self.actions.insert(target.clone(), Action { is_skipped: reason.is_some(), queued: 0 });
            let is_wildcard = found.route.action.is_empty();
            let pattern = if is_wildcard { path.to_owned() } else { found.route.pattern.clone() };
            self.crawled.skipped.extend(reason.map(|reason| Skipped { pattern, reason }));
        }
        let action = self.actions.get_mut(&target).expect("just added");
        if !action.is_skipped && (link.from.is_none() || action.queued < MOST_OF_ONE_ACTION) {
            action.queued += 1;
            self.queue.push_back(link);
        }
    }

    /// Not a file, one of Wheels' own tools, or the address that starts the app again.
    fn is_page(&self, path: &str, url: &str) -> bool {
        let is_file = self.snapshot.app().web_root().join(path.trim_start_matches('/')).is_file();
        let is_of_wheels = path.to_lowercase().split('/').nth(1) == Some("wheels") || url.contains("controller=wheels");
        !is_file && !is_of_wheels && !url.contains("?reload=") && !url.contains("&reload=")
    }

    fn reason_to_skip(&self, controller: &str, action: &str) -> Option<String> {
        let (effect, place) = outside_effect(self.snapshot, controller, action).filter(|_| !self.runs_everything)?;
        let does = match effect {
            OutsideEffect::WritesFiles => "writes files",
            OutsideEffect::CallsOtherHosts => "calls another host",
            OutsideEffect::RunsProgram => "runs a program",
        };
        Some(format!("{controller}#{action} {does}, at {}:{}. `--all` requests it too.", place.path, place.line))
    }
}

impl Visitor for Crawler<'_> {
    fn begin(&mut self, samples: Vec<Sample>) {
        if !self.seen.is_empty() {
            return;
        }
        for address in addresses(self.snapshot, &samples) {
            match address {
                Ok(url) => self.add(Link { url, from: None }),
                Err(skipped) => self.unfilled.push(skipped),
            }
        }
        if !self.snapshot.routes().complete {
            self.add(Link { url: "/".into(), from: None });
        }
    }

    fn next_request(&mut self) -> Option<Request> {
        if self.crawled.pages.len() >= self.limit {
            return None;
        }
        let link = self.queue.pop_front()?;
        self.context.progress(format!("Requesting {}", link.url));
        let mut request = Request { time_limit: TIME_LIMIT, ..Request::get(&link.url) };
        self.session.add_cookies(&mut request);
        self.open = Some(link);
        Some(request)
    }

    fn visited(&mut self, Page { response, story, secrets, .. }: Page) {
        let Some(Link { url, from }) = self.open.take() else { return };
        if !story.refusal.is_empty() {
            return self.crawled.skipped.push(Skipped { pattern: secrets.redact(&url), reason: story.refusal });
        }
        let is_html = response.header("content-type").is_some_and(|kind| kind.contains("html"));
        let mut links = if is_html && story.exception.is_none() { html::links(&response.text()) } else { Vec::new() };
        links.extend(response.header("location").map(String::from));
        for target in links.iter().filter_map(|link| target_from(&url, link)) {
            self.add(Link { url: target, from: Some(secrets.redact(&url)) });
        }
        let mut queries = Queries::default();
        queries.add(story.queries, &secrets);
        self.crawled.pages.push(CrawledPage {
            url: secrets.redact(&url),
            status: response.status,
            exception: story.exception.as_ref().map(|exception| Thrown::new(self.snapshot.app(), exception)),
            query_count: queries.count(),
            repeated: queries.repeated(),
            wrote: queries.first_write().is_some(),
            halted_by: Some(story.halted_by).filter(|name| !name.is_empty() && story.exception.is_none()),
            from,
        });
    }
}
