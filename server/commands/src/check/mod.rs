//! The commands that run the rules: `analyze`, `validate` and `fix`.

mod analyze;
mod baseline;
mod coverage;
mod crash;
mod fix;
mod formats;
mod listing;
mod mend;
mod metrics;
mod row;
mod selection;
mod validate;

pub use analyze::COMMAND as ANALYZE;
pub use coverage::Coverage;
pub use fix::COMMAND as FIX;
pub use formats::{Format, Printer};
pub use mend::{Draft, mend};
pub use row::{Row, by_name};
pub use validate::COMMAND as VALIDATE;
