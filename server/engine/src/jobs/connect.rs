//! Only starts the app and reaches its database. The [`Activity`](crate::Activity) says whether that was there.

use serde::Serialize;
use serde::de::IgnoredAny;

use crate::{Job, JobOptions, JobScope, MissingDatabase};

#[derive(Serialize)]
pub struct Connect {
    #[serde(skip)]
    pub scope: JobScope,
    pub missing_database: MissingDatabase,
}

impl Job for Connect {
    const SOURCE: &'static str = include_str!("Connect.cfc");
    type Event = ();
    type Output = IgnoredAny;

    fn scope(&self) -> JobScope {
        self.scope
    }

    fn options(&self) -> JobOptions {
        let rolls_back = self.missing_database == MissingDatabase::Leave;
        JobOptions { missing_database: self.missing_database, rolls_back, ..JobOptions::default() }
    }
}
