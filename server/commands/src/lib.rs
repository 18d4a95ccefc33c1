//! The verbs behind the command line, the MCP server and the language server.
//!
//! Verbs and front ends take the types of [`registry`] from here.

mod activity;
mod check;
mod ci;
mod crawl;
mod create;
mod db;
mod deploy;
mod destroy;
mod docs;
mod download;
mod drop_in;
pub mod editor;
mod eval;
mod generate;
mod html;
mod inspect;
mod install;
mod intents;
mod journey;
mod limits;
mod logs;
mod lucee_docs;
mod migrate;
mod packages;
mod private_engine;
mod references;
mod reload;
mod rename;
mod reports;
mod request;
mod routes;
mod runtime;
mod seed;
mod serve;
mod server_folder;
mod setup;
mod stamps;
mod story;
mod test;
mod trace;
mod trash;
mod upgrade;
mod variables;

pub use drop_in::{Catalog, DropInTool, DropIns};
pub use engine::LUCEE_VERSION;
pub use intents::Offer;
pub use lucee_docs::lucee_reference;
pub use registry::{
    Arguments, Caller, Changes, Code, Command, Context, Effect, Error, Field, Form, Kind, Output, Problem, Progress,
    Report, Result, Shown, Style, Surface, Text, Verb, VerbEntry, Workspace, app_home, check_arguments, counted,
    guarded, home, inert, usage, verb,
};
pub use rename::rename_migration;
pub use setup::refresh_user_copy;

/// Every command, in the order that help and tool lists show them.
#[rustfmt::skip]
pub static COMMANDS: registry::CommandList = registry::CommandList(&[
    generate::COMMAND,
    destroy::COMMAND,
    create::COMMAND,
    install::COMMAND,
    migrate::COMMAND,
    seed::COMMAND,
    db::COMMAND,
    test::COMMAND,
    serve::COMMAND,
    request::COMMAND,
    crawl::COMMAND,
    eval::COMMAND,
    eval::CONSOLE,
    logs::COMMAND,
    reload::COMMAND,
    packages::COMMAND,
    deploy::COMMAND,
    check::ANALYZE,
    check::VALIDATE,
    check::FIX,
    upgrade::COMMAND,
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
]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_value_does_not_widen_a_destructive_command() {
        // A call that is bound goes on to look for an app, and finds none here.
        let folder = tempfile::tempdir().unwrap();
        let refusal = |name: &str, line: &str| {
            let (command, _) = COMMANDS.find(name, Surface::Cli).unwrap();
            let caller = Caller::new(Surface::Cli, folder.path().into());
            Workspace::default().call(command, Arguments::from_tokens(line.split(' ')), &caller).error.unwrap().code
        };
        for (name, line) in
            [("deploy", "app stop --host= --yes"), ("migrate", "redo  --yes"), ("migrate", "redo --version=")]
        {
            assert_eq!(refusal(name, line), Code::BadInput, "{line}");
        }
        assert_eq!([refusal("test", "--filter="), refusal("migrate", "latest --version=")], [Code::NoApp; 2]);
    }
}
