//! What goes wrong on Windows first: pipes, letters outside the code page, open files, device names and URIs.
//! `scripts/test-windows` runs these under Wine.

use std::fs;

use serde_json::json;

use crate::support::{BINARY, Run, Sandbox, editor::Editor, framework, http::get, java};

/// No single code page of Windows has all these letters.
const FOREIGN_NAME: &str = "Łódź 日本";

#[apply(test!)]
fn the_main_job_runs_behind_a_pipe_in_a_folder_with_any_letters() {
    framework();
    java();
    let mut app = Sandbox::empty_in(FOREIGN_NAME);
    app.json(&["new", "blog"], 0);
    app.root.push("blog");
    app.json(&["generate", "scaffold", "Post", "title:required", "body:text"], 0);

    // This reads both pipes to their end. An engine that held one would have had to end first.
    let (shell, flag) = if cfg!(windows) { ("cmd", "/c") } else { ("sh", "-c") };
    let folder = std::path::Path::new(BINARY).parent().unwrap().to_owned();
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let migrated = Run::of(app.inside(shell).args([flag, "wheels-lsp migrate 2>&1"]).env("PATH", path)).expect(0);
    assert!(migrated.stdout.contains("Applied 1 migration"), "{}", migrated.stdout);
    assert_eq!(app.json(&["engine", "status"], 0)["running"], true);

    assert_eq!(app.json(&["test"], 0)["failed"], 0);
    app.json(&["eval", &format!("model('Post').create(title='{FOREIGN_NAME}')"), "--commit", "--yes"], 0);
    assert_eq!(app.json(&["db", "query", "SELECT title FROM posts"], 0)["rows"], json!([[FOREIGN_NAME]]));
    app.json(&["db", "dump"], 0);
    app.json(&["db", "diff"], 0);
    app.json(&["crawl"], 0);

    app.replace("app/controllers/Main.cfc", "index() {", "index() { writeLog('Came by'); throw('Broken');");
    assert_eq!(app.json(&["request", "GET", "/"], 1)["problems"][0]["path"], "app/controllers/Main.cfc");
    assert!(app.json(&["logs"], 0)["entries"].to_string().contains("Came by"));
    let covered = app.json(&["test", "--coverage"], 1)["coverage"].to_string();
    assert!(covered.contains("app/controllers/Posts.cfc"), "{covered}");

    let address = app.json(&["serve", "--detach", "--port=0"], 0)["url"].as_str().unwrap().replace("http://", "");
    assert!(get(&address, "/posts", "").starts_with("HTTP/1.1 200"));
    assert!(get(&address, "/stylesheets/app.css", "").contains("text/css"));
    assert_eq!(app.json(&["serve", "stop"], 0)["running"], false);
    app.json(&["engine", "stop"], 0);
    assert_eq!(app.json(&["engine", "status"], 0)["running"], false);
}

#[apply(test!)]
fn a_name_in_another_letter_case_is_reported_as_the_disk_has_it() {
    let app = Sandbox::blog();
    let refused = app.json(&["generate", "model", "POST"], 2);
    assert!(refused["error"]["message"].as_str().unwrap().contains("app/models/Post.cfc"), "{refused}");
}

#[apply(test!)]
fn diagnostics_are_cleared_under_the_uri_that_they_had() {
    let app = Sandbox::blog();
    let (path, broken) = ("app/models/Broken.cfc", "component { function ( }");
    app.write(path, broken);
    let mut editor = Editor::start(&app);
    let usual = editor.uri(path);
    let other = usual.replace("Broken", "%42roken");
    let wait_for = |editor: &mut Editor, uri: &str, is_clear: bool| {
        editor.wait_for(|message| {
            let diagnostics = message["params"]["diagnostics"].as_array();
            message["params"]["uri"] == uri && diagnostics.is_some_and(|all| all.is_empty() == is_clear)
        });
    };
    let document = json!({ "uri": other, "languageId": "cfml", "version": 1, "text": broken });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    wait_for(&mut editor, &other, false);

    fs::remove_file(app.root.join(path)).unwrap();
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": other } }));
    wait_for(&mut editor, &other, true);
}

#[cfg(windows)]
#[apply(test!)]
fn the_name_of_a_device_is_refused() {
    let app = Sandbox::blog();
    let before = app.files();
    for line in ["generate view posts aux", "generate model Con", "generate controller nul/Posts", "new aux"] {
        let refused = app.json(&line.split(' ').collect::<Vec<_>>(), 2);
        assert!(refused["error"]["message"].as_str().unwrap().contains("for a device"), "{line}: {refused}");
    }
    assert_eq!(app.files(), before);
}

#[cfg(windows)]
#[apply(test!)]
fn a_file_that_is_held_open_is_waited_for_and_then_named() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_WRITE: u32 = 3;

    let app = Sandbox::blog();
    let before = app.files();
    let held = fs::File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(app.root.join("config/routes.cfm"));
    let error = app.json(&["generate", "route", "tags"], 1)["error"].take();
    assert!(error["hint"].as_str().unwrap().contains("has the file open"), "{error}");
    assert_eq!(app.files(), before);

    let mut writer = app.command(&["generate", "route", "tags"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    let is_draft = |entry: fs::DirEntry| entry.file_name().to_string_lossy().ends_with(".new");
    crate::support::wait_until(|| fs::read_dir(app.root.join("config")).unwrap().flatten().any(is_draft));
    drop(held.unwrap());
    assert!(writer.wait().unwrap().success());
    assert!(app.read("config/routes.cfm").contains("tags"));
}
