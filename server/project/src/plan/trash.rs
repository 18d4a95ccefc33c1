//! The copies of the files that plans replaced or deleted: a folder for each plan, in the app's per-user folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

use super::{Action, AppLock, Plan, PlanError, rights};
use crate::home;

const FOLDER: &str = "trash";

/// Names a plan by the time at which it is applied.
pub(super) fn new_id() -> String {
    Timestamp::now().strftime("%Y%m%d-%H%M%S-%6f").to_string()
}

/// What one plan put in the trash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Discarded {
    pub folder: PathBuf,
    /// `None` for a folder that somebody has renamed.
    pub time: Option<Timestamp>,
    /// Relative to the folder, as they were to the app.
    pub files: Vec<String>,
    pub bytes: u64,
}

impl Discarded {
    /// Oldest first. `app_folder` is an app's per-user folder.
    pub fn all_in(app_folder: &Path) -> Result<Vec<Self>, PlanError> {
        let trash = app_folder.join(FOLDER);
        let entries = match fs::read_dir(&trash) {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(Vec::new());
            }
            Err(error) => return Err(PlanError::io(&trash)(error)),
        };
        let folders = entries.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut all: Vec<_> = folders.map(|entry| Self::read(entry.path())).collect();
        all.sort_by(|one, other| one.folder.cmp(&other.folder));
        Ok(all)
    }

    fn read(folder: PathBuf) -> Self {
        let (mut files, mut bytes) = (Vec::new(), 0);
        let walk = ignore::WalkBuilder::new(&folder).standard_filters(false).sort_by_file_path(Ord::cmp).build();
        for entry in walk.flatten() {
            if let (Ok(found), Ok(path)) = (entry.metadata(), entry.path().strip_prefix(&folder))
                && !found.is_dir()
            {
                files.push(path.to_string_lossy().replace('\\', "/"));
                bytes += found.len();
            }
        }
        Self { time: time_of(&folder), folder, files, bytes }
    }

    /// Deletes it for good, once no plan of its app is being applied.
    pub fn delete(&self) -> Result<(), PlanError> {
        let _lock = self.folder.ancestors().nth(2).map(AppLock::acquire).transpose()?;
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(PlanError::io(&self.folder)(error)),
            _ => Ok(()),
        }
    }
}

fn time_of(folder: &Path) -> Option<Timestamp> {
    let (seconds, _) = folder.file_name()?.to_str()?.rsplit_once('-')?;
    TimeZone::UTC.to_timestamp(DateTime::strptime("%Y%m%d-%H%M%S", seconds).ok()?).ok()
}

impl Plan {
    pub(super) fn trash_folder(lock: &AppLock, id: &str) -> PathBuf {
        lock.folder.join(FOLDER).join(id)
    }

    /// Says whether there was anything to copy.
    pub(super) fn fill_trash(&self, folder: &Path) -> Result<bool, PlanError> {
        let mut is_filled = false;
        for change in &self.changes {
            let (Action::Replace { before, .. } | Action::Delete(before)) = &change.action else { continue };
            let copy = folder.join(&change.path);
            home::create_private(copy.parent().unwrap_or(folder)).map_err(PlanError::io(&copy))?;
            // A plan may replace one file twice, and both changes start from the same content.
            if !copy.exists() {
                rights::write_like(&self.root.join(&change.path), &copy, before).map_err(PlanError::io(&copy))?;
            }
            is_filled = true;
        }
        Ok(is_filled)
    }
}
