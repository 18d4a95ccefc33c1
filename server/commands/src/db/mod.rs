//! `db`: the development database as a whole.

mod diff;
mod dump;
mod reset;
mod script;
mod status;

use crate::{Command, verb};

pub const COMMAND: Command = Command::new(
    "db",
    "Inspect, dump or rebuild the development database.",
    &[
        verb::<status::Status>(),
        verb::<status::Version>(),
        verb::<reset::Reset>(),
        verb::<dump::Dump>(),
        verb::<diff::Diff>(),
    ],
);
