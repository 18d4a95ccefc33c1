//! `mcp lucee --http`: bad requests, who may connect, and real clients.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    sync::Barrier,
    thread,
};

use serde_json::{Value, json};

use crate::support::{PATIENCE, Run, Sandbox, checkout, node};

pub const TOKEN: &str = "open-sesame";
pub const BEARER: &str = "Authorization: Bearer open-sesame";
pub const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;

pub struct Server {
    process: Child,
    pub url: String,
    address: String,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let line = log.next().unwrap();
        thread::spawn(move || log.count());
        let url = line.strip_prefix("Serving MCP at ").unwrap_or_else(|| panic!("{line}")).to_owned();
        Self { process, address: url.split('/').nth(2).unwrap().into(), url }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    #[cfg(target_os = "linux")]
    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// The status, and the body as JSON. `target` is a method and a path.
    pub fn send(&self, target: &str, headers: &[&str], body: &str) -> (u16, Value) {
        let mut lines = vec![format!("{target} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}", body.len())];
        lines.extend(headers.iter().map(|header| header.to_string()));
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            lines.push(format!("Host: {}", self.address));
        }
        let mut stream = self.connect();
        stream.write_all(format!("{}\r\n\r\n{body}", lines.join("\r\n")).as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        assert!(body.is_empty() || head.contains("content-type: application/json"), "{response}");
        (head[9..12].parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
    }

    pub fn post(&self, headers: &[&str], body: &str) -> (u16, Value) {
        self.send("POST /lucee/mcp/", headers, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn serve(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(&["mcp", "lucee", "--http"]);
    command.args(arguments).env_remove("WHEELS_LSP_TOKEN");
    command
}

#[apply(test!)]
fn bad_requests_get_their_error_and_the_server_stays_up() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&mut serve(&sandbox, &["0"]));
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let oversized = format!("\"{}\"", "x".repeat(17 << 20));
    for (target, header, body, status, code) in [
        ("POST /lucee/mcp/", "Accept: */*", "", 400, -32700),
        ("POST /lucee/mcp/", "Accept: */*", "<xml/>", 400, -32700),
        ("POST /lucee/mcp/", "Accept: */*", &"[".repeat(100_000), 400, -32700),
        ("POST /lucee/mcp/", "Accept: */*", "[]", 400, -32600),
        ("POST /lucee/mcp/", "Accept: */*", &oversized, 413, -32600),
        ("GET /lucee/mcp/", "Accept: text/event-stream", "", 405, -32600),
        ("DELETE /lucee/mcp", "Accept: */*", "", 405, -32600),
        ("POST /mcp", "Accept: */*", PING, 404, -32600),
        ("POST /lucee/mcp/", "Origin: https://other.example", PING, 403, -32600),
        ("POST /lucee/mcp/", "Origin: http://localhost.other.example", "", 403, -32600),
        ("POST /lucee/mcp/", "Origin: null", PING, 403, -32600),
        ("POST /lucee/mcp/", "Host: other.example", PING, 403, -32600),
    ] {
        let (got, response) = server.send(target, &[header], body);
        assert_eq!((got, &response["error"]["code"]), (status, &json!(code)), "{target} {header}: {response}");
    }
    assert_eq!(server.post(&[], r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#), (202, Value::Null));
    let as_curl_does = ["Origin: http://localhost:3000", "Content-Type: application/x-www-form-urlencoded"];
    assert_eq!(server.post(&as_curl_does, PING), (200, json!({ "jsonrpc": "2.0", "id": 1, "result": {} })));

    let taken = Run::of(&mut serve(&sandbox, &[&server.address])).expect(2);
    assert!(taken.stderr.contains("Cannot listen"), "{}", taken.stderr);
}

#[apply(test!)]
fn a_hundred_clients_at_once_each_get_their_own_answer() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&mut serve(&sandbox, &["localhost:0"]));
    let mut stalled = TcpStream::connect(&server.address).unwrap();
    stalled.write_all(b"POST /lucee/mcp/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{").unwrap();

    let (server, together) = (&server, &Barrier::new(100));
    thread::scope(|scope| {
        for (id, function) in lucee::Reference::embedded().functions().iter().take(100).enumerate() {
            scope.spawn(move || {
                let params = json!({ "name": "get_lucee_function", "arguments": { "name": function.name } });
                let request = json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params });
                together.wait();
                let (status, response) = server.post(&[], &request.to_string());
                assert_eq!((status, &response["id"]), (200, &json!(id)));
                let text = response["result"]["content"][0]["text"].as_str().unwrap();
                assert!(text.starts_with(&format!("## Function {}\n", function.name)), "{text}");
            });
        }
    });
}

#[apply(test!)]
fn serving_others_takes_allowed_hosts_and_with_drop_in_tools_a_token() {
    let sandbox = Sandbox::empty();
    let behind_proxy = ["0", "--allow-host", "Docs.example"];
    let with_tools = [&behind_proxy[..], &["--tools", "."]].concat();
    for (arguments, way_out) in [(&["0.0.0.0:0"][..], "--allow-host"), (&with_tools, "WHEELS_LSP_TOKEN")] {
        let refused = Run::of(&mut serve(&sandbox, arguments)).expect(2);
        assert!(refused.stderr.contains(way_out), "{}", refused.stderr);
    }
    let open = Server::start(&mut serve(&sandbox, &behind_proxy));
    assert_eq!(open.post(&["Host: docs.example", "Origin: https://docs.example"], PING).0, 200);
    assert_eq!(open.post(&["Host: other.example"], PING).0, 403);

    let guarded = Server::start(serve(&sandbox, &with_tools).env("WHEELS_LSP_TOKEN", TOKEN));
    for (header, status) in [("Accept: */*", 401), ("Authorization: Bearer open", 401), (BEARER, 200)] {
        assert_eq!(guarded.post(&["Host: docs.example", header], PING).0, status, "{header}");
        // A proxy may rewrite Host, so loopback is no excuse.
        assert_eq!(guarded.post(&[header], PING).0, status, "{header}");
    }
}

#[apply(test!)]
fn drop_in_tools_need_a_token_on_loopback_too_however_they_are_switched_on() {
    let sandbox = Sandbox::with_files(&[("Mine.cfc", "component extends='Tool' { variables.name = 'mine'; }")]);
    let assert_refused =
        |command: &mut Command| assert!(Run::of(command).expect(2).stderr.contains("WHEELS_LSP_TOKEN"));
    assert_refused(&mut serve(&sandbox, &["0", "--tools", "."]));
    assert_refused(serve(&sandbox, &["0", "--tools", "."]).env("WHEELS_LSP_TOKEN", " "));
    std::fs::write(sandbox.home().join("settings.toml"), format!("tools = '{}'", sandbox.root.display())).unwrap();
    assert_refused(&mut serve(&sandbox, &["0"]));

    let server = Server::start(serve(&sandbox, &["0"]).env("WHEELS_LSP_TOKEN", TOKEN));
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"mine"}}"#;
    let as_a_local_page = ["Origin: http://localhost:3000", "Content-Type: text/plain"];
    for body in [call, &format!("[{call}]")] {
        assert_eq!(server.post(&as_a_local_page, body).0, 401);
    }
    assert_eq!(server.send("GET /lucee/mcp/", &["Accept: text/event-stream"], "").0, 401);
    let listed = server.post(&[BEARER], r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#).1;
    assert_eq!(listed["result"]["tools"][3]["name"], "mine");
}

#[apply(test!)]
fn the_official_clients_of_both_eras_call_tools_and_hear_of_new_ones() {
    let (node, clients) = (node(), checkout().join("tests/clients"));
    for era in ["legacy", "modern"] {
        for over_http in [true, false] {
            let sandbox = Sandbox::empty();
            let server = over_http
                .then(|| Server::start(serve(&sandbox, &["0", "--tools", "."]).env("WHEELS_LSP_TOKEN", TOKEN)));
            let target = server.as_ref().map_or(crate::support::BINARY, |server| &server.url);
            let seen = Run::of(sandbox.inside(&node).arg(clients.join("lucee.mjs")).args([target, era, TOKEN]))
                .expect(0)
                .json();
            assert!(seen["text"].as_str().unwrap().starts_with("## Tag cfquery"), "{era} {target}: {seen}");
            assert_eq!((&seen["before"][3], &seen["after"][3]), (&Value::Null, &json!("added")), "{era} {target}");
        }
    }
}
