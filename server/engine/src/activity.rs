//! What the app touched during a client's turn, beside each job's own result.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default)]
pub struct Activity {
    /// The one that the app's own datasource last led to.
    pub database: Option<DatabaseName>,
    /// Those that it led to and that were not there before.
    pub absent: Vec<DatabaseName>,
    pub mail: Vec<Mail>,
    pub warnings: BTreeSet<String>,
    /// One for each job that recorded them.
    pub lines_run: Vec<LinesRun>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct LinesRun {
    /// Each of the app's own files that ran, with its lines that did, and whether each did so inside a function.
    pub files: Vec<(String, Vec<(u32, bool)>)>,
    /// Those that are too large to measure.
    pub unmeasured: Vec<String>,
}

/// All runs of one statement from one line.
#[derive(Debug, Clone, Deserialize)]
pub struct Query {
    pub sql: String,
    /// Those of its first run.
    pub params: Vec<serde_json::Value>,
    /// Read or changed, in all runs.
    pub rows: u64,
    pub micros: u64,
    pub count: u32,
    pub wrote: bool,
    /// The innermost place in the app's own code.
    pub path: Option<String>,
    pub line: Option<u32>,
}

/// Enough to tell one database from another, and no secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DatabaseName {
    /// Such as `PostgreSQL`.
    pub kind: String,
    /// With its port. `None` for a database in a file.
    pub host: Option<String>,
    /// Or the file's path.
    pub name: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Mail {
    pub from: String,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub bcc: Vec<String>,
    pub subject: String,
    /// Its first text part.
    pub body: String,
    /// Their file names.
    pub attachments: Vec<String>,
}

impl DatabaseName {
    pub fn host_and_port(&self) -> Option<(&str, u16)> {
        let (host, port) = self.host.as_ref()?.rsplit_once(':')?;
        Some((host, port.parse().ok()?))
    }

    /// Names a file inside the app as every result does.
    pub(crate) fn relative_to(mut self, root: &Path) -> Self {
        if let Ok(inside) = Path::new(&self.name).strip_prefix(root) {
            self.name = inside.to_string_lossy().replace('\\', "/");
        }
        self
    }
}

impl fmt::Display for DatabaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} database `{}`", self.kind, self.name)?;
        self.host.iter().try_for_each(|host| write!(f, " on {host}"))
    }
}
