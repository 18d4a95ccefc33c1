//! Changes on disk that a running language server could miss. Only Linux reports a change before the next request.

use std::{fs, os::unix::fs::symlink, time::SystemTime};

use serde_json::json;

use crate::support::{Sandbox, editor::Editor};

const VIEW: &str = "app/views/posts/show.cfm";
const GLOBALS: &str = "app/global/functions.cfm";
const CALL: &str = "<cfset shout()>";

fn declaring(name: &str) -> String {
    format!("<cffunction name='{name}'></cffunction>")
}

/// Whether the function that `CALL` calls is known, in a file that is open.
fn is_defined(editor: &mut Editor, path: &str) -> bool {
    let at = json!({ "textDocument": { "uri": editor.uri(path) }, "position": { "line": 0, "character": 9 } });
    editor.request("textDocument/definition", at).as_array().is_some_and(|places| !places.is_empty())
}

/// `change` declares the function.
#[track_caller]
fn assert_seen(app: &Sandbox, change: impl FnOnce()) {
    let mut editor = Editor::start(app);
    editor.open(VIEW, CALL);
    assert!(!is_defined(&mut editor, VIEW));
    change();
    assert!(is_defined(&mut editor, VIEW));
}

#[apply(test!)]
fn a_change_that_keeps_the_size_and_the_time_is_seen() {
    let app = Sandbox::blog();
    let write = |name| {
        app.write(GLOBALS, declaring(name));
        let file = fs::File::options().write(true).open(app.root.join(GLOBALS)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    };
    write("other");
    assert_seen(&app, || write("shout"));
}

#[apply(test!)]
fn a_change_to_what_a_link_leads_to_is_seen() {
    let (app, elsewhere) = (Sandbox::blog(), Sandbox::empty());
    elsewhere.write("shared.cfm", "");
    symlink(elsewhere.root.join("shared.cfm"), app.root.join("app/views/posts/helpers.cfm")).unwrap();
    assert_seen(&app, || elsewhere.write("shared.cfm", declaring("shout")));
}

#[apply(test!)]
fn a_change_under_vendor_is_seen() {
    let app = Sandbox::blog();
    app.write("vendor/loud/package.json", r#"{"provides": {"mixins": "controller"}}"#);
    app.write("vendor/loud/Loud.cfc", "component {}");
    assert_seen(&app, || app.write("vendor/loud/Loud.cfc", "component { function shout() {} }"));
}

#[apply(test!)]
fn a_move_from_the_flat_layout_is_seen() {
    const ROUTES: &str = "config/routes.cfm";
    let app = Sandbox::empty();
    app.write(ROUTES, "");
    app.write("models/Model.cfc", "component {}");
    app.write("global/functions.cfm", declaring("shout"));
    let mut editor = Editor::start(&app);
    editor.open(ROUTES, CALL);
    assert!(is_defined(&mut editor, ROUTES));
    fs::create_dir(app.root.join("app")).unwrap();
    for folder in ["models", "global"] {
        fs::rename(app.root.join(folder), app.root.join("app").join(folder)).unwrap();
    }
    assert!(is_defined(&mut editor, ROUTES));
}

#[apply(test!)]
fn a_tab_that_is_closed_while_the_app_is_gone_is_forgotten() {
    let app = Sandbox::blog();
    let mut editor = Editor::start(&app);
    editor.open(GLOBALS, &declaring("shout"));
    editor.open(VIEW, CALL);
    assert!(is_defined(&mut editor, VIEW));
    let away = app.root.with_extension("away");
    fs::rename(&app.root, &away).unwrap();
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(GLOBALS) } }));
    // The answer shows that the server has dealt with the closing.
    is_defined(&mut editor, VIEW);
    fs::rename(&away, &app.root).unwrap();
    assert!(!is_defined(&mut editor, VIEW));
}
