//! What was read from disk, with enough about it to tell later whether it still holds.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use syntax::Skipped;

use crate::Source;
use project::text;

/// Two writes this close together can leave the same time on a file.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(Option<(SystemTime, u64, Identity)>);

/// What changes when a file is replaced by one of the same size and time, as `cp -p` does.
type Identity = (u64, i64, i64);

#[cfg(unix)]
fn identity(meta: &fs::Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (meta.ino(), meta.ctime(), meta.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(_: &fs::Metadata) -> Identity {
    Identity::default()
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().and_then(|meta| Some((meta.modified().ok()?, meta.len(), identity(&meta)))))
    }

    /// The stamp, if it is old enough that any later write will change it.
    fn settled(self) -> Option<Self> {
        self.0.is_none_or(|(time, ..)| time.elapsed().is_ok_and(|age| age > CLOCK_GRAIN)).then_some(self)
    }
}

/// Something read from a path.
#[derive(Debug)]
pub(crate) struct Watched<T> {
    pub value: T,
    stamp: Mutex<Option<Stamp>>,
}

impl<T> Watched<T> {
    pub fn read(path: &Path, read: impl FnOnce() -> T) -> Self {
        Self { stamp: Mutex::new(Stamp::of(path).settled()), value: read() }
    }

    pub fn unstamped(value: T) -> Self {
        Self { stamp: Mutex::new(None), value }
    }

    /// `same` reads the path again, and is called only when its stamp cannot tell or `trust_stamp` is off.
    pub fn holds(&self, path: &Path, trust_stamp: bool, same: impl FnOnce(&T) -> bool) -> bool {
        let now = Stamp::of(path).settled();
        let mut stamp = self.stamp.lock().unwrap_or_else(PoisonError::into_inner);
        let holds = (trust_stamp && now.is_some() && *stamp == now) || same(&self.value);
        *stamp = now.filter(|_| holds);
        holds
    }
}

/// `None` for what is no readable file, and `Some(None)` for one that is too large to read.
fn read_text(path: &Path) -> Option<Option<String>> {
    let size = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
    if size > syntax::MAX_BYTES as u64 { Some(None) } else { text::read(path).ok().map(Some) }
}

pub(crate) fn read_source(absolute: &Path, path: &str) -> Option<Arc<Source>> {
    let source = read_text(absolute)?.map_or_else(|| Source::too_large(path), |text| Source::new(path, &text));
    Some(Arc::new(source))
}

pub(crate) fn is_same_source(absolute: &Path, source: Option<&Source>) -> bool {
    match (read_text(absolute), source) {
        (Some(Some(text)), Some(source)) => source.skipped() != Some(Skipped::TooLarge) && text == source.text(),
        (Some(None), Some(source)) => source.skipped() == Some(Skipped::TooLarge),
        (text, source) => text.is_none() && source.is_none(),
    }
}

/// A name in a folder. The order of the fields lets a sorted list be searched ignoring letter case.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Child {
    pub lower: String,
    pub name: String,
    pub is_folder: bool,
    /// Where a symbolic link to a folder leads.
    pub link: Option<PathBuf>,
}

/// The folder's children, with those that exist only as `unsaved` paths of the app.
pub(crate) fn list<'a>(absolute: &Path, folder: &str, unsaved: impl Iterator<Item = &'a str>) -> Vec<Child> {
    let child = |name: String, is_folder, link| Child { lower: name.to_lowercase(), name, is_folder, link };
    let on_disk = fs::read_dir(absolute).into_iter().flatten().flatten().filter_map(|entry| {
        let kind = entry.file_type().ok()?;
        let link = kind.is_symlink().then(|| project::real_path(entry.path()).ok()).flatten().filter(|to| to.is_dir());
        Some(child(entry.file_name().into_string().ok()?, kind.is_dir() || link.is_some(), link))
    });
    let mut children: Vec<Child> = on_disk.collect();
    for path in unsaved {
        let below = if folder.is_empty() {
            Some(path)
        } else {
            path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'))
        };
        let Some(below) = below else { continue };
        let name = below.split('/').next().unwrap_or(below);
        if !children.iter().any(|child| child.name == name) {
            children.push(child(name.into(), name != below, None));
        }
    }
    children.sort();
    children
}
