//! Asks the private engine for one page after another.

use super::session::PrivateEngine;
use crate::{
    Error, Secrets,
    jobs::browse::{Browse, BrowseEvent, Page, SessionScope, Visitor},
    logs::LogTail,
};

impl PrivateEngine<'_> {
    /// A request that is not a safe one gets a CSRF token.
    pub fn browse(&self, job: &Browse, visitor: &mut dyn Visitor) -> Result<SessionScope, Error> {
        let (mut secrets, mut answered) = (Secrets::default(), None);
        self.converse(job, |event, line| {
            match event {
                BrowseEvent::Ready { samples, secrets: kept } => {
                    secrets = kept;
                    visitor.begin(samples);
                }
                BrowseEvent::Story(story) => {
                    let Some((response, tail)) = answered.take() else { return Ok(()) };
                    visitor.visited(Page { response, story, logs: LogTail::entries(&tail), secrets: secrets.clone() });
                }
            }
            let Some(request) = visitor.next_request() else { return line.hang_up() };
            let tail = LogTail::from_now(self.folder.path());
            answered = Some((request.send(line.address(), self.monitor)?, tail));
            line.reply(&"story")
        })
    }
}
