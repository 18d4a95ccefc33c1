//! Asks the app, on its development database, for one page.

use serde::{Deserialize, Serialize};

use crate::http::{Request, Response};
use crate::{Database, Error, Exception, Job, Scope, Secrets, Session};

/// A response, and the exception that it stands for if the app threw one.
pub struct Page {
    pub response: Response,
    pub exception: Option<Exception>,
    /// What to hide in the response.
    pub secrets: Secrets,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ServePage {
    needs_token: bool,
}

#[derive(Deserialize)]
struct Outcome {
    exception: Option<Exception>,
    secrets: Secrets,
}

impl Job for ServePage {
    const SOURCE: &'static str = include_str!("ServePage.cfc");
    const SERVES_PAGES: bool = true;
    type Event = serde::de::IgnoredAny;
    type Output = Outcome;

    fn scope(&self) -> Scope {
        Scope::Pages(Database::Development)
    }
}

impl Session<'_> {
    /// A request that is not a safe one gets a CSRF token.
    pub fn page(&self, request: Request) -> Result<Page, Error> {
        let (response, Outcome { exception, secrets }) =
            self.send_during(&ServePage { needs_token: !request.is_safe() }, request)?;
        Ok(Page { response, exception, secrets })
    }
}
