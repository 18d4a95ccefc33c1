//! `db`: the official CLI's other view of migrations and seeds.

mod query;
mod reset;
mod status;

use crate::{Command, verb};

pub const COMMAND: Command = Command::new(
    "db",
    "Inspect or rebuild the development database.",
    &[verb::<status::Status>(), verb::<status::Version>(), verb::<query::Query>(), verb::<reset::Reset>()],
);
