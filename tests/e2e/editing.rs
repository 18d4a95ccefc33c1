//! The editor features in real Neovim, and `references` and `rename`.

use serde_json::{Value, json};

use crate::support::{BINARY, Run, Sandbox, checkout, editor::Editor, program};

const CONTROLLER: &str = "\u{feff}<cfcomponent extends=\"Controller\">\r\n\
    <cffunction name=\"config\"><cfset filters(through=\"load\", only=\"home, PREVIEW\")></cffunction>\r\n\
    <cffunction name=\"preview\"><cfset post = model(\"post\").findOne(order=\"title\")></cffunction>\r\n\
    <cffunction name=\"home\"><cfset redirectTo(action=params.next)></cffunction>\r\n\
    <cffunction name=\"load\" access=\"private\"></cffunction>\r\n</cfcomponent>\r\n";
const VIEW: &str = "<cfoutput>é #linkTo(route='peek')# #includePartial('row')#<!--- route='peek' ---></cfoutput>";

/// A flat app in tag syntax, with a BOM and CRLF.
fn pages() -> Sandbox {
    Sandbox::with_files(&[
        ("config/routes.cfm", "<cfset mapper().get(name='peek', to='pages##preview').end()>"),
        ("config/settings.cfm", ""),
        ("controllers/Controller.cfc", "<cfcomponent extends='wheels.Controller'></cfcomponent>"),
        ("controllers/Pages.cfc", CONTROLLER),
        ("models/Post.cfc", "component extends='wheels.Model' { function config() { hasMany('notes'); } }"),
        ("models/Note.cfc", "component { function all() { return model('Post').findAll(include='notes'); } }"),
        ("views/pages/preview.cfm", VIEW),
        ("views/pages/_row.cfm", "row"),
    ])
}

fn places(list: &Value) -> Vec<String> {
    let place = |own: &Value| format!("{}:{}:{}", own["path"].as_str().unwrap(), own["line"], own["column"]);
    list.as_array().unwrap().iter().map(place).collect()
}

#[apply(test!)]
fn neovim_completes_explains_follows_and_renames() {
    let neovim = program("nvim");
    let app = Sandbox::blog();
    let mut command = app.inside(neovim);
    command.args(["--headless", "--clean", "-n", "-l"]).arg(checkout().join("tests/clients/editing.lua"));
    Run::of(command.env("SERVER", BINARY).env("XDG_STATE_HOME", app.home())).expect(0);
    assert!(app.read("app/views/posts/show.cfm").contains("findOne(order='createdAt')"));
    assert_eq!(app.json(&["trace", "GET", "/"], 0)["match"]["action"], "welcome");
    assert!(app.read("app/controllers/Main.cfc").contains("function welcome()"));
    assert!(app.read("app/views/posts/show.cfm").contains("post.heading"));
    assert!(app.json(&["inspect", "schema", "posts"], 0).to_string().contains("RenameTitleToHeadingInPosts"));
    assert!(!app.root.join("app/views/main/index.cfm").exists());
}

#[apply(test!)]
fn each_kind_of_name_has_its_references() {
    let app = pages();
    for (kind, name, expected) in [
        ("route", "PEEK", &["views/pages/preview.cfm:1:28"][..]),
        ("action", "pages#preview", &["config/routes.cfm:1:45", "controllers/Pages.cfc:2:70"]),
        ("view", "pages/row", &["views/pages/preview.cfm:1:53"]),
        ("model", "Post", &["controllers/Pages.cfc:3:49", "models/Note.cfc:1:44"]),
        ("controller", "pages", &["config/routes.cfm:1:38"]),
        ("association", "Post.notes", &["models/Note.cfc:1:68"]),
        ("column", "Post.title", &["controllers/Pages.cfc:3:71"]),
    ] {
        assert_eq!(places(&app.json(&["references", kind, name], 0)["references"]), expected, "{kind}");
    }
    assert_eq!(app.json(&["references", "route", "peak"], 2)["error"]["hint"], "Did you mean `peek`?");
}

#[apply(test!)]
fn a_rename_changes_only_the_names_and_keeps_the_url() {
    let app = pages();
    let before = app.files();
    assert_eq!(app.json(&["rename", "action", "pages#preview", "draft", "--dry-run"], 0)["applied"], false);
    assert_eq!(app.files(), before);

    let report = app.json(&["rename", "action", "pages#preview", "draft"], 0);
    assert_eq!(places(&report["review"]), ["controllers/Pages.cfc:4:50"]);
    assert_eq!(app.read("controllers/Pages.cfc"), CONTROLLER.replace("PREVIEW", "draft").replace("preview", "draft"));
    app.json(&["rename", "route", "peek", "first-look"], 0);
    app.json(&["rename", "view", "pages/_row", "shared/line"], 0);
    assert_eq!(
        app.read("views/pages/draft.cfm"),
        VIEW.replacen("peek", "first-look", 1).replace("'row'", "'/shared/line'")
    );
    assert_eq!(app.read("views/shared/_line.cfm"), "row");
    assert_eq!(
        app.json(&["trace", "GET", "/peek"], 0)["match"],
        json!({ "name": "first-look", "controller": "Pages", "action": "draft", "params": {} })
    );
}

#[apply(test!)]
fn a_refused_rename_changes_nothing() {
    let app = pages();
    let before = app.files();
    for (arguments, code) in [
        (["action", "pages#preview", "home"], "conflict"),
        (["action", "pages#preview", "a\"b"], "bad_input"),
        (["action", "pages#missing", "other"], "bad_input"),
        (["route", "peek", ""], "bad_input"),
        (["view", "pages/row", "../../row"], "bad_input"),
        (["view", "pages/preview", "other"], "conflict"),
    ] {
        assert_eq!(app.json(&[&["rename"], &arguments[..]].concat(), 2)["error"]["code"], code, "{arguments:?}");
    }
    assert_eq!(app.files(), before);
}

#[apply(test!)]
fn symbols_and_lenses_reach_a_plain_client_which_is_told_that_it_cannot_move_files() {
    let (app, path) = (pages(), "controllers/Pages.cfc");
    let mut editor = Editor::start(&app);
    editor.open(path, CONTROLLER.trim_start_matches('\u{feff}'));
    let at = json!({ "textDocument": { "uri": editor.uri(path) }, "position": { "line": 2, "character": 20 }, "newName": "a" });
    let all = |list: Value, pointer| {
        list.as_array().unwrap().iter().map(|own| own.pointer(pointer).cloned().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(
        all(editor.request("textDocument/documentSymbol", at.clone()), "/name"),
        ["config", "preview", "home", "load"]
    );
    assert_eq!(all(editor.request("workspace/symbol", json!({ "query": "s#prev" })), "/name"), ["Pages#preview"]);
    let lenses = all(editor.request("textDocument/codeLens", at.clone()), "/command/title");
    assert!(lenses.ends_with(&[json!("GET /peek"), json!("View preview.cfm")]), "{lenses:?}");
    let id = editor.begin("textDocument/rename", at);
    assert!(editor.response(id)["error"]["message"].as_str().unwrap().contains("wheels-lsp rename"));
}
