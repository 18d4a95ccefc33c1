//! Drives the built binary as users do.

mod engine_lifetime;
mod migrate;
mod support;
mod test_command;
