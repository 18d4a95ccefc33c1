//! Asks the app, on its development database, for pages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::http::{Request, Response};
use crate::{Database, Exception, Job, JobOptions, JobScope, LogEntry, Query, Secrets};

/// Chooses the requests of one visit, and gets their answers.
pub trait Visitor {
    /// Called once the app is up, with a row of each of [`Browse::sampled_models`].
    fn begin(&mut self, _samples: Vec<Sample>) {}

    /// `None` ends the visit.
    fn next_request(&mut self) -> Option<Request>;

    fn visited(&mut self, page: Page);
}

/// A response, and what the app did to make it.
pub struct Page {
    pub response: Response,
    pub story: Story,
    pub logs: Vec<LogEntry>,
    /// What to hide in all of it.
    pub secrets: Secrets,
}

/// A dev server tells only the exception.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Story {
    pub exception: Option<Exception>,
    pub queries: Vec<Query>,
    /// What waited for this page, and what it added.
    pub flash: Map<String, Value>,
    /// The filter or middleware that kept the action from running, `verifies`, or nothing.
    pub halted_by: String,
    /// Why a statement that could not be rolled back was not run, or nothing.
    pub refusal: String,
}

/// The `session` scope of a visitor, in a form that only the driver reads.
pub type SessionScope = Map<String, Value>;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Browse {
    /// What the first page finds in its session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionScope>,
    /// Whether the output is the session as the last page left it.
    pub saves_session: bool,
    /// Whether each page finds the database and the session as the first did.
    pub looks_only: bool,
    pub sampled_models: Vec<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub model: String,
    /// By property, and the primary key under `key`. Empty for a model without rows.
    pub values: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BrowseEvent {
    Ready { samples: Vec<Sample>, secrets: Secrets },
    Story(Story),
}

impl Job for Browse {
    const SOURCE: &'static str = include_str!("Browse.cfc");
    const SERVES_PAGES: bool = true;
    type Event = BrowseEvent;
    type Output = SessionScope;

    fn scope(&self) -> JobScope {
        JobScope::Pages(Database::Development)
    }

    fn options(&self) -> JobOptions {
        JobOptions { rolls_back: self.looks_only, records_queries: true, ..JobOptions::default() }
    }
}
