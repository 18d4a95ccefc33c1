//! Keeps the app up for a browser, on its development database.

use serde::{Deserialize, Serialize};

use crate::{Database, Job, JobOptions, JobScope, Mail};

/// A request that has a number in this header leaves the exception that it throws as a note of that name.
pub const PAGE_HEADER: &str = "x-wheels-lsp-page";

#[derive(Serialize)]
pub struct Serve {}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ServeEvent {
    Ready,
    Mail(Mail),
}

impl Job for Serve {
    const SOURCE: &'static str = include_str!("Serve.cfc");
    const SERVES_PAGES: bool = true;
    type Event = ServeEvent;
    type Output = serde::de::IgnoredAny;

    fn scope(&self) -> JobScope {
        JobScope::Pages(Database::Development)
    }

    /// Whoever is signed in stays so when an edit starts the app again.
    fn options(&self) -> JobOptions {
        JobOptions { keeps_sessions: true, ..JobOptions::default() }
    }
}
