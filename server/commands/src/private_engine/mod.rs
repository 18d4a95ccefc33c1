//! `engine`: looks after the private Lucee. Other commands start it by themselves.

mod install;
mod row;
mod status;
mod stop;

use crate::{Command, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("status"),
    ..Command::new(
        "engine",
        "Show, stop or install the private Lucee that runs your app.",
        &[verb::<status::Status>(), verb::<stop::Stop>(), verb::<install::Install>()],
    )
};
