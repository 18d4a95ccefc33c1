//! Reports on the app as a whole: `doctor`, `info`, `stats` and `notes`.

mod datasources;
mod doctor;
mod dumps;
mod info;
mod notes;
mod stats;

pub use doctor::COMMAND as DOCTOR;
pub use info::{COMMAND as INFO, version};
pub use notes::COMMAND as NOTES;
pub use stats::COMMAND as STATS;
