//! Built-in functions and tags over LSP, and the two ways to turn them off.

use serde_json::{Value, json};

use crate::support::{Sandbox, editor::Editor};

const VIEW: &str = "app/views/posts/draft.cfm";

/// Whether hover, signature help, and the completion of a function and of an attribute know of Lucee.
fn helps(editor: &mut Editor) -> [bool; 4] {
    editor.open(VIEW, "<cfoutput>é #left(title, 1)#</cfoutput>\r\n<cfquery max");
    let mut at = |method: &str, line: u32, character: u32| {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": editor.uri(VIEW) }, "position": position });
        editor.request(&format!("textDocument/{method}"), params)
    };
    let inserts = |list: Value, text: &str| {
        list.get("items").unwrap_or(&list).as_array().unwrap().iter().any(|item| item["textEdit"]["newText"] == text)
    };
    let (hover, help) = (at("hover", 0, 14), at("signatureHelp", 0, 25));
    [
        hover["contents"]["value"].as_str().is_some_and(|text| text.contains("functions/left.html")),
        help["signatures"][0]["label"].as_str().is_some_and(|label| label.starts_with("left("))
            && help["activeParameter"] == 1,
        inserts(at("completion", 0, 15), "left"),
        inserts(at("completion", 1, 12), "maxRows="),
    ]
}

#[apply(test!)]
fn built_ins_are_covered_unless_the_user_or_the_project_says_no() {
    let sandbox = Sandbox::blog();
    assert_eq!(helps(&mut Editor::start(&sandbox)), [true; 4]);
    assert_eq!(helps(&mut Editor::with_options(&sandbox, json!({ "luceeBuiltIns": false }))), [false; 4]);
    sandbox.write("wheels-lsp.toml", "lucee-built-ins = false");
    assert_eq!(helps(&mut Editor::with_options(&sandbox, json!({ "luceeBuiltIns": true }))), [false; 4]);
}
