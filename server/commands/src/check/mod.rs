//! The commands that run the rules: `analyze`, `validate`, `fix` and `upgrade`.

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
mod upgrade;
mod validate;

pub use analyze::COMMAND as ANALYZE;
pub use fix::COMMAND as FIX;
pub use upgrade::COMMAND as UPGRADE;
pub use validate::COMMAND as VALIDATE;
