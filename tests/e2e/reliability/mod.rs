//! Odd files, interruptions and a busy disk.

mod editor;
mod files;
#[cfg(target_os = "linux")]
mod interruptions;
