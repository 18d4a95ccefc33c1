//! A plain MCP client, for checking the wire. Whole flows are tested with the official clients.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::{Value, json};

use super::{PATIENCE, Sandbox};

pub struct Agent {
    pub server: Child,
    pub input: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
}

impl Agent {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::with(sandbox, &["mcp", "wheels"])
    }

    pub fn with(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        Self::of(&mut sandbox.command(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { input: server.stdin.take(), server, lines, last_id: 0 }
    }

    pub fn send(&mut self, line: impl ToString) {
        self.input.as_mut().unwrap().write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    /// The whole response. Notifications before it are passed over.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }));
        let response = std::iter::repeat_with(|| self.receive()).find(|message| message["method"].is_null()).unwrap();
        assert_eq!(response["id"], self.last_id, "{response}");
        response
    }

    /// The tool's result.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let response = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
