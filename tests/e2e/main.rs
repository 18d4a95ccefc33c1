//! Drives the built binary as users do.

#[macro_use(apply)]
extern crate macro_rules_attribute;

#[macro_use]
mod harness;

mod agents;
mod baseline;
mod check;
mod ci;
mod cli;
mod create;
mod data;
mod deploy;
mod destroy;
mod dev_server;
#[cfg(unix)]
mod download;
mod editing;
mod engine_jobs;
mod engine_lifetime;
mod engine_preparation;
mod extensions;
mod fix;
mod formats;
mod generate;
mod generated_code;
mod generated_routes;
mod generated_values;
mod harm;
mod install;
mod later_wheels;
mod limits;
mod lsp;
mod lsp_state;
mod lsp_wire;
mod lucee;
mod main_job;
mod manual;
mod mcp;
mod migrate;
mod packages;
mod parity;
mod portability;
#[cfg(unix)]
mod privacy;
mod reference;
mod reliability;
mod renaming;
mod reports;
mod rules_reference;
mod running;
mod scaffold;
mod schema;
mod set_ups;
mod setup;
mod setup_safety;
mod setup_templates;
mod shop;
mod skeleton;
mod support;
mod test_command;
mod trash;
mod understanding;
mod unused;
mod upgrade;

fn main() -> std::process::ExitCode {
    harness::main()
}
