//! `trash`, and what `doctor` says of it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::support::{Sandbox, editor::Editor};

/// Returns the folder of the trash that the view went to.
fn discard_view(sandbox: &Sandbox, name: &str, bytes: usize) -> PathBuf {
    sandbox.write(&format!("app/views/posts/{name}.cfm"), "x".repeat(bytes));
    sandbox.json(&["generate", "view", "posts", name, "--force"], 0)["trash"].as_str().unwrap().into()
}

fn write_old_file(trash: &Path) -> PathBuf {
    let folder = trash.join("20200102-030405-000006");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(".mcp.json"), "{}").unwrap();
    folder
}

fn doctor_says(sandbox: &Sandbox) -> Vec<Value> {
    let health = sandbox.run(&["doctor", "--json"]).json();
    let checks = health["checks"].as_array().unwrap().iter();
    checks.filter(|check| check["name"] == "trash").map(|check| check["message"].clone()).collect()
}

#[apply(test!)]
fn is_listed_and_emptied_only_with_consent() {
    let sandbox = Sandbox::blog();
    assert_eq!(sandbox.json(&["trash"], 0)["summary"], "The trash is empty.");
    sandbox.json(&["trash", "empty"], 0);
    discard_view(&sandbox, "one", 1024);
    let folder = discard_view(&sandbox, "two", 512);

    let listed = sandbox.json(&["trash", "list"], 0);
    assert_eq!((&listed["files"], &listed["bytes"]), (&json!(2), &json!(1536)));
    assert_eq!(listed["entries"][1]["folder"], json!(folder));
    assert_eq!(listed["entries"][1]["files"], json!(["app/views/posts/two.cfm"]));
    assert_eq!(doctor_says(&sandbox), ["This app's trash holds 2 files (1.5 KB)."]);

    let before = sandbox.files();
    assert_eq!(sandbox.json(&["trash", "empty"], 2)["error"]["code"], "needs_consent");
    assert_eq!(sandbox.json(&["trash", "empty", "--dry-run", "--yes"], 0)["applied"], false);
    assert_eq!(sandbox.json(&["trash"], 0), listed);
    assert_eq!(sandbox.json(&["trash", "empty", "--yes"], 0)["summary"], "Deleted 2 files (1.5 KB) from the trash.");
    assert!(!folder.exists());
    assert_eq!(doctor_says(&sandbox), ["This app's trash is empty (0 bytes)."]);
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn other_apps_and_recent_files_go_only_when_asked_for() {
    let sandbox = Sandbox::blog();
    let recent = discard_view(&sandbox, "one", 10);
    let old = write_old_file(recent.parent().unwrap());
    let of_deleted_app = write_old_file(&sandbox.home().join("apps/gone-0123456789ab/trash"));
    let what_is_left = || [&recent, &old, &of_deleted_app].map(|folder| folder.exists());
    assert_eq!(sandbox.json(&["trash"], 0)["entries"][0]["time"], "2020-01-02T03:04:05Z");
    assert_eq!(doctor_says(&sandbox)[1], "The trash of all apps holds 3 files (14 bytes).");

    sandbox.json(&["trash", "empty", "--older-than=30", "--yes"], 0);
    assert_eq!(what_is_left(), [true, false, true]);
    fs::remove_dir_all(sandbox.root.join("config")).unwrap();
    fs::remove_dir_all(sandbox.root.join("app")).unwrap();
    assert!(sandbox.json(&["trash", "empty", "--yes"], 3)["error"]["hint"].as_str().unwrap().contains("--all"));
    sandbox.json(&["trash", "empty", "--all", "--yes"], 0);
    assert_eq!(what_is_left(), [false; 3]);
}

#[apply(test!)]
fn consent_does_not_cover_what_arrived_after_the_preview() {
    let sandbox = Sandbox::blog();
    discard_view(&sandbox, "one", 10);
    let mut editor = Editor::start(&sandbox);
    editor.execute("wheels.trash", json!({ "action": "empty", "dry_run": true }));
    discard_view(&sandbox, "two", 10);
    editor.execute("wheels.trash", json!({ "action": "empty", "yes": true }));
    assert_eq!(sandbox.json(&["trash"], 0)["files"], 2);
}

#[cfg(unix)]
#[apply(test!)]
fn emptying_follows_no_link() {
    let sandbox = Sandbox::blog();
    let folder = discard_view(&sandbox, "one", 10);
    for link in [folder.join("link"), folder.with_file_name("link")] {
        std::os::unix::fs::symlink(sandbox.root.join("app"), link).unwrap();
    }
    let before = sandbox.files();
    assert_eq!(sandbox.json(&["trash", "empty", "--yes"], 0)["files"], 2);
    assert_eq!(sandbox.files(), before);
}
