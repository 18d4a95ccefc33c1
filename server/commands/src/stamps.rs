//! The sizes and times of an app's files, to notice that some have changed.

use std::{collections::BTreeMap, fs::Metadata, path::Path, time::SystemTime};

use ignore::{DirEntry, WalkBuilder};
use project::{App, has_extension};

const CFML: [&str; 4] = ["cfc", "cfm", "cfml", "cfs"];
/// Nothing in these is the app's.
const FOREIGN: [&str; 2] = ["node_modules", "WEB-INF"];
/// A new version or package shows near the top of these, and they hold thousands of files.
const LIBRARIES: [&str; 4] = ["vendor", "wheels", "testbox", "wirebox"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub modified: Option<SystemTime>,
    length: u64,
    /// It also moves when a file is replaced by one with the same size and time.
    status_changed: (i64, i64),
}

/// By path in the app.
pub type Stamps = BTreeMap<String, Stamp>;

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let status_changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let status_changed = (0, 0);
        Self { modified: metadata.modified().ok(), length: metadata.len(), status_changed }
    }
}

pub fn is_cfml(path: &str) -> bool {
    has_extension(path, &CFML)
}

/// The files that the engine reads an app's variables and datasources from. They are often not committed.
pub fn is_setting(path: &str) -> bool {
    !path.contains('/') && (path.starts_with(".env") || has_extension(path, &["json", "toml"]))
}

/// The files that are wanted, outside hidden folders.
pub fn scan(app: &App, is_wanted: impl Fn(&str) -> bool) -> Stamps {
    stamps(app, walk(app.root()).standard_filters(false), is_wanted)
}

/// The same without what `.gitignore` names.
pub fn scan_committed(app: &App, is_wanted: impl Fn(&str) -> bool) -> Stamps {
    stamps(app, walk(app.root()).standard_filters(false).git_ignore(true).require_git(false), is_wanted)
}

fn walk(root: &Path) -> WalkBuilder {
    let libraries = LIBRARIES.map(|name| root.join(name));
    let enters = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_deep_in_library = || entry.depth() > 2 && libraries.iter().any(|it| entry.path().starts_with(it));
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_folder
            || entry.depth() == 0
            || !(name.starts_with('.') || FOREIGN.contains(&&*name) || is_deep_in_library())
    };
    let mut walk = WalkBuilder::new(root);
    walk.follow_links(true).filter_entry(enters);
    walk
}

fn stamps(app: &App, walk: &WalkBuilder, is_wanted: impl Fn(&str) -> bool) -> Stamps {
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let stamped = |entry: DirEntry| {
        let path = entry.path().strip_prefix(app.root()).ok()?.to_string_lossy().replace('\\', "/");
        is_wanted(&path).then(|| Some((path, Stamp::of(&entry.metadata().ok()?))))?
    };
    files.filter_map(stamped).collect()
}
