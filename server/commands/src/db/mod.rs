//! `db`: the development database as a whole.

mod create;
mod dump;
mod query;
mod reset;
mod status;

use crate::{Command, migrate::Diff, verb};
pub use create::reach;

pub const COMMAND: Command = Command::new(
    "db",
    "Create, inspect, query, dump or rebuild the development database.",
    &[
        verb::<status::Status>(),
        verb::<status::Version>(),
        verb::<query::Query>(),
        verb::<create::Create>(),
        verb::<reset::Reset>(),
        verb::<dump::Dump>(),
        verb::<Diff>(),
    ],
);
