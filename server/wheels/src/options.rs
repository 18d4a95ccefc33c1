//! `wheels-lsp.toml`: the choices that a project shares between editors, agents and CI.

use std::{collections::BTreeMap, num::NonZeroU32, sync::Arc};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use syntax::Span;

use crate::{Place, Snapshot};

/// Settings of wheels-lsp for one app.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "wheels-lsp.toml")]
pub struct Options {
    /// Where CFML runs. By default on the private engine.
    pub backend: Option<BackendChoice>,
    /// The dev server, on this machine and with any subpath, if lucee.json, server.json and .env do not name its port.
    pub server_url: Option<String>,
    /// The SQL file that describes the database, from the app's root. By default db/schema.sql, if it exists.
    #[schemars(with = "Option<String>")]
    pub schema: Option<PathInApp>,
    /// Where this machine reaches a database host that only containers know, as in "db:5432" = "localhost:15432".
    pub hosts: BTreeMap<String, String>,
    /// Whether the private engine delivers the app's mail. By default it only reports it.
    pub send_mail: bool,
    /// How long one case of a spec may take. By default 60.
    pub spec_timeout_seconds: Option<NonZeroU32>,
    /// Whether the editor helps with Lucee's own functions and tags. By default it does.
    pub lucee_built_ins: Option<bool>,
    /// Files and folders that are read but not checked, as the lines of a .gitignore in the app's root.
    #[schemars(with = "Vec<String>")]
    pub exclude: Exclusions,
    /// The severity of each rule whose default does not suit the app.
    pub rules: BTreeMap<String, Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Hint,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BackendChoice {
    Private,
    Server,
}

/// A path from the app's root that stays inside it, with `/` between its parts.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct PathInApp(pub String);

impl TryFrom<String> for PathInApp {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let parts: Vec<_> = path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let is_absolute = path.trim().starts_with(['/', '\\', '~']) || path.contains(':');
        if parts.is_empty() || is_absolute || parts.contains(&"..") {
            return Err("the path must lead from the app's root to a file inside the app, as `db/schema.sql` does");
        }
        Ok(Self(parts.join("/")))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Exclusions(Option<Arc<Gitignore>>);

impl TryFrom<Vec<String>> for Exclusions {
    type Error = ignore::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut builder = GitignoreBuilder::new("");
        builder.case_insensitive(true)?;
        for pattern in patterns {
            let pattern = pattern.trim().replace('\\', "/");
            builder.add_line(None, &pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}")))?;
        }
        Ok(Self(Some(Arc::new(builder.build()?))))
    }
}

impl Exclusions {
    /// The path is that of a file, from the app's root.
    pub fn covers(&self, path: &str) -> bool {
        self.0.as_ref().is_some_and(|patterns| patterns.matched_path_or_any_parents(path, false).is_ignore())
    }
}

/// Why a file of ours in the app cannot be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidFile {
    pub place: Place,
    pub reason: String,
}

impl Options {
    pub const FILE: &str = "wheels-lsp.toml";
}

impl Snapshot {
    /// The defaults when the app has no such file.
    pub fn options(&self) -> Arc<Result<Options, InvalidFile>> {
        self.derive("", |snapshot| {
            let Some(source) = snapshot.find(Options::FILE).and_then(|path| snapshot.source(&path)) else {
                return Ok(Options::default());
            };
            toml::from_str(source.text()).map_err(|error| {
                let range = error.span().unwrap_or_default();
                InvalidFile { place: source.place(Span::new(range.start, range.end)), reason: error.message().into() }
            })
        })
    }
}
