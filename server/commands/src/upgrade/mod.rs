//! `upgrade`: what breaks on a newer Wheels, and the move to it.

mod addresses;
mod apply;
mod baseline;
mod check;
mod cold_route;
mod findings;
mod manifests;
mod moves;
mod paths;
mod patterns;
mod record;
mod review;
mod routes;
mod start_up;
mod workbench;

use crate::{Command, verb};

pub const COMMAND: Command = Command {
    selector: "subcommand",
    selector_aliases: &["action"],
    default_verb: Some("check"),
    ..Command::new("upgrade", "Move the app to a newer Wheels.", &[verb::<check::Check>(), verb::<apply::Apply>()])
};
