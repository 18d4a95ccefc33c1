//! What the editor extensions take from the server. extension/vscode/test drives the real editor.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_fresh, checkout, editor::Editor, program};

#[apply(test!)]
fn the_palette_in_the_vs_code_manifest_is_fresh() {
    const MANIFEST: &str = "extension/vscode/package.json";
    let mut manifest: Value = serde_json::from_slice(&fs::read(checkout().join(MANIFEST)).unwrap()).unwrap();
    manifest["version"] = env!("CARGO_PKG_VERSION").into();
    let commands = manifest["contributes"]["commands"].as_array_mut().unwrap();
    commands.retain(|command| !command["command"].as_str().unwrap().starts_with("wheels.palette."));
    let sandbox = Sandbox::empty();
    for entry in Editor::start(&sandbox).request("wheels/palette", Value::Null).as_array().unwrap() {
        commands.push(json!({ "command": entry["id"], "title": entry["title"], "category": "Wheels" }));
    }
    assert_fresh(MANIFEST, &format!("{manifest:#}\n"));
}

#[apply(test!)]
fn the_zed_manifest_is_fresh() {
    const MANIFEST: &str = "extension/zed/extension.toml";
    let mut manifest = fs::read_to_string(checkout().join(MANIFEST)).unwrap();
    for (key, value) in [("version", env!("CARGO_PKG_VERSION")), ("repository", env!("CARGO_PKG_REPOSITORY"))] {
        let line = manifest.lines().find(|line| line.starts_with(&format!("{key} = "))).unwrap();
        manifest = manifest.replacen(line, &format!("{key} = \"{value}\""), 1);
    }
    assert_fresh(MANIFEST, &manifest);
}

#[apply(test!)]
fn specs_are_listed_as_a_tree_with_the_filter_that_runs_each() {
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    assert_eq!(editor.request("wheels/apps", Value::Null)[0]["root"], json!(sandbox.root));

    let nodes = editor.request("wheels/specs", json!({ "root": sandbox.root }));
    let case = nodes.as_array().unwrap().iter().find(|node| node["name"] == "needs a title");
    let upwards = std::iter::successors(case, |node| nodes.get(node["parent"].as_u64()? as usize));
    let filters: Vec<_> = upwards.map(|node| node["filter"].as_str().unwrap()).collect();
    let file = "tests/specs/models/PostSpec.cfc";
    assert_eq!(filters, [&format!("{file}:9"), &format!("{file}:4"), file, "tests/specs/models"]);
}

#[apply(test!)]
fn names_that_are_known_are_picked() {
    let sandbox = Sandbox::blog();
    let mut editor = Editor::start(&sandbox);
    for (verb, name, expected) in [
        ("generate.many-to-many", "name", "Post"),
        ("generate.many-to-many", "other", "Post"),
        ("generate.policy", "name", "Post"),
        ("generate.snippets", "name", "pagination"),
        ("generate.route", "method", "patch"),
        ("fix", "to", "4"),
        ("install", "wheels", "2.5.1"),
    ] {
        let id = format!("wheels.palette.{verb}");
        let choices =
            editor.request("wheels/choices", json!({ "root": sandbox.root, "id": id, "name": name, "answers": {} }));
        assert!(
            choices["values"].as_array().unwrap().iter().any(|value| value["label"] == expected),
            "{verb}: {choices}"
        );
    }
}

#[apply(test!)]
fn an_updated_extension_refreshes_the_user_copy_but_makes_none() {
    let sandbox = Sandbox::blog();
    let copy = sandbox.home().join(format!("bin/wheels-lsp{}", std::env::consts::EXE_SUFFIX));
    let mut editor = Editor::start(&sandbox);
    editor.request("wheels/refreshUserCopy", Value::Null);
    assert!(!copy.exists());

    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    fs::write(&copy, "an old version").unwrap();
    editor.request("wheels/refreshUserCopy", Value::Null);
    Run::of(sandbox.inside(&copy).arg("--version")).expect(0);
}

#[apply(test!)]
fn the_workflows_pass_actionlint() {
    let actionlint = program("actionlint");
    let workflows = fs::read_dir(checkout().join(".github/workflows")).unwrap().map(|entry| entry.unwrap().path());
    Run::of(std::process::Command::new(actionlint).args(workflows)).expect(0);
}
