//! Leaves a short text in the test database, which each later `Migrate` reads back.

use serde::Serialize;
use serde::de::IgnoredAny;

use crate::{Database, Job, JobScope};

#[derive(Serialize)]
pub struct SetStamp {
    pub stamp: String,
}

impl Job for SetStamp {
    const SOURCE: &'static str = include_str!("SetStamp.cfc");
    type Event = ();
    type Output = IgnoredAny;

    fn scope(&self) -> JobScope {
        JobScope::Migrations(Database::Test)
    }
}
