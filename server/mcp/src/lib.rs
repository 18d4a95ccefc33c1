//! The MCP server: every registry command that declares the surface is a tool.

mod adapter;
mod server;
mod stdio;
mod tools;

use std::{env, path::PathBuf};

use serde_json::{Value, json};

use crate::{server::Server, stdio::Stdio};

/// Serves until standard input ends, and returns the exit code.
pub fn serve(root: Option<PathBuf>) -> u8 {
    run(root, Stdio::until_input_ends())
}

/// Prints the response to one request. The exit code is 1 for a protocol error or a failed tool.
pub fn answer_once(root: Option<PathBuf>, method: &str, params: Value) -> u8 {
    let request = json!({ "jsonrpc": "2.0", "id": "once", "method": method, "params": params });
    let (transport, response) = Stdio::for_one_request(&request);
    let code = run(root, transport);
    let succeeded =
        response.try_recv().is_ok_and(|reply| reply["error"].is_null() && reply["result"]["isError"] != true);
    code.max(u8::from(!succeeded))
}

fn run(root: Option<PathBuf>, transport: Stdio) -> u8 {
    let server = Server::new(env::current_dir().unwrap_or_default(), root);
    let served = tokio::runtime::Builder::new_current_thread().enable_time().build().map(|runtime| {
        // `serve_directly` answers with or without a handshake, which both protocol eras and plain scripts need.
        _ = runtime.block_on(async { rmcp::service::serve_directly(server, transport, None).waiting().await });
        // Do not wait for a call that is still running: its client has gone.
        runtime.shutdown_background();
    });
    served.inspect_err(|error| eprintln!("wheels-lsp: cannot start the MCP server: {error}")).map_or(1, |()| 0)
}
