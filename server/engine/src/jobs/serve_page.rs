//! Asks the app, on its development database, for one page.

use serde::{Deserialize, Serialize};

use crate::http::Response;
use crate::{Database, Exception, Job, JobScope, Secrets};

/// A response, and the exception that it stands for if the app threw one.
pub struct Page {
    pub response: Response,
    pub exception: Option<Exception>,
    /// What to hide in the response.
    pub secrets: Secrets,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ServePage {
    pub needs_token: bool,
}

#[derive(Deserialize)]
pub(crate) struct Outcome {
    pub exception: Option<Exception>,
    pub secrets: Secrets,
}

impl Job for ServePage {
    const SOURCE: &'static str = include_str!("ServePage.cfc");
    const SERVES_PAGES: bool = true;
    type Event = serde::de::IgnoredAny;
    type Output = Outcome;

    fn scope(&self) -> JobScope {
        JobScope::Pages(Database::Development)
    }
}
