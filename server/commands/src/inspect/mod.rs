//! `inspect`: what the source says about the app and its parts.

mod app;
mod controller;
mod diagram;
mod file;
mod model;
mod parts;
mod schema;
mod unused;

use crate::{Command, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("app"),
    ..Command::new(
        "inspect",
        "Describe the parts of the app, from its source alone.",
        &[
            verb::<app::InspectApp>(),
            verb::<model::InspectModel>(),
            verb::<schema::InspectSchema>(),
            verb::<controller::InspectController>(),
            verb::<file::InspectFile>(),
            verb::<unused::InspectUnused>(),
        ],
    )
};
