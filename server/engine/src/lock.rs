//! Locks between processes, and the folders that hold them.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::Path;

use crate::error::At;
use crate::{EngineConfig, Error, Monitor};

/// Waits until no other process runs CFML in the app of `settings`.
pub fn lock_app(settings: &EngineConfig, monitor: Monitor) -> Result<File, Error> {
    let folder = settings.server_folder();
    create_private(&folder)?;
    lock(&folder.join("lock"), "Waiting for another command in this app", monitor)
}

/// The folders hold the engine's token and, for a moment, database passwords.
pub fn create_private(path: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at(path)
}

/// Takes a lock that lasts until the file is dropped or the process ends.
pub fn lock(path: &Path, waiting: &str, monitor: Monitor) -> Result<File, Error> {
    let file = File::options().create(true).write(true).truncate(false).open(path).at(path)?;
    let mut announcement = Some(waiting);
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error).at(path),
            Err(TryLockError::WouldBlock) => {
                announcement.take().inspect(|message| (monitor.blocked)(message));
                monitor.pause()?;
            }
        }
    }
}
