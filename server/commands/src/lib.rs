//! The registry behind the command line, the MCP server and the language server, and its verbs.

mod activity;
mod backend;
mod check;
mod create;
mod db;
mod deploy;
mod destroy;
mod docs;
mod download;
mod drop_in;
mod generate;
mod inspect;
mod install;
mod intents;
mod lucee_docs;
mod migrate;
mod packages;
mod private_engine;
mod references;
mod registry;
mod reload;
mod rename;
mod reports;
mod request;
mod routes;
mod runtime;
mod secrets;
mod seed;
mod setup;
mod template;
mod test;
mod trace;
mod trash;

pub use drop_in::{Catalog, DropInTool, DropIns};
pub use engine::LUCEE_VERSION;
pub use intents::Offer;
pub use lucee_docs::lucee_reference;
pub use registry::{
    binder::{Arguments, usage},
    changes::Changes,
    command::Command,
    consent::Shown,
    context::{Caller, Context, Progress, app_home, home},
    error::{Code, Error, Result},
    field::{Field, Kind},
    report::{Form, Output, Problem, Report},
    text::{Style, Text, counted, inert},
    verb::{Effect, Surface, Verb, VerbEntry, verb},
    workspace::{Workspace, guarded},
};
pub use setup::refresh_user_copy;

/// Every command, in the order that help and tool lists show them.
#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    generate::COMMAND,
    destroy::COMMAND,
    create::COMMAND,
    install::COMMAND,
    migrate::COMMAND,
    seed::COMMAND,
    db::COMMAND,
    test::COMMAND,
    request::COMMAND,
    reload::COMMAND,
    packages::COMMAND,
    deploy::COMMAND,
    check::ANALYZE,
    check::VALIDATE,
    check::FIX,
    check::UPGRADE,
    reports::DOCTOR,
    reports::INFO,
    reports::STATS,
    reports::NOTES,
    routes::COMMAND,
    inspect::COMMAND,
    trace::COMMAND,
    references::COMMAND,
    rename::COMMAND,
    docs::COMMAND,
    lucee_docs::FUNCTION,
    lucee_docs::TAG,
    lucee_docs::SEARCH,
    setup::COMMAND,
    trash::COMMAND,
    private_engine::COMMAND,
];
