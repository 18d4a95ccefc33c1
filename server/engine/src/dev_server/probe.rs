//! Asks the running app, through a page of our own, what the bridge does not tell.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    DevServer, TemporaryFile,
    bridge::WORK_LIMIT,
    loose_json::text,
    status::{Status, Twin},
};
use crate::{
    Error, Refusal, ServerError,
    http::{self, Request, Response},
};

#[derive(Deserialize)]
struct Token {
    token: String,
}

#[derive(Deserialize)]
struct TestMigration {
    pending: Vec<serde_json::Value>,
    log: String,
}

impl DevServer<'_> {
    fn ask<T: DeserializeOwned>(&self, task: &str) -> Result<(T, Response), Error> {
        self.ask_with(task, None)
    }

    fn ask_with<T: DeserializeOwned>(&self, task: &str, cookies: Option<&str>) -> Result<(T, Response), Error> {
        let page = TemporaryFile::page(&self.app, include_str!("probe.cfm"))?;
        let mut request = Request { time_limit: WORK_LIMIT, ..Request::get(format!("{}?task={task}", page.target)) };
        request.headers.extend(cookies.map(|cookies| ("Cookie".into(), cookies.into())));
        let response = self.send(request)?;
        let Ok(answer) = serde_json::from_str(&response.text()) else {
            let mut failure = self.failure(&response);
            if let Error::Exception(exception) = &mut failure {
                exception.frames.retain(|frame| !frame.path.ends_with(&page.target[1..]));
            }
            return Err(failure);
        };
        Ok((answer, response))
    }

    pub(super) fn probe(&self) -> Result<Status, Error> {
        Ok(self.ask("status")?.0)
    }

    /// A model keeps the datasource that it was loaded with, and not every version's runner minds that.
    pub(super) fn forget_models(&self) -> Result<(), Error> {
        self.ask::<serde::de::IgnoredAny>("forgetModels").map(drop)
    }

    /// Since 4.0.6 specs run in a second application, which no reload of the app reaches. It starts again when needed.
    pub(super) fn stop_test_application(&self) -> Result<(), Error> {
        if !self.app.root.join("vendor/wheels/events/testcontext.cfm").exists() {
            return Ok(());
        }
        self.ask::<serde::de::IgnoredAny>("stopTestApplication").map(drop)
    }

    /// The tables with rows that `statements` drop, or drop a part of, under their present name or a later one.
    pub(crate) fn tables_at_risk(&self, statements: &[String]) -> Result<Vec<String>, Error> {
        let pattern = |text| Regex::new(text).expect("a valid pattern");
        let removal = pattern(r"(?i)\bdrop\s+(table|column)\b|\brename\s+to\b");
        let table = pattern(r#"(?i)\btable\s+(?:if\s+exists\s+)?["`\[]?([\w.]+)"#);
        if !statements.iter().any(|sql| sql.to_lowercase().contains("drop") && removal.is_match(sql)) {
            return Ok(Vec::new());
        }
        let removals = statements.iter().filter(|sql| removal.is_match(sql));
        let tables: BTreeSet<_> =
            removals.flat_map(|sql| table.captures_iter(sql).map(|it| it[1].to_owned())).collect();
        let query = http::encode([("tables", Vec::from_iter(tables).join(",").as_str())]);
        Ok(self.ask(&format!("tablesWithRows&{query}"))?.0)
    }

    /// For the session that `cookies` name, or for a new one. It comes with each `Set-Cookie` of the answer.
    pub(super) fn csrf_token(&self, cookies: Option<&str>) -> Result<(String, Vec<String>), Error> {
        let (Token { token }, response) = self.ask_with("token", cookies)?;
        let cookies = response.headers.into_iter().filter(|(name, _)| name == "set-cookie");
        Ok((token, cookies.map(|(_, cookie)| cookie).collect()))
    }

    /// Checks that there is a test database, which Wheels' runner does not, and returns the versions that it applied.
    pub fn migrate_test_database(&self) -> Result<Vec<String>, Error> {
        let Status { datasource: name, twin, .. } = self.probe()?;
        match twin {
            Twin::Missing => return Err(Refusal::NoTestDatasource { name }.into()),
            Twin::Shared => {
                return Err(Refusal::SharedDatabase { test: format!("{name}_test"), development: name }.into());
            }
            Twin::Separate => self.is_testing.set(true),
        }
        let (TestMigration { pending, log }, _) = self.ask("migrateTests")?;
        match super::migrate::error_in(&self.secrets.redact(&log)) {
            Some(error) => Err(ServerError::Failed(format!("No spec ran. On the test database: {error}")).into()),
            None => Ok(pending.iter().map(text).collect()),
        }
    }
}
