//! `trash`: lists and empties the copies of the files that commands replaced or deleted.

mod contents;
mod empty;
mod list;

pub use contents::Contents;

use crate::{Command, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("list"),
    ..Command::new(
        "trash",
        "List or empty the copies of files that were replaced or deleted.",
        &[verb::<list::List>(), verb::<empty::Empty>()],
    )
};
