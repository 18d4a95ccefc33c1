//! Odd files, interruptions and a busy disk.

mod editor;
mod files;
mod growth;
#[cfg(target_os = "linux")]
mod interruptions;
#[cfg(target_os = "linux")]
mod stale;
