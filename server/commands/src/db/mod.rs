//! `db`: the development database as a whole.

mod create;
mod diff;
mod dump;
mod query;
mod reset;
mod script;
mod status;

pub(crate) use diff::Diff;

use crate::{Command, verb};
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
        verb::<diff::Diff>(),
    ],
);
