//! The language server's wire behaviour.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_steps_of_first_migration, editor::Editor};

fn actions_at(editor: &mut Editor, path: &str, line: u32) -> Vec<Value> {
    let at = json!({ "line": line, "character": 0 });
    let params = json!({ "textDocument": { "uri": editor.uri(path) }, "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
    editor.request("textDocument/codeAction", params).as_array().unwrap().clone()
}

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[apply(test!)]
fn a_spec_offers_its_case_suite_and_file() {
    let (sandbox, path) = (Sandbox::blog(), "tests/specs/models/PostSpec.cfc");
    let mut editor = Editor::start(&sandbox);
    let actions = actions_at(&mut editor, path, 9);
    let runs = ["Run case \"needs a title\"", "Run suite \"Post\"", "Run spec PostSpec.cfc"];
    assert_eq!(titles(&actions), [runs.as_slice(), &["Go to model Post.cfc"]].concat());
    assert_eq!(actions[0]["command"]["arguments"], json!([{ "filter": format!("{path}:9"), "root": sandbox.root }]));

    let lenses = editor.request("textDocument/codeLens", json!({ "textDocument": { "uri": editor.uri(path) } }));
    let lines: Vec<_> = lenses.as_array().unwrap().iter().map(|lens| &lens["range"]["start"]["line"]).collect();
    assert_eq!(lines, [0, 3, 4, 8]);
}

#[apply(test!)]
fn a_request_right_after_a_burst_of_edits_sees_them_all() {
    let (sandbox, path) = (Sandbox::blog(), "app/views/posts/new.cfm");
    let mut editor = Editor::start(&sandbox);
    editor.open(path, "😀<cfset model('T')>");
    for column in 17..217 {
        let at = json!({ "line": 0, "character": column });
        editor.change(path, json!({ "range": { "start": at, "end": at }, "text": (column % 10).to_string() }));
    }
    let digits: String = (17..217).map(|column| (column % 10).to_string()).collect();
    assert_eq!(actions_at(&mut editor, path, 0)[0]["title"], format!("Generate model T{digits}"));
}

#[apply(test!)]
fn a_command_shows_progress_and_opens_what_it_created() {
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    let report = editor.execute("wheels.generate", json!({ "type": "view", "name": "posts", "action": "edit" }));
    assert_eq!(report["applied"], true);

    editor.wait_for(|message| message["params"]["value"]["kind"] == "begin");
    editor.wait_for(|message| message["params"]["value"]["kind"] == "end");
    let shown = editor.wait_for(|message| message["method"] == "window/showDocument");
    assert_eq!(shown["params"]["uri"], editor.uri("app/views/posts/edit.cfm"));
}

#[apply(test!)]
fn a_generated_tool_cannot_take_the_name_of_a_built_in_one() {
    let sandbox = Sandbox::blog();
    let report = Editor::start(&sandbox).execute("wheels.generate", json!({ "type": "tool", "name": "Migrate" }));
    assert_eq!(report["error"]["code"], "bad_input", "{report}");
}

#[apply(test!)]
fn a_command_tells_that_the_engine_is_starting() {
    let sandbox = Sandbox::blog_on_wheels();
    let mut editor = Editor::start(&sandbox);
    let params = json!({ "command": "wheels.migrate", "arguments": [{ "action": "latest" }], "workDoneToken": "w" });
    assert_eq!(editor.request("workspace/executeCommand", params)["ok"], true);
    editor.wait_for(|message| message["params"]["value"]["kind"] == "end");

    let progress = editor.received.iter().map(|message| &message["params"]).filter(|params| params["token"] == "w");
    let reports = progress.map(|params| &params["value"]).filter(|value| value["kind"] == "report");
    assert_steps_of_first_migration(reports.map(|report| &report["message"]));
}

#[apply(test!)]
fn a_file_with_unsaved_edits_is_not_changed() {
    let (sandbox, path) = (Sandbox::blog(), "config/routes.cfm");
    let (mut editor, saved) = (Editor::start(&sandbox), sandbox.read(path));
    let route = |name: &str| json!({ "type": "route", "name": name });
    editor.open(path, &saved);
    // The buffer is behind the disk after the first, which is no edit of the user's.
    assert_eq!(editor.execute("wheels.generate", route("tags"))["ok"], true);
    assert_eq!(editor.execute("wheels.generate", route("notes"))["ok"], true);

    let before = sandbox.files();
    editor.change(path, json!({ "text": format!("{saved}<!--- typed --->") }));
    assert_eq!(editor.execute("wheels.generate", route("users"))["error"]["code"], "unsaved_changes");
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn what_is_no_file_of_an_app_has_no_actions_and_a_wrong_command_is_an_error() {
    let sandbox = Sandbox::with_files(&[("loose.cfm", "<cfset model('A')>")]);
    let mut editor = Editor::start(&sandbox);
    for uri in ["untitled:Untitled-1".into(), editor.uri("loose.cfm")] {
        assert_eq!(editor.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } })), Value::Null);
    }
    let id = editor.begin("workspace/executeCommand", json!({ "command": "wheels.genrate" }));
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("`generate`"));
}

#[apply(test!)]
fn the_exit_code_tells_whether_shutdown_came_first() {
    let sandbox = Sandbox::empty();
    let mut orderly = Editor::start(&sandbox);
    orderly.request("shutdown", Value::Null);
    orderly.notify("exit", Value::Null);
    assert_eq!(orderly.server.wait().unwrap().code(), Some(0));

    let mut vanished = Editor::start(&sandbox);
    vanished.input = None;
    assert_eq!(vanished.server.wait().unwrap().code(), Some(1));
}

#[apply(test!)]
fn losing_data_is_asked_about_and_a_failed_migration_is_shown_on_its_line() {
    let sandbox = Sandbox::blog_on_wheels();
    let mut editor = Editor::start(&sandbox);
    editor.open("app/models/Post.cfc", "component extends='Model' {}");
    let migrated = editor.execute("wheels.migrate", json!({}));
    assert_eq!(migrated["warnings"], json!(["This ran without your unsaved edits in app/models/Post.cfc."]));

    assert_eq!(editor.execute("wheels.migrate", json!({ "action": "down" }))["error"]["code"], "needs_consent");
    editor.answer = Some("Yes");
    assert_eq!(editor.execute("wheels.migrate", json!({ "action": "down" }))["reverted"], json!(["20260101120000"]));

    let path = "app/migrator/migrations/20260101120000_create_posts_table.cfc";
    sandbox.replace(path, "t.timestamps();", "t.timestumps();");
    assert_eq!(editor.execute("wheels.migrate", json!({}))["ok"], false);
    let is_failure = |diagnostic: &Value| diagnostic["code"] == "migrate" && diagnostic["range"]["start"]["line"] == 6;
    let shows_failure =
        |message: &Value| message["params"]["diagnostics"].as_array().map(|all| all.iter().any(is_failure));
    let uri = editor.uri(path);
    editor.wait_for(|message| message["params"]["uri"] == uri && shows_failure(message) == Some(true));

    editor.received.clear();
    sandbox.replace(path, "t.timestumps();", "t.timestamps();");
    editor.execute("wheels.migrate", json!({}));
    editor.wait_for(|message| message["params"]["uri"] == uri && shows_failure(message) == Some(false));
}

#[apply(test!)]
fn a_run_is_cancelled_by_its_button_or_by_its_request() {
    let sandbox = Sandbox::blog_with_endless_spec();
    let mut editor = Editor::start(&sandbox);
    let start_looping = |editor: &mut Editor, token: &str| {
        _ = std::fs::remove_file(sandbox.root.join("looping"));
        let params =
            json!({ "command": "wheels.test", "arguments": [{ "filter": "EndlessSpec" }], "workDoneToken": token });
        let id = editor.begin("workspace/executeCommand", params);
        crate::support::wait_until(|| sandbox.root.join("looping").exists());
        id
    };

    let id = start_looping(&mut editor, "button");
    editor.notify("window/workDoneProgress/cancel", json!({ "token": "button" }));
    assert_eq!(editor.response(id)["result"]["error"]["code"], "cancelled");

    let id = start_looping(&mut editor, "request");
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response(id)["error"]["code"], -32800);
    editor.wait_for(|message| message["params"]["token"] == "request" && message["params"]["value"]["kind"] == "end");
}

#[apply(test!)]
fn the_log_has_the_level_that_was_asked_for_and_no_text_of_a_file() {
    let sandbox = Sandbox::blog();
    let log_at = |level: &str| {
        let mut command = sandbox.command(&["lsp"]);
        command.env("WHEELS_LSP_LOG", level).stderr(std::fs::File::create(sandbox.root.join("log")).unwrap());
        let mut editor = Editor::of(&sandbox, &mut command, Value::Null);
        editor.open("app/views/a.cfm", "<cfset password = 'hunter2'>");
        actions_at(&mut editor, "app/views/a.cfm", 0);
        sandbox.read("log")
    };
    assert_eq!(log_at(""), "");
    let log = log_at("TRACE");
    assert!(log.contains("textDocument/codeAction") && log.contains("took=") && !log.contains("hunter2"), "{log}");
    assert!(log_at("loud").contains("Choose from: off, error, warn, info, debug, trace."));
}
