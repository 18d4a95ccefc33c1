//! Which edits the running app sees by itself, and which need it to start again.

use std::hash::{DefaultHasher, Hash, Hasher};

use project::{App, Folder};

use super::ServerFolder;
use crate::stamps::{self, Stamp, Stamps, is_cfml, is_setting};

const ASSETS: &[&str] = &["css", "js", "mjs", "html", "svg"];
const LIBRARIES: &[&str] = &["jar", "class"];

/// The files that a page can rest on. Data that the app writes as it runs is not among them.
pub fn scan(app: &App, folder: &ServerFolder) -> Stamps {
    let is_watched = |path: &str| {
        is_cfml(path)
            || is_setting(path)
            || project::has_extension(path, ASSETS)
            || project::has_extension(path, LIBRARIES)
    };
    let mut stamps = stamps::scan(app, is_watched);
    stamps.extend(folder.database_marker().metadata().ok().map(|marker| ("/database".into(), Stamp::of(&marker))));
    stamps
}

/// An open page refreshes itself when this changes.
pub fn version(stamps: &Stamps) -> u64 {
    let mut hasher = DefaultHasher::new();
    stamps.hash(&mut hasher);
    hasher.finish()
}

/// Lucee compiles an edited view again when it is next included. Wheels keeps all else, and which views exist.
pub fn need_restart(app: &App, before: &Stamps, now: &Stamps) -> bool {
    let views = format!("{}/", app.folder(Folder::Views));
    let is_view = |path: &str| path.starts_with(&views) && !path.to_lowercase().ends_with("/helpers.cfm");
    let is_seen_anyway = |path: &String| match (before.get(path), now.get(path)) {
        (before, now) if before == now => true,
        _ if project::has_extension(path, ASSETS) => true,
        (Some(before), Some(now)) => is_view(path) && before.modified != now.modified,
        _ => false,
    };
    !before.keys().chain(now.keys()).all(is_seen_anyway)
}
