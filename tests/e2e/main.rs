//! Drives the built binary as users do.

mod cli;
mod create;
mod engine_lifetime;
mod generate;
mod generated_code;
mod lsp;
mod lucee;
mod main_job;
mod mcp;
mod migrate;
mod parity;
mod reference;
mod support;
mod test_command;
mod understanding;
