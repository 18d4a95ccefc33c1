//! Users' own CFML tools, on real Lucee.

use std::fs;

use serde_json::{Value, json};

use super::http::{BEARER, Server, TOKEN};
use crate::support::{Run, Sandbox, agent::Agent, java};

/// In the form that Lucee's MCP extension documents.
const MY_TOOL: &str = r#"component extends="Tool" {

    variables.name        = "my_tool";
    variables.description = "Answers — with a fixed text.";
    variables.inputSchema = {
        "type"      : "object",
        "properties": {
            "query": { "type": "string", "description": "Anything" }
        },
        "required": [ "query" ]
    };

    public function exec( required struct args ) {
        // no logic
        return toTextContent( "result text" );
    }
}"#;

/// `body` is line 4.
fn tool(name: &str, body: &str) -> String {
    format!(
        "component extends=\"Tool\" {{\nvariables.name = \"{name}\";\nfunction exec(required struct args) {{\n{body}\n}}\n}}"
    )
}

fn write_settings(sandbox: &Sandbox, text: &str) {
    fs::create_dir_all(sandbox.home()).unwrap();
    fs::write(sandbox.home().join("settings.toml"), text).unwrap();
}

fn drop_ins(response: &Value) -> Vec<&Value> {
    let tools = response["result"]["tools"].as_array().unwrap();
    tools.iter().filter(|tool| tool["annotations"].is_null()).collect()
}

fn names(response: &Value) -> Vec<&str> {
    drop_ins(response).into_iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn text(agent: &mut Agent, tool: &str, arguments: Value) -> Value {
    agent.call(tool, arguments)["content"][0]["text"].take()
}

#[track_caller]
fn assert_fails(agent: &mut Agent, tool: &str, code: i32, part: &str) {
    let error = agent.request("tools/call", json!({ "name": tool }))["error"].take();
    assert!(error["code"] == code && error["message"].as_str().unwrap().contains(part), "{tool}: {error}");
}

#[apply(test!)]
fn literal_tools_are_listed_and_their_arguments_checked_without_java() {
    let utf_16: Vec<u8> = format!("\u{feff}{}", tool("wide", "").replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let sandbox = Sandbox::with_files(&[
        ("tools/MyTool.cfc", MY_TOOL),
        ("tools/Again.cfc", &tool("MIGRATE", "")),
        ("tools/Twin.cfc", &tool("my_tool", "")),
        ("tools/Spaced.cfc", &tool("a b", "")),
        ("tools/Two.dots.cfc", &tool("dots", "")),
        ("tools/Schema.cfc", &MY_TOOL.replace("my_tool", "schema").replace("\"string\"", "\"text\"")),
        ("tools/Helper.cfc", "component { function help() {} }"),
    ]);
    sandbox.write("tools/Wide.cfc", utf_16);
    let once = |request: &[&str]| {
        let mut command = sandbox.command(&["mcp", "wheels", "--tools", "tools", "--once"]);
        Run::of(command.args(request).env("PATH", "").env_remove("JAVA_HOME"))
    };

    let listed = once(&["tools/list"]).expect(0);
    assert_eq!(names(&listed.json()), ["my_tool", "wide"]);
    assert_eq!(drop_ins(&listed.json())[0]["description"], "Answers — with a fixed text.");
    assert_eq!(drop_ins(&listed.json())[0]["inputSchema"]["required"], json!(["query"]));
    let causes = ["built-in", "/properties/query/type", "variables.name", "MyTool.cfc", "two dots"];
    assert_eq!(listed.stderr.lines().count(), causes.len(), "{}", listed.stderr);
    assert!(listed.stderr.lines().zip(causes).all(|(line, cause)| line.contains(cause)), "{}", listed.stderr);

    for (arguments, code, part) in [
        ("{}", "bad_input", "query"),
        (r#"{"query":1}"#, "bad_input", "/query: want string"),
        (r#"{"query":""}"#, "no_java", "Java"),
    ] {
        let result =
            once(&["tools/call", &format!(r#"{{"name":"my_tool","arguments":{arguments}}}"#)]).expect(1).json();
        let error = &result["result"]["structuredContent"]["error"];
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(part), "{result}");
    }
}

#[apply(test!)]
fn only_the_user_can_switch_tools_on() {
    let sandbox = Sandbox::blog();
    sandbox.write("tools/MyTool.cfc", MY_TOOL);
    for file in ["wheels-lsp.toml", "settings.toml"] {
        sandbox.write(file, "tools = 'tools'");
    }
    let list = || sandbox.run(&["mcp", "wheels", "--once", "tools/list"]);
    assert!(names(&list().expect(0).json()).is_empty());

    let mut from_below = sandbox.command(&["mcp", "wheels", "--tools", "tools", "--once", "tools/list"]);
    assert_eq!(names(&Run::of(from_below.current_dir(sandbox.root.join("config"))).expect(0).json()), ["my_tool"]);

    write_settings(&sandbox, "tools = 'tools'");
    assert!(list().expect(2).stderr.contains("is not a folder"), "a relative path is not the project's");
    write_settings(&sandbox, "tool = 'tools'");
    assert!(list().expect(2).stderr.contains("unknown field `tool`"));
    write_settings(&sandbox, &format!("\u{feff}tools = '{}'\r\n", sandbox.root.join("tools").display()));
    assert_eq!(names(&list().expect(0).json()), ["my_tool"]);
}

/// One test, because each engine costs seconds to start.
#[apply(test!)]
fn tools_run_on_lucee_and_a_faulty_one_affects_only_itself() {
    java();
    let computed = r#"component extends="Base" {
        function init() { variables.name = lCase("COMPUTED"); variables.inputSchema = {properties: {pageSize: {type: "integer"}}}; }
        function exec(args) { return {content: [{type: "text", text: twice(args.pageSize) & ""}], isError: true, structuredContent: {isOdd: false}}; }
    }"#;
    let in_tags = r#"<cfcomponent extends="org.lucee.extension.mcp.tools.Tool"><cfset variables.name = "in-tags">
        <cffunction name="exec"><cfargument name="args">printed<cfreturn toTextContent(args.text)></cffunction></cfcomponent>"#;
    let sandbox = Sandbox::with_files(&[
        ("MyTool.cfc", MY_TOOL),
        ("Base.cfc", "abstract component extends=\"Tool\" { function twice(n) { return n * 2; } }"),
        ("Computed.cfc", computed),
        ("in-tags.cfc", in_tags),
        ("Throws.cfc", &tool("throws", "throw(message = \"no luck\");")),
        ("Broken.cfc", &tool("broken", "return 1 +;")),
        ("Aborts.cfc", &tool("aborts", "abort;")),
        ("Loops.cfc", &tool("loops", "while (true) sleep(10);")),
        ("Nameless.cfc", "component extends=\"Tool\" {\nvariables.name = missing();\n}"),
        ("Modelled.cfc", &tool("modelled", "model(\"Post\");")),
        ("Plain.cfc", &tool("plain", "if (args.keyExists(\"give\")) return args.give;")),
    ]);
    write_settings(&sandbox, "tool-timeout-seconds = 8");
    let mut agent = Agent::with(&sandbox, &["mcp", "lucee", "--tools", "."]);
    assert_eq!(agent.request("initialize", json!({}))["result"]["capabilities"]["tools"]["listChanged"], true);
    let listed = agent.request("tools/list", json!({}));
    assert_eq!(
        names(&listed),
        ["aborts", "broken", "loops", "modelled", "my_tool", "plain", "throws", "in-tags", "computed"]
    );
    assert_eq!(drop_ins(&listed)[8]["inputSchema"]["properties"], json!({ "pageSize": { "type": "integer" } }));

    assert_eq!(
        agent.call("my_tool", json!({ "query": "x" }))["content"],
        json!([{ "type": "text", "text": "result text" }])
    );
    for sent in ["#now()# \"é☃\" <cfabort>\n", "007", "true"] {
        assert_eq!(text(&mut agent, "in-tags", json!({ "text": sent })), sent);
    }
    let result = json!({ "content": [{ "type": "text", "text": "42" }], "structuredContent": { "isOdd": false }, "isError": true });
    assert_eq!(agent.call("computed", json!({ "pageSize": 21 })), result);
    assert_eq!(agent.call("plain", json!({}))["content"], json!([]));
    assert_eq!(text(&mut agent, "plain", json!({ "give": [1, null, { "aB": false }] })), r#"[1,null,{"aB":false}]"#);
    assert!(text(&mut agent, "plain", json!({ "give": "é".repeat(50_000) })).as_str().unwrap().ends_with("less."));

    assert_fails(&mut agent, "throws", -32603, "no luck (at Throws.cfc:4)");
    assert_fails(&mut agent, "broken", -32603, "(at Broken.cfc:4)");
    assert_fails(&mut agent, "aborts", -32603, "abort");
    assert_fails(&mut agent, "modelled", -32603, "model() needs a running app");
    assert_fails(&mut agent, "nameless", -32602, "(at Nameless.cfc:2)");

    sandbox.replace("MyTool.cfc", "result text", "second text");
    assert_eq!(agent.receive()["method"], "notifications/tools/list_changed");
    assert_eq!(text(&mut agent, "my_tool", json!({ "query": "x" })), "second text");

    agent.send(json!({ "jsonrpc": "2.0", "id": "loop", "method": "tools/call", "params": { "name": "loops" } }));
    assert!(text(&mut agent, "get_lucee_tag", json!({ "name": "if" })).is_string(), "other calls go on meanwhile");
    let stopped = agent.receive();
    assert!(stopped["error"]["code"] == -32603 && stopped.to_string().contains("stopped after 8 s"), "{stopped}");

    // An edit that keeps the file's size and time, which Lucee itself would miss.
    let path = sandbox.root.join("MyTool.cfc");
    let time = path.metadata().unwrap().modified().unwrap();
    sandbox.replace("MyTool.cfc", "second text", "latest text");
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(text(&mut agent, "my_tool", json!({ "query": "x" })), "latest text");

    let server =
        Server::start(sandbox.command(&["mcp", "lucee", "--http", "0", "--tools", "."]).env("WHEELS_LSP_TOKEN", TOKEN));
    let post = |params: Value| {
        server.post(
            &[BEARER],
            &json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params }).to_string(),
        )
    };
    assert_eq!(
        post(json!({ "name": "my_tool", "arguments": { "query": "x" } })).1["result"]["content"][0]["text"],
        "latest text"
    );
    assert_eq!(post(json!({ "name": "throws", "_meta": { "progressToken": 1 } })).1["error"]["code"], -32603);
}

#[apply(test!)]
fn a_generated_tool_runs_inside_the_app() {
    let sandbox = Sandbox::blog_on_wheels();
    sandbox.run(&["migrate"]).expect(0);
    assert_eq!(sandbox.json(&["generate", "tool", "countPosts"], 0)["changes"][0]["path"], "tools/CountPosts.cfc");
    assert_eq!(sandbox.json(&["generate", "tool", "Migrate"], 2)["error"]["code"], "bad_input");
    let mut agent = Agent::with(&sandbox, &["mcp", "wheels", "--tools", "tools"]);
    assert_eq!(text(&mut agent, "count_posts", json!({ "text": "hello" })), "hello");

    let body = r#"model("Post").create(title = args.text, body = "b"); return model("Post").count() & " " & model("Post").findOne().title;"#;
    sandbox.replace("tools/CountPosts.cfc", "return toTextContent(args.text);", body);
    assert_eq!(text(&mut agent, "count_posts", json!({ "text": "First" })), "1 First");

    sandbox.write("tools/Missing.cfc", tool("missing", "model(\"Post\").noSuchMethod();"));
    assert_fails(&mut agent, "missing", -32603, "(at Missing.cfc:4)");

    sandbox.write("config/environment.cfm", "<cfscript>set(environment = \"production\");</cfscript>");
    assert_eq!(
        agent.call("count_posts", json!({ "text": "x" }))["structuredContent"]["error"]["code"],
        "needs_consent"
    );
    assert_eq!(text(&mut agent, "count_posts", json!({ "text": "Second", "yes": true })), "2 First");
}
