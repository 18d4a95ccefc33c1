//! Loads beyond the limits are refused, and the server goes on answering others.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
    sync::{Mutex, mpsc},
    thread,
};

use serde_json::{Value, json};

use super::http::{BEARER, PING, Server, TOKEN};
use crate::support::{BINARY, PATIENCE, Sandbox, agent::Agent, java, wait_until};

const MEGABYTE: usize = 1 << 20;

/// Together, these tests could need more sockets than a process may have.
static MANY_SOCKETS: Mutex<()> = Mutex::new(());

/// With at most 2 GB of memory, where the system can enforce that.
fn capped_server(sandbox: &Sandbox) -> Server {
    let mut command = sandbox.inside(if cfg!(target_os = "linux") { "sh" } else { BINARY });
    if cfg!(target_os = "linux") {
        command.args(["-c", r#"ulimit -v 2097152 && exec "$0" "$@""#, BINARY]);
    }
    Server::start(command.args(["mcp", "lucee", "--http", "0", "--tools", "."]).env("WHEELS_LSP_TOKEN", TOKEN))
}

fn ping_with(padding: &str) -> String {
    format!(r#"{{"jsonrpc":"2.0","method":"ping","params":{{"_meta":{{"padding":{padding}}}}},"id":1}}"#)
}

fn list_of(item: &str, count: usize) -> String {
    format!("[{}]", vec![item; count].join(","))
}

fn pings(count: usize) -> String {
    json!((0..count).map(|id| json!({ "jsonrpc": "2.0", "id": id, "method": "ping" })).collect::<Vec<_>>()).to_string()
}

fn call(id: usize, name: &str, arguments: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } })
        .to_string()
}

/// Sends the head of a request, and as much of its body as is given.
fn begin(server: &Server, method: &str, header: &str, body: &str) -> TcpStream {
    let mut stream = server.connect();
    write!(stream, "{method} /lucee/mcp/ HTTP/1.1\r\nHost: localhost\r\n{BEARER}\r\n{header}\r\n\r\n{body}").unwrap();
    stream
}

fn status_of(mut stream: &TcpStream) -> u16 {
    let mut start = [0; 12];
    stream.read_exact(&mut start).unwrap();
    str::from_utf8(&start[9..]).unwrap().parse().unwrap()
}

#[track_caller]
fn assert_answers(server: &Server) {
    assert_eq!(server.post(&[BEARER], PING).0, 200);
    let (status, response) = server.post(&[BEARER], &call(1, "get_lucee_tag", json!({ "name": "if" })));
    assert!(status == 200 && response.to_string().contains("## Tag cfif"), "{response}");
    assert_eq!(server.post(&[BEARER], r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#).0, 200);
}

#[apply(test!)]
fn a_message_or_a_batch_that_is_too_large_is_refused() {
    let sandbox = Sandbox::empty();
    let server = capped_server(&sandbox);
    let text = |bytes| format!("\"{}\"", "[,".repeat(bytes / 2));
    for (body, status, cause) in [
        (ping_with(&list_of("0", 7 * MEGABYTE)), 413, "over 4 MB"),
        (ping_with(&text(14 * MEGABYTE)), 413, "over 4 MB"),
        (ping_with(&list_of("0", MEGABYTE)), 413, "JSON values"),
        (format!(r#"{{"method":"ping","id":{}}}"#, list_of("[]", MEGABYTE)), 413, "JSON values"),
        (pings(20_000), 413, "over 100 messages"),
        (pings(101), 413, "over 100 messages"),
        (call(1, "search_lucee_docs", json!({ "query": "sort ".repeat(100_000) })), 200, "over 1 KB"),
        (call(1, &"x".repeat(MEGABYTE), json!({})), 200, "over 1 KB"),
        (pings(100), 200, r#""id":99,"result""#),
        (ping_with(&text(3 * MEGABYTE)), 200, "result"),
        (ping_with(&list_of("0", 90_000)), 200, "result"),
    ] {
        let (got, response) = server.post(&[BEARER], &body);
        assert!(got == status && response.to_string().contains(cause), "{cause}: {got} {response}");
    }
    // Neither of these bodies ever ends, so the refusal cannot have waited for that.
    assert_eq!(status_of(&begin(&server, "POST", "Content-Length: 9000000000", "")), 413);
    let chunks = format!("{MEGABYTE:x}\r\n{}\r\n", " ".repeat(MEGABYTE)).repeat(5);
    assert_eq!(status_of(&begin(&server, "POST", "Transfer-Encoding: chunked", &chunks)), 413);
    assert_eq!(status_of(&begin(&server, "POST", &format!("X-Long: {}", "x".repeat(MEGABYTE)), "")), 431);
    assert_answers(&server);
}

#[apply(test!)]
fn stalled_uploads_are_refused_or_time_out_and_give_their_memory_back() {
    let (_turn, sandbox) = (MANY_SOCKETS.lock(), Sandbox::empty());
    let server = capped_server(&sandbox);
    let (length, almost_all) = (format!("Content-Length: {}", 4 * MEGABYTE), " ".repeat(4 * MEGABYTE - 1));
    let stalled: Vec<_> = (0..100).map(|_| begin(&server, "POST", &length, &almost_all)).collect();
    assert_answers(&server);

    let mut statuses: Vec<_> = stalled.iter().map(status_of).collect();
    statuses.sort();
    statuses.dedup();
    assert_eq!(statuses, [408, 503]);
    assert_eq!(server.post(&[BEARER], &(" ".repeat(3 * MEGABYTE) + PING)).0, 200);
}

#[apply(test!)]
fn idle_connections_give_way_and_listeners_are_limited() {
    let (_turn, sandbox) = (MANY_SOCKETS.lock(), Sandbox::empty());
    let server = capped_server(&sandbox);
    let listen = || begin(&server, "GET", "Accept: text/event-stream", "");
    let listeners: Vec<_> = (0..128).map(|_| listen()).inspect(|it| assert_eq!(status_of(it), 200)).collect();
    assert_eq!(status_of(&listen()), 503);

    let idle: Vec<_> = (0..400).map(|_| server.connect()).collect();
    assert_answers(&server);
    assert_eq!(status_of(&idle[0]), 503);
    sandbox.write("Added.cfc", "component extends='Tool' { variables.name = 'added'; }");
    assert!(BufReader::new(&listeners[0]).lines().any(|line| line.unwrap().contains("list_changed")));

    drop(listeners);
    wait_until(|| status_of(&listen()) == 200);
}

#[apply(test!)]
fn calls_beyond_the_queue_are_refused_and_the_rest_wait_without_a_thread() {
    let (_java, _turn, sandbox) = (java(), MANY_SOCKETS.lock(), Sandbox::empty());
    let wait =
        "while (!fileExists(getDirectoryFromPath(getCurrentTemplatePath()) & 'open')) sleep(10); return 'through';";
    sandbox.write(
        "Gate.cfc",
        format!("component extends='Tool' {{ variables.name = 'gate'; function exec(args) {{ {wait} }} }}"),
    );
    let mut command = sandbox.command(&["mcp", "lucee", "--http", "0", "--tools", "."]);
    let server = &Server::start(command.env("WHEELS_LSP_TOKEN", TOKEN));

    let (sender, responses) = mpsc::channel();
    thread::scope(|scope| {
        for id in 0..200 {
            let sender = sender.clone();
            scope.spawn(move || sender.send(server.post(&[BEARER], &call(id, "gate", json!({})))));
        }
        for _ in 128..200 {
            let (status, response) = responses.recv_timeout(PATIENCE).unwrap();
            assert_eq!((status, &response["error"]["code"]), (503, &json!(-32000)), "{response}");
        }
        assert_answers(server);
        #[cfg(target_os = "linux")]
        assert!(std::fs::read_dir(format!("/proc/{}/task", server.pid())).unwrap().count() < 30);
        sandbox.write("open", "");
    });
    let served: Vec<_> =
        responses.try_iter().map(|(_, response)| response["result"]["content"][0]["text"].clone()).collect();
    assert_eq!(served, ["through"; 128]);
}

#[apply(test!)]
fn over_standard_input_too_much_is_refused_and_a_long_script_is_not() {
    let sandbox = Sandbox::empty();
    let mut agent = Agent::with(&sandbox, &["mcp", "lucee"]);
    for (line, id) in [(ping_with(&list_of("0", 7 * MEGABYTE)), json!(1)), (pings(20_000), Value::Null)] {
        agent.send(line);
        let response = agent.receive();
        assert_eq!((&response["error"]["code"], &response["id"]), (&json!(-32600), &id), "{response}");
    }
    (0..1000).for_each(|id| agent.send(call(id, "get_lucee_tag", json!({ "name": "if" }))));
    (0..1000).for_each(|_| assert!(agent.receive()["result"].is_object()));
}

#[apply(test!)]
fn the_server_ends_although_its_output_is_not_read() {
    let sandbox = Sandbox::empty();
    let start = || {
        sandbox.command(&["mcp", "lucee"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
    };
    // The response repeats the id, and so is more than a pipe holds.
    let ping = |id: usize| json!({ "jsonrpc": "2.0", "id": format!("{id}{}", "x".repeat(MEGABYTE)), "method": "ping" });

    for (requests, closes_input, exit_code) in [(2, true, 0), (70, false, 1)] {
        let mut server = start().unwrap();
        let mut input = server.stdin.take().unwrap();
        (0..requests).for_each(|id| _ = input.write_all(format!("{}\n", ping(id)).as_bytes()));
        let _input = Some(input).filter(|_| !closes_input);
        let server = Mutex::new(server);
        wait_until(|| server.lock().unwrap().try_wait().unwrap().is_some());
        assert_eq!(server.into_inner().unwrap().wait().unwrap().code(), Some(exit_code));
    }
}
