//! The registry behind the command line, the MCP server and the language server, and its verbs.

mod create;
mod download;
mod registry;
mod template;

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
];
