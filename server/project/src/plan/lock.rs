//! Keeps two processes from changing one app's files at once.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use super::PlanError;
use crate::home;

const PATIENCE: Duration = Duration::from_secs(20);

/// Held while a plan is made and applied, so that a new migration's version is still the highest when it lands.
pub struct AppLock {
    _file: File,
    pub(super) folder: PathBuf,
}

impl AppLock {
    /// `folder` is the app's per-user folder.
    pub fn acquire(folder: &Path) -> Result<Self, PlanError> {
        let path = folder.join("files.lock");
        let file = home::create_private(folder).and_then(|()| File::create(&path)).map_err(PlanError::io(&path))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file, folder: folder.into() }),
                Err(TryLockError::Error(error)) => return Err(PlanError::io(&path)(error)),
                Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => return Err(PlanError::Busy),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}
