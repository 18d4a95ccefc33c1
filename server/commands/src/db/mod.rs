//! `db`: the development database as a whole.

mod diff;
mod dump;
mod query;
mod reset;
mod script;
mod status;

use crate::{Command, verb};

pub const COMMAND: Command = Command::new(
    "db",
    "Inspect, query, dump or rebuild the development database.",
    &[
        verb::<status::Status>(),
        verb::<status::Version>(),
        verb::<query::Query>(),
        verb::<reset::Reset>(),
        verb::<dump::Dump>(),
        verb::<diff::Diff>(),
    ],
);
