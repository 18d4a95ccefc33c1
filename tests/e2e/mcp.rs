//! The MCP server's wire behaviour, and the official clients against it.

use serde_json::{Value, json};

use crate::support::{BINARY, Run, Sandbox, agent::Agent, assert_steps_of_first_migration, checkout, node};

/// Runs `tests/clients/mcp.mjs`: it lists the tools, makes `calls`, and prints all that it got.
pub fn official_client(sandbox: &Sandbox, era: &str, calls: &Value) -> Value {
    let (node, clients) = (node(), checkout().join("tests/clients"));
    let mut client = sandbox.inside(node);
    Run::of(client.arg(clients.join("mcp.mjs")).args([BINARY, era, &calls.to_string()])).expect(0).json()
}

#[apply(test!)]
fn the_official_clients_of_both_eras_list_and_call_the_tools() {
    for (era, version) in [("legacy", "2025-11-25"), ("modern", "2026-07-28")] {
        let sandbox = Sandbox::blog();
        let tag =
            json!({ "name": "generate", "arguments": { "type": "model", "name": "Tag", "attributes": ["label"] } });
        let seen = official_client(&sandbox, era, &json!([tag, tag]));

        assert_eq!(seen["version"], version);
        assert!(seen["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "migrate"));
        assert_eq!(seen["results"][0]["structuredContent"]["changes"][0]["path"], "app/models/Tag.cfc");
        assert_eq!(seen["results"][1]["isError"], true);
        assert_eq!(seen["results"][1]["structuredContent"]["error"]["code"], "conflict");
        assert!(sandbox.read("app/models/Tag.cfc").contains("extends=\"Model\""));
    }
}

#[apply(test!)]
fn the_tools_suit_every_client() {
    let response = Sandbox::empty().run(&["mcp", "wheels", "--once", "tools/list"]).expect(0).json();
    assert_eq!(response["id"], "once");
    let tools = response["result"]["tools"].as_array().unwrap();
    // Some versions of Cursor take only 40 tools from all its servers together.
    let size = response["result"].to_string().len();
    assert!(tools.len() <= 35 && size < 30_000, "{} tools of {size} bytes", tools.len());

    let names: Vec<_> = tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    let official = "analyze create db deploy destroy doctor generate info migrate notes packages reload routes seed \
        stats test upgrade validate";
    assert_eq!(official.split(' ').filter(|name| names.contains(name)).count(), 18, "{names:?}");
    let shell_only = "new start stop console browser jobs mcp version help g d setup engine completions lsp";
    assert_eq!(shell_only.split(' ').find(|name| names.contains(name)), None);

    for tool in tools {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        assert!(name.len() <= 40 && name.chars().all(|letter| matches!(letter, 'a'..='z' | '0'..='9' | '_')), "{name}");
        assert!((10..2000).contains(&tool["description"].as_str().unwrap().len()), "{name}");
        assert_eq!(schema["type"], "object");
        assert!(
            ["$ref", "oneOf", "anyOf", "allOf", "additionalProperties"]
                .iter()
                .all(|key| !schema.to_string().contains(key))
        );
        for property in schema["properties"].as_object().unwrap().values() {
            assert!(
                property["type"].is_string() && (property["type"] != "array" || property["items"].is_object()),
                "{name}"
            );
        }
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} {hint}");
        }
    }
    assert_eq!(tools.iter().find(|tool| tool["name"] == "migrate").unwrap()["annotations"]["destructiveHint"], true);
}

#[apply(test!)]
fn bad_messages_get_an_error_and_the_server_lives_on() {
    let sandbox = Sandbox::empty();
    let mut agent = Agent::start(&sandbox);
    let oversized = format!("\"{}\"", "x".repeat(17 << 20));
    for (line, code, id) in [
        ("{not json", -32700, Value::Null),
        (r#"{"jsonrpc":"2.0","id":7}"#, -32600, json!(7)),
        ("[]", -32600, Value::Null),
        (&oversized, -32600, Value::Null),
        (r#"{"jsonrpc":"2.0","id":8,"method":"dance"}"#, -32601, json!(8)),
        (r#"{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{"name":"engine"}}"#, -32602, json!(9)),
    ] {
        agent.send(line);
        let response = agent.receive();
        assert_eq!((&response["error"]["code"], &response["id"]), (&json!(code), &id), "{response}");
    }
    let handshake = agent.request("initialize", json!({}));
    assert_eq!(handshake["result"]["protocolVersion"], "2024-11-05");
    assert!(handshake["result"]["instructions"].as_str().unwrap().len() < 1000);

    agent.input = None;
    assert!(agent.server.wait().unwrap().success());
}

#[apply(test!)]
fn a_batch_is_answered_as_one() {
    let sandbox = Sandbox::empty();
    let mut agent = Agent::start(&sandbox);
    let ping = |id: u32| json!({ "jsonrpc": "2.0", "id": id, "method": "ping" });
    agent.send(json!([ping(1), { "jsonrpc": "2.0", "method": "notifications/initialized" }, ping(2)]));
    assert_eq!(agent.receive().as_array().unwrap().len(), 2);
}

#[apply(test!)]
fn a_batch_does_not_wait_for_a_request_that_was_cancelled_or_shares_an_id() {
    let sandbox = Sandbox::empty();
    let mut agent = Agent::start(&sandbox);
    let ping = |id: u32| json!({ "jsonrpc": "2.0", "id": id, "method": "ping" });
    agent.send(json!([ping(1), ping(1)]));
    let responses = agent.receive();
    assert_eq!((&responses[0]["error"]["code"], &responses[1]["result"]), (&json!(-32600), &json!({})));

    let call = json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": { "name": "doctor" } });
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 2 } });
    agent.send(json!([ping(3), call, cancel]));
    assert_eq!(agent.receive()[0]["id"], 3);
}

#[apply(test!)]
fn without_an_app_the_server_starts_and_the_result_explains() {
    let sandbox = Sandbox::empty();
    let result = Agent::start(&sandbox).call("generate", json!({ "arg1": "model", "arg2": "Post" }));
    assert_eq!((&result["isError"], &result["structuredContent"]["error"]["code"]), (&json!(true), &json!("no_app")));
    assert!(result["content"][0]["text"].as_str().unwrap().contains("--root"));
}

#[apply(test!)]
fn the_root_is_the_given_one_unless_it_is_an_unfilled_variable() {
    let (blog, elsewhere) = (Sandbox::blog(), Sandbox::empty());
    let call = r#"{"name":"generate","arguments":{"arg1":"view","arg2":"posts","arg3":"a","dry_run":true}}"#;
    elsewhere.run(&["mcp", "wheels", "--root", blog.root.to_str().unwrap(), "--once", "tools/call", call]).expect(0);
    blog.run(&["mcp", "wheels", "--root", "${workspaceFolder}", "--once", "tools/call", call]).expect(0);
    elsewhere.run(&["mcp", "wheels", "--once", "tools/call", call]).expect(1);
}

#[apply(test!)]
fn a_generated_tool_cannot_take_the_name_of_a_built_in_one() {
    let sandbox = Sandbox::blog();
    let result = Agent::start(&sandbox).call("generate", json!({ "type": "tool", "name": "Migrate" }));
    assert_eq!(result["structuredContent"]["error"]["code"], "bad_input", "{result}");
}

#[apply(test!)]
fn a_call_tells_that_the_engine_is_starting() {
    let sandbox = Sandbox::blog_on_wheels();
    let mut agent = Agent::start(&sandbox);
    let params = json!({ "name": "migrate", "arguments": { "action": "latest" }, "_meta": { "progressToken": 7 } });
    agent.send(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }));

    let before_result = std::iter::repeat_with(|| agent.receive()).take_while(|message| message["id"] != 1);
    let progress: Vec<Value> = before_result.map(|message| message["params"].clone()).collect();
    assert!(progress.iter().all(|step| step["progressToken"] == 7), "{progress:#?}");
    assert_steps_of_first_migration(progress.iter().map(|step| &step["message"]));
}

#[apply(test!)]
fn a_running_call_reports_progress_and_can_be_cancelled() {
    let sandbox = Sandbox::blog_with_endless_spec();
    let mut agent = Agent::start(&sandbox);
    let params = json!({ "name": "test", "arguments": { "filter": "EndlessSpec" }, "_meta": { "progressToken": "p" } });
    agent.send(json!({ "jsonrpc": "2.0", "id": "endless", "method": "tools/call", "params": params }));

    let mut last_step = 0.0;
    loop {
        let progress = agent.receive()["params"].clone();
        assert!(progress["progressToken"] == "p" && progress["progress"].as_f64().unwrap() > last_step, "{progress}");
        last_step = progress["progress"].as_f64().unwrap();
        if sandbox.root.join("looping").exists() {
            break;
        }
    }
    agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": "endless" } }));
    assert_eq!(agent.call("test", json!({ "filter": "PostSpec" }))["structuredContent"]["passed"], 2);
}
