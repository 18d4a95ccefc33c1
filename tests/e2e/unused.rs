//! `inspect unused`, and the same names faded in an editor.

use serde_json::{Value, json};

use crate::support::{Sandbox, editor::Editor};

const PATH: &str = "app/controllers/Spare.cfc";
const CONTROLLER: &str = "component extends='Controller' {\nfunction open() {}\nprivate function lost() {}\n}";

fn app() -> Sandbox {
    let app = Sandbox::blog();
    app.write(PATH, CONTROLLER);
    app.write("config/routes.cfm", "<cfscript>mapper().resources('posts').wildcard().end();</cfscript>");
    app
}

#[apply(test!)]
fn what_a_wildcard_reaches_is_listed_apart() {
    let app = app();
    let report = app.json(&["inspect", "unused"], 0);
    let own = |key: &str| report[key].as_array().unwrap().iter().filter(|row| row["path"] == PATH).collect::<Vec<_>>();
    assert_eq!(own("unused"), [&json!({ "kind": "function", "name": "lost", "path": PATH, "line": 3 })]);
    assert_eq!(own("possible")[0]["name"], "Spare#open");
    assert!(own("possible")[0]["reason"].as_str().unwrap().contains("wildcard"));
    assert_eq!(app.json(&["inspect", "unused", "modle"], 2)["error"]["hint"], "Did you mean `model`?");
}

#[apply(test!)]
fn a_function_is_faded_until_it_is_called() {
    let app = app();
    let can_fade = json!({ "textDocument": { "publishDiagnostics": { "tagSupport": { "valueSet": [1, 2] } } } });
    let mut editor = Editor::with_capabilities(&app, can_fade);
    let faded_lines = |editor: &mut Editor, version: u32| -> Vec<Value> {
        let published = editor.wait_for(|message| message["params"]["version"] == version);
        let faded = published["params"]["diagnostics"].as_array().unwrap().iter().filter(|it| it["tags"] == json!([1]));
        faded.map(|diagnostic| diagnostic["range"]["start"]["line"].clone()).collect()
    };
    editor.open(PATH, CONTROLLER);
    assert_eq!(faded_lines(&mut editor, 1), [2]);
    editor.change(PATH, json!({ "text": CONTROLLER.replace("open() {}", "open() { lost(); }") }));
    assert!(faded_lines(&mut editor, 2).is_empty());
}
