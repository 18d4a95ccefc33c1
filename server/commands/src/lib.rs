//! The registry behind the command line, the MCP server and the language server, and its verbs.

mod create;
mod download;
mod intents;
mod migrate;
mod private_engine;
mod registry;
mod runtime;
mod test;
mod template;

pub use intents::Offer;
pub use registry::{
    binder::{Arguments, usage},
    changes::Changes,
    command::Command,
    context::{Caller, Context, Progress, app_home, home},
    error::{Code, Error, Result},
    field::{Field, Kind},
    report::{Output, Problem, Report},
    text::{Style, Text, counted},
    verb::{Effect, Surface, Verb, VerbEntry, verb},
    workspace::{Workspace, guarded},
};

/// Every command, in the order that help and tool lists show them.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    create::COMMAND,
    migrate::COMMAND,
    test::COMMAND,
    private_engine::COMMAND,
];
