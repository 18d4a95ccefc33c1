//! `create app`.

mod app;
pub(crate) mod skeleton;

pub(crate) use self::app::CreateApp;
use crate::{Command, verb};

pub const COMMAND: Command = Command {
    aliases: &["new=app"],
    selector: "type",
    ..Command::new("create", "Create a new Wheels app.", &[verb::<CreateApp>()])
};
