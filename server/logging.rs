//! The log, which goes to standard error at the level that `WHEELS_LSP_LOG` names.

use std::{env, io};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const VARIABLE: &str = "WHEELS_LSP_LOG";
const LEVELS: [(&str, LevelFilter); 6] = [
    ("off", LevelFilter::OFF),
    ("error", LevelFilter::ERROR),
    ("warn", LevelFilter::WARN),
    ("info", LevelFilter::INFO),
    ("debug", LevelFilter::DEBUG),
    ("trace", LevelFilter::TRACE),
];
/// The protocol libraries are left out: they log whole messages, with the files and secrets in them.
const OWN_CRATES: [&str; 5] = ["commands", "engine", "lsp", "mcp", "project"];

pub fn start() {
    let level = level();
    // A closed standard error must not become a panic.
    let lines = fmt::layer().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    tracing_subscriber::registry()
        .with(Targets::new().with_targets(OWN_CRATES.map(|name| (name, level))))
        .with(lines)
        .init();
}

fn level() -> LevelFilter {
    let value = env::var_os(VARIABLE).unwrap_or_default();
    let value = value.to_string_lossy();
    let named = LEVELS.iter().find(|(name, _)| name.eq_ignore_ascii_case(value.trim()));
    if named.is_none() && !value.trim().is_empty() {
        let names = LEVELS.map(|(name, _)| name).join(", ");
        eprintln!(
            "wheels-lsp: {VARIABLE} is `{value}`, which is not a log level, so `warn` is used. Choose from: {names}."
        );
    }
    named.map_or(LevelFilter::WARN, |(_, level)| *level)
}
