//! Runs pieces of CFScript inside the app. The client replies to each event with the next piece.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Database, Exception, Job, JobOptions, JobScope, Query, Secrets};

/// The variable to which a piece assigns its value.
pub const VALUE_VARIABLE: &str = "request.wheelsLsp.value";

#[derive(Serialize)]
pub struct Evaluate {
    /// Otherwise all that the pieces write is rolled back when the job ends.
    pub commits: bool,
    /// For each piece, with the wait for it.
    #[serde(skip)]
    pub time_limit: Option<Duration>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum EvaluateEvent {
    Ready { secrets: Secrets },
    Evaluated(Box<Evaluated>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    #[serde(default)]
    pub value: Value,
    /// Whether a part of the value was left out.
    pub is_cut: bool,
    pub output: String,
    pub queries: Vec<Query>,
    pub exception: Option<Exception>,
    /// Whether the piece ended the request, and with it the job, by `abort` or a redirect.
    pub has_ended: bool,
}

impl Job for Evaluate {
    const SOURCE: &'static str = include_str!("Evaluate.cfc");
    type Event = EvaluateEvent;
    type Output = serde::de::IgnoredAny;

    fn scope(&self) -> JobScope {
        JobScope::App(Database::Development)
    }

    fn options(&self) -> JobOptions {
        JobOptions { rolls_back: !self.commits, records_queries: true, ..JobOptions::default() }
    }

    fn time_limit_after(&self, _: &EvaluateEvent) -> Option<Duration> {
        self.time_limit
    }
}
