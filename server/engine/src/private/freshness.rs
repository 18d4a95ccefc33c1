//! Notices the changes that a running Lucee would miss.
//!
//! Lucee recompiles a file when its time or size changes, and never loads a Java library twice.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use ignore::WalkBuilder;

use crate::{ids::sha256, system};

const CLOCK_GRAIN: Duration = Duration::from_secs(2);
const CFML: [&str; 4] = ["cfc", "cfm", "cfml", "cfs"];
const JAVA: [&str; 2] = ["jar", "class"];
/// Other servers keep their compiled classes in `WEB-INF`.
const FOREIGN_FOLDERS: [&str; 3] = ["node_modules", "wheels/tests", "WEB-INF"];

/// The content that each file of code had at each of its modification times. Lucee may hold a class for any of them.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct History(BTreeMap<String, Version>);

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Version {
    content: String,
    /// See [`status_changed`].
    status_changed: Option<(u64, u32)>,
}

impl History {
    pub fn scan(&self, roots: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(roots.into_iter().flat_map(|root| self.scan_one(root.as_ref()).0).collect())
    }

    fn scan_one(&self, root: &Path) -> Self {
        let mut walk = WalkBuilder::new(root);
        walk.standard_filters(false).hidden(true).follow_links(true);
        walk.filter_entry(|entry| !FOREIGN_FOLDERS.iter().any(|folder| entry.path().ends_with(folder)));
        let versions = walk.build().flatten().filter(|entry| is_code(entry.path())).filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            let key = format!("{}@{}", entry.path().display(), modified.as_millis());
            let status_changed = status_changed(entry.path(), &metadata);
            let known =
                self.0.get(&key).filter(|known| status_changed.is_some() && known.status_changed == status_changed);
            let read = || Some(Version { content: sha256(&fs::read(entry.path()).ok()?)[..16].into(), status_changed });
            Some((key, known.cloned().or_else(read)?))
        });
        Self(versions.collect())
    }

    /// The path and content of each file.
    pub fn contents(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(key, version)| Some((key.rsplit_once('@')?.0, version.content.as_str())))
    }

    /// The same of each jar and class.
    pub fn java_libraries(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_java = |extension: &OsStr| JAVA.iter().any(|java| extension.eq_ignore_ascii_case(java));
        self.contents().filter(move |(path, _)| Path::new(path).extension().is_some_and(is_java))
    }

    /// Adds what is on disk now. If a file changed and kept its time, starts afresh and returns false: the classes
    /// that Lucee compiled can no longer be trusted.
    pub fn absorb(&mut self, now: Self) -> bool {
        let consistent =
            now.0.iter().all(|(key, now)| self.0.get(key).is_none_or(|known| known.content == now.content));
        if !consistent {
            self.0.clear();
        }
        self.0.extend(now.0);
        consistent
    }
}

/// When the file last changed in any way, once that is too long ago for another write to repeat the time.
fn status_changed(path: &Path, metadata: &fs::Metadata) -> Option<(u64, u32)> {
    let time =
        system::status_changed(path, metadata).filter(|time| time.elapsed().is_ok_and(|age| age > CLOCK_GRAIN))?;
    time.duration_since(UNIX_EPOCH).ok().map(|time| (time.as_secs(), time.subsec_nanos()))
}

fn is_code(path: &Path) -> bool {
    let is_listed = |found: &OsStr| CFML.iter().chain(&JAVA).any(|extension| found.eq_ignore_ascii_case(extension));
    path.extension().is_some_and(is_listed)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    fn save(path: &Path, text: &str, seconds: u64) {
        fs::write(path, text).unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn only_new_content_under_a_known_time_is_a_surprise() {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join("Post.CFC");
        let mut history = History::default();
        for (text, seconds, consistent) in
            [("a", 1, true), ("a", 1, true), ("b", 2, true), ("c", 1, false), ("c", 1, true)]
        {
            save(&file, text, seconds);
            assert_eq!(history.absorb(history.scan([root.path()])), consistent, "{text} at {seconds}");
        }
    }
}
