//! The protocol of Lucee's MCP extension, over both transports.

use serde_json::{Value, json};

use super::http::Server;
use crate::support::{Sandbox, agent::Agent};

fn request(id: u32, method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string()
}

/// The heading and the link of a hit, and the descriptor in its fence.
fn parts(response: &Value) -> (&str, Value) {
    let [item] = &response["result"]["content"].as_array().unwrap()[..] else { panic!("{response}") };
    assert!(item["type"] == "text" && response["result"]["structuredContent"].is_null());
    let (head, fenced) = item["text"].as_str().unwrap().split_once("\n\n```json\n").unwrap();
    (head, serde_json::from_str(fenced.strip_suffix("\n```").unwrap()).unwrap())
}

fn check(mut send: impl FnMut(&str) -> Value) {
    let server_info = json!({ "name": "lucee-docs", "version": engine::LUCEE_VERSION });
    let result = json!({ "protocolVersion": "2024-11-05", "serverInfo": server_info, "capabilities": { "tools": {} } });
    assert_eq!(send(&request(1, "initialize", json!({}))), json!({ "jsonrpc": "2.0", "id": 1, "result": result }));

    let listed = send(r#"{ "jsonrpc": "2.0", "id": 2, "method": "tools/list" }"#);
    let tools = listed["result"]["tools"].as_array().unwrap();
    let names: Vec<_> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["get_lucee_function", "get_lucee_tag", "search_lucee_docs"]);
    for (tool, kind) in tools.iter().zip(["built-in function.", "tag."]) {
        let schema = json!({ "type": "object", "properties": { "name": { "type": "string" } }, "required": ["name"] });
        assert_eq!(tool["inputSchema"], schema);
        assert!(tool["description"].as_str().unwrap().ends_with(kind));
    }

    let call =
        |tool: &str, name: &str| request(3, "tools/call", json!({ "name": tool, "arguments": { "name": name } }));
    for name in ["arraySort", "ARRAYSORT", "arraysort"] {
        let response = send(&call("get_lucee_function", name));
        let (head, descriptor) = parts(&response);
        let link = "https://docs.lucee.org/reference/functions/arraysort.html";
        assert_eq!(head, format!("## Function {name}\n\nDocumentation: {link}"));
        assert_eq!((&response["id"], &descriptor["arguments"][2]["defaultValue"]), (&json!(3), &json!("asc")));
    }
    for name in ["query", "cfquery"] {
        let response = send(&call("get_lucee_tag", name));
        let (head, descriptor) = parts(&response);
        assert_eq!(head, "## Tag cfquery\n\nDocumentation: https://docs.lucee.org/reference/tags/query.html");
        assert_eq!(descriptor["attributes"]["sql"]["type"], "string");
    }
    let miss = send(&call("get_lucee_function", "noSuchThing"))["result"].take();
    assert!(miss["isError"] != true && miss["content"][0]["text"].as_str().unwrap().contains("not found"), "{miss}");

    for (body, code, id) in [
        ("{\"jsonrpc\": ".into(), -32700, Value::Null),
        (r#"{"jsonrpc":"2.0","id":5}"#.into(), -32600, json!(5)),
        ("42".into(), -32600, Value::Null),
        (request(6, "tools/dance", json!({})), -32601, json!(6)),
        (request(7, "tools/call", json!({})), -32602, json!(7)),
        (r#"{"jsonrpc":"2.0","id":7,"method":"tools/call"}"#.into(), -32602, json!(7)),
        (request(8, "tools/call", json!({ "name": "migrate" })), -32602, json!(8)),
    ] {
        let response = send(&body);
        assert_eq!((&response["error"]["code"], &response["id"]), (&json!(code), &id), "{body}: {response}");
    }
    let batch = send(&format!("[{},{}]", request(1, "ping", json!({})), call("get_lucee_tag", "if")));
    assert_eq!(batch.as_array().unwrap().len(), 2);
}

#[apply(test!)]
fn over_stdio() {
    let sandbox = Sandbox::empty();
    let mut agent = Agent::with(&sandbox, &["mcp", "lucee"]);
    check(|body| {
        agent.send(body);
        agent.receive()
    });
}

#[apply(test!)]
fn every_descriptor_arrives_whole() {
    let (sandbox, reference) = (Sandbox::empty(), lucee::Reference::embedded());
    // With descriptions, where there is a jar, the largest is over the usual limit of a result.
    let mut agent = Agent::with(&sandbox, &["mcp", "wheels"]);
    let functions = reference.functions().iter().map(|function| ("get_lucee_function", function.name.clone()));
    for (tool, name) in functions.chain(reference.tags().iter().map(|tag| ("get_lucee_tag", tag.name()))) {
        let response = agent.request("tools/call", json!({ "name": tool, "arguments": { "name": name } }));
        assert_eq!(parts(&response).1["name"].as_str().unwrap().to_lowercase(), name);
    }
}

#[apply(test!)]
fn over_http_with_or_without_the_last_slash() {
    let sandbox = Sandbox::empty();
    let server = Server::start(&mut sandbox.command(&["mcp", "lucee", "--http", "0"]));
    for path in ["/lucee/mcp/", "/lucee/mcp"] {
        check(|body| server.send(&format!("POST {path}"), &["Content-Type: application/json", "Accept: */*"], body).1);
    }
}
