//! Starts the server as a client would, and asks for its tools.
//!
//! The program, its arguments, its environment and its folder are all ours. Nothing comes from a client's file.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use super::{client::ARGUMENTS, program::Program};

const PATIENCE: Duration = Duration::from_secs(30);

/// The tools' names. The error is the cause and the way out.
pub fn tools(program: &Program, root: &Path) -> Result<Vec<String>, String> {
    start_and_ask(&program.file, root).map_err(|error| {
        format!("The server does not start: {error}. To see why, run `{} mcp wheels --once tools/list`.", program.name)
    })
}

fn start_and_ask(program: &Path, root: &Path) -> io::Result<Vec<String>> {
    let mut server = Command::new(program)
        .args(ARGUMENTS)
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let answer = ask(&mut server);
    _ = server.kill();
    server.wait()?;
    let answer = answer.ok_or_else(|| io::Error::other("it gave no answer"))?;
    let tools = answer["result"]["tools"].as_array().into_iter().flatten();
    let names: Vec<_> = tools.filter_map(|tool| tool["name"].as_str().map(String::from)).collect();
    if names.is_empty() { Err(io::Error::other("it listed no tools")) } else { Ok(names) }
}

fn ask(server: &mut Child) -> Option<Value> {
    let (sender, answers) = mpsc::channel();
    let output = BufReader::new(server.stdout.take()?);
    thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let answer = || serde_json::from_str::<Value>(&answers.recv_timeout(PATIENCE).ok()?).ok();
    let input = server.stdin.as_mut()?;
    let mut send = |message: Value| writeln!(input, "{message}").ok();

    let client = json!({ "name": "wheels-lsp setup", "version": env!("CARGO_PKG_VERSION") });
    let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    send(json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params }))?;
    answer()?;
    send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))?;
    send(json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }))?;
    answer()
}
