//! Drives the built binary as users do.

mod agents;
mod cli;
mod create;
mod data;
mod engine_lifetime;
mod extensions;
mod generate;
mod generated_code;
mod lsp;
mod lsp_wire;
mod lucee;
mod main_job;
mod mcp;
mod migrate;
mod parity;
mod reference;
mod setup;
mod setup_templates;
mod support;
mod test_command;
mod understanding;
