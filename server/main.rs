//! Picks a front end.

use std::process::ExitCode;

use cli::Launch;

fn main() -> ExitCode {
    ExitCode::from(match cli::run(std::env::args_os().skip(1)) {
        Launch::Finished(code) => code,
        Launch::LanguageServer => lsp::serve(),
        Launch::McpServer { root, once: None } => mcp::serve(root),
        Launch::McpServer { root, once: Some((method, params)) } => mcp::answer_once(root, &method, params),
    })
}
