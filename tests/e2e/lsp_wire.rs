//! What the language server makes of messages that are too large, malformed or carelessly encoded.

use std::io::Write;

use serde_json::json;

use crate::support::{Sandbox, editor::Editor};

fn send_raw(editor: &mut Editor, body: &str) {
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    editor.input.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
}

#[apply(test!)]
fn a_bad_message_is_refused_and_the_next_one_is_answered() {
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    let huge = format!("\"{}\"", "x".repeat(16 << 20));
    for (body, code, cause) in [("{oops", -32700, "not JSON"), ("[]", -32600, "not JSON-RPC"), (&huge, -32600, "16 MB")]
    {
        send_raw(&mut editor, body);
        let refusal =
            editor.wait_for(|message| message["error"]["message"].as_str().is_some_and(|own| own.contains(cause)));
        assert_eq!(refusal["error"]["code"], code);
    }
    let document = json!({ "uri": editor.uri("app/models/Post.cfc") });
    assert!(editor.request("textDocument/codeLens", json!({ "textDocument": document })).is_array());
}

#[apply(test!)]
fn a_uri_need_not_be_encoded() {
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    let name = "app/views/posts/[é] 100%.cfm";
    let document = json!({ "uri": editor.uri("app") + &name["app".len()..], "languageId": "cfml", "version": 1, "text": "<cfset model('Tag')>" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let at = json!({ "line": 0, "character": 0 });
    let params = json!({ "textDocument": { "uri": editor.uri(name) }, "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
    assert_eq!(editor.request("textDocument/codeAction", params)[0]["title"], "Generate model Tag");
}

#[apply(test!)]
fn an_edit_with_half_of_a_surrogate_pair_is_applied() {
    const VIEW: &str = "app/views/posts/new.cfm";
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    editor.open(VIEW, "");
    let changes = [json!({ "text": "HALF😀 \\ud83d <cfset model('Tag')>" })];
    let params = json!({ "textDocument": { "uri": editor.uri(VIEW), "version": 2 }, "contentChanges": changes });
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
    send_raw(&mut editor, &message.to_string().replace("HALF", r"\ud83d").replace('😀', r"\ud83d\ude00"));
    let shown = editor.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "unknown-model");
    assert_eq!(shown["params"]["diagnostics"][0]["range"]["start"]["character"], 25);
}
