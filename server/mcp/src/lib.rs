//! The MCP servers: every registry command that declares a server's surface is one of its tools.

mod adapter;
mod drop_in;
mod http;
mod lanes;
mod limits;
mod server;
mod stdio;
mod tools;

use std::{env, path::PathBuf, time::Duration};

use commands::{COMMANDS, Caller, Code, DropIns, Error, Report, Surface};
use serde_json::{Value, json};

use crate::{
    limits::{MEGABYTE, OUTPUT_PATIENCE, UNREAD_OUTPUT_BYTES},
    server::Server,
    stdio::{Output, Stdio},
};

/// Which server to be. Each way to serve it returns the exit code.
pub struct Options {
    pub surface: Surface,
    pub root: Option<PathBuf>,
    /// The folder of drop-in tools.
    pub tools: Option<PathBuf>,
}

impl Options {
    /// Serves until standard input ends.
    pub fn serve_stdio(self) -> u8 {
        self.run(async |server| {
            let output = Output::start();
            converse(server.on_lasting_connection(), Stdio::until_input_ends(&output)).await;
            if output.has_overflowed() {
                let message = format!("The client left over {} MB of output unread.", UNREAD_OUTPUT_BYTES / MEGABYTE);
                return Err(Error::new(Code::Failed, message, "Read the responses while you send requests."));
            }
            output.finish(OUTPUT_PATIENCE);
            Ok(0)
        })
    }

    /// Serves until the process is ended.
    pub fn serve_http(self, address: &str, allowed_hosts: &[String]) -> u8 {
        self.run(async |server| http::serve(server, address, allowed_hosts).await.map(|()| 0))
    }

    /// Prints the response to one request. The exit code is 1 for a protocol error or a failed tool.
    pub fn answer_once(self, method: &str, params: Value) -> u8 {
        self.run(async |server| {
            let request = json!({ "jsonrpc": "2.0", "id": "once", "method": method, "params": params });
            let output = Output::start();
            let (transport, response) = Stdio::for_one_request(request, &output);
            converse(server, transport).await;
            output.finish(Duration::MAX);
            let is_success = |reply: Value| reply["error"].is_null() && reply["result"]["isError"] != true;
            Ok(u8::from(!response.try_recv().is_ok_and(is_success)))
        })
    }

    fn run(self, serve: impl AsyncFnOnce(Server) -> Result<u8, Error>) -> u8 {
        let caller = Caller { root: self.root, ..Caller::new(self.surface, env::current_dir().unwrap_or_default()) };
        let served = DropIns::chosen(self.tools.as_deref(), COMMANDS, &caller).and_then(|drop_ins| {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| {
                Error::new(Code::Failed, format!("The MCP server cannot start: {error}."), "Check the system's limits.")
            })?;
            let code = runtime.block_on(serve(Server::new(caller, drop_ins)));
            // Do not wait for a call that is still running: its client has gone.
            runtime.shutdown_background();
            code
        });
        served.unwrap_or_else(|error| {
            let report = Report::from(error);
            eprintln!("{}", report.text.plain());
            report.exit_code()
        })
    }
}

async fn converse(server: Server, transport: Stdio) {
    // `serve_directly` answers with or without a handshake, which both protocol eras and plain scripts need.
    _ = rmcp::service::serve_directly(server, transport, None).waiting().await;
}
