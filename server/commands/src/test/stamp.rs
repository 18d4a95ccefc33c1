//! What a test database was built from. It is kept in that database, so it holds for whoever connects.

use project::{App, Folder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::migrate::Ledger;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stamp {
    /// Whether the migrations and `tests/populate.cfm` made all of it, so that they can make it again.
    pub is_disposable: bool,
    pub is_populated: bool,
    /// See [`digest`].
    pub digest: String,
}

impl Stamp {
    pub fn of(ledger: &Ledger) -> Option<Self> {
        serde_json::from_str(&ledger.stamp).ok()
    }

    pub fn to_text(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

/// Sums up the migrations that `is_applied` picks, whatever else lies in their folder, and `tests/populate.cfm`.
pub fn digest(app: &App, is_applied: impl Fn(&str) -> bool) -> String {
    let migrations = app.migration_files();
    let is_pending = |path: &str| migrations.iter().any(|file| file.path == path && !is_applied(&file.version));
    let walk = ignore::WalkBuilder::new(app.absolute(app.folder(Folder::Migrations)))
        .standard_filters(false)
        .hidden(true)
        .build();
    let mut paths: Vec<String> = walk.flatten().filter_map(|entry| app.relative(entry.path())).collect();
    paths.retain(|path| !is_pending(path));
    paths.sort();
    paths.push("tests/populate.cfm".into());

    let mut hasher = Sha256::new();
    for path in paths {
        let Ok(file) = app.read(&path) else { continue };
        // A checkout with other line ends builds the same database.
        hasher.update(format!("{path}\0{}\0", file.text().replace('\r', "")));
    }
    hex::encode(&hasher.finalize()[..16])
}
