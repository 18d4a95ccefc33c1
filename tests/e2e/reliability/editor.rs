//! The language server, while other programs change the disk.

#[cfg(target_os = "linux")]
use std::fs;

use serde_json::json;

use crate::support::{Sandbox, checkout, copy_folder, editor::Editor};

const VIEW: &str = "app/views/posts/show.cfm";
const TEXT: &str = "<cfoutput>\n#model('Tag').count()#\n#linkTo(route='tags')#</cfoutput>";
const TAG: &str = "component extends='Model' {}";

/// Whether the name on this line of `TEXT` leads anywhere.
fn is_defined(editor: &mut Editor, uri: &str, line: u32) -> bool {
    let position = json!({ "line": line, "character": if line == 1 { 9 } else { 16 } });
    let places =
        editor.request("textDocument/definition", json!({ "textDocument": { "uri": uri }, "position": position }));
    places.as_array().is_some_and(|places| !places.is_empty())
}

/// Other systems report a change a moment later.
#[cfg(target_os = "linux")]
#[apply(test!)]
fn a_request_right_after_a_write_sees_it_wherever_it_was() {
    let app = Sandbox::blog();
    let routes = |name: &str| format!("<cfscript>mapper().resources('{name}').end();</cfscript>");
    let fill = || {
        copy_folder(&checkout().join("tests/apps/blog"), &app.root);
        app.write("config/routes.cfm", "<cfinclude template='../shared/routes.cfm'>");
        app.write("shared/routes.cfm", routes("posts"));
    };
    fill();
    let mut editor = Editor::start(&app);
    let uri = editor.uri(VIEW);
    editor.open(VIEW, TEXT);
    for _ in 0..3 {
        assert!(!is_defined(&mut editor, &uri, 1) && !is_defined(&mut editor, &uri, 2));
        app.write("app/models/Tag.cfc", TAG);
        assert!(is_defined(&mut editor, &uri, 1));
        app.write("shared/routes.cfm", routes("tags"));
        assert!(is_defined(&mut editor, &uri, 2));
        // As when the app is cloned anew.
        fs::remove_dir_all(&app.root).unwrap();
        assert!(!is_defined(&mut editor, &uri, 1));
        fill();
    }
}

#[apply(test!)]
fn each_app_of_a_workspace_has_its_own_findings_which_follow_its_disk() {
    let workspace = Sandbox::empty();
    ["one", "two"].iter().for_each(|app| copy_folder(&checkout().join("tests/apps/blog"), &workspace.root.join(app)));
    workspace.write("one/app/models/Tag.cfc", TAG);
    let mut editor = Editor::start(&workspace);
    let expect = |editor: &mut Editor, app: &str, lacks_tag: bool| {
        let uri = editor.uri(&format!("{app}/{VIEW}"));
        editor.wait_for(|it| it["params"]["uri"] == uri && it.to_string().contains("unknown-model") == lacks_tag);
        editor.received.clear();
    };
    editor.open(&format!("one/{VIEW}"), TEXT);
    expect(&mut editor, "one", false);
    editor.open(&format!("two/{VIEW}"), TEXT);
    expect(&mut editor, "two", true);

    (0..1000).for_each(|number| workspace.write(&format!("two/app/views/many/page{number}.cfm"), ""));
    workspace.write("two/app/models/Tag.cfc", TAG);
    expect(&mut editor, "two", false);
}

#[apply(test!)]
fn a_uri_of_another_system_or_of_no_file_has_no_answer() {
    let app = Sandbox::blog();
    let mut editor = Editor::start(&app);
    for uri in ["file:///q%3A/shop/app/views/a.cfm", r"file:///Q:\my shop\a.cfm", "untitled:Untitled-1"] {
        let document = json!({ "uri": uri, "languageId": "cfml", "version": 1, "text": TEXT });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        assert!(!is_defined(&mut editor, uri, 1));
    }
}
