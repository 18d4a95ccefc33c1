//! Picks a front end.

mod logging;

use std::process::ExitCode;

use cli::{Launch, McpChannel};

fn main() -> ExitCode {
    engine::keep_handles_from_children();
    logging::start();
    ExitCode::from(match cli::run(std::env::args_os().skip(1)) {
        Launch::Finished(code) => code,
        Launch::LanguageServer => lsp::serve(),
        Launch::McpServer { surface, root, tools, channel } => {
            let server = mcp::Options { surface, root, tools };
            match channel {
                McpChannel::Stdio => server.serve_stdio(),
                McpChannel::Once { method, params } => server.answer_once(&method, params),
                McpChannel::Http { address, allowed_hosts } => server.serve_http(&address, &allowed_hosts),
            }
        }
    })
}
