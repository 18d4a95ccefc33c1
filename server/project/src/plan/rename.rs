//! Renames a file that another program may have open.

use std::{fs, io, path::Path, thread, time::Duration};

const ATTEMPTS: u32 = 40;
const PAUSE: Duration = Duration::from_millis(50);

/// On Windows an open file cannot be renamed or replaced, and virus scanners open each new one for a moment.
pub(super) fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    for _ in 1..ATTEMPTS {
        match fs::rename(&from, &to) {
            Err(error) if is_in_use(&error) => thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Whether Windows gives this error for a file that another program has open.
pub fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}
