//! One request, and those that its redirects lead to.

use engine::{
    http::Request,
    jobs::browse::{Page, Visitor},
};

use super::{address::target_from, session::Session};

/// As many as browsers follow.
pub const MOST_REDIRECTS: usize = 20;

pub struct Visit {
    pub session: Session,
    follows: bool,
    next: Option<Request>,
    sent: Option<Request>,
    pub hops: Vec<Hop>,
}

pub struct Hop {
    pub request: Request,
    pub page: Page,
}

impl Visit {
    pub fn new(request: Request, session: Session, follows: bool) -> Self {
        Self { session, follows, next: Some(request), sent: None, hops: Vec::new() }
    }
}

impl Hop {
    pub fn location(&self) -> Option<&str> {
        let response = &self.page.response;
        response.header("location").filter(|_| (300..400).contains(&response.status))
    }

    /// `None` also for a redirect to another site.
    pub fn redirected_request(&self) -> Option<Request> {
        let mut request =
            Request { target: target_from(&self.request.target, self.location()?)?, ..self.request.clone() };
        if !matches!(self.page.response.status, 307 | 308) && !request.is_safe() {
            (request.method, request.body) = ("GET".into(), String::new());
            request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
        }
        Some(request)
    }
}

impl Visitor for Visit {
    fn next_request(&mut self) -> Option<Request> {
        self.sent = self.next.take();
        let mut request = self.sent.clone()?;
        self.session.add_cookies(&mut request);
        Some(request)
    }

    fn visited(&mut self, page: Page) {
        let Some(request) = self.sent.take() else { return };
        self.session.take_cookies(&page.response);
        let hop = Hop { request, page };
        self.next = hop.redirected_request().filter(|_| self.follows && self.hops.len() < MOST_REDIRECTS);
        self.hops.push(hop);
    }
}
