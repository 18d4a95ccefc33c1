//! What a released version has stored still opens, and means the same. tests/formats/README.md describes the samples.

use std::{
    fs,
    path::{Path, PathBuf},
};

use project::App;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wheels::{BackendChoice, Snapshot};

use crate::support::{BINARY, Run, Sandbox, agent::Agent, checkout, copy_folder, files_in, java};

fn sample(name: &str) -> PathBuf {
    checkout().join("tests/formats/v1").join(name)
}

fn app_with(samples: &[&str]) -> Sandbox {
    let app = Sandbox::empty();
    ["base"].iter().chain(samples).for_each(|name| copy_folder(&sample(name), &app.root));
    app
}

/// Its name is part of the format: with another, the trash and the journal would be lost.
fn own_folder(app: &Sandbox) -> PathBuf {
    let hash = Sha256::digest(app.root.as_os_str().as_encoded_bytes());
    let hash = hex::encode(&hash[..6]);
    app.home().join("apps").join(format!("myblog-{hash}"))
}

/// Only for the rules that the samples are about, so that a new rule changes nothing here.
fn findings(app: &Sandbox, more: &[&str]) -> Vec<String> {
    const RULES: [&str; 4] = ["unknown-column", "lower-case-direction", "unescaped-output", "unknown-route"];
    let report = Run::of(app.command(&["analyze", "--json"]).args(more)).json();
    assert!(report["warnings"].is_null() && report["error"].is_null(), "{report}");
    let line = |finding: &Value| {
        let (rule, severity) = (finding["rule"].as_str().unwrap(), finding["severity"].as_str().unwrap());
        (RULES.contains(&rule) || rule.contains("ignore")).then(|| format!("{} {rule} {severity}", finding["line"]))
    };
    report["findings"].as_array().unwrap().iter().filter_map(line).collect()
}

#[apply(test!)]
fn project_settings() {
    let app = app_with(&["findings", "settings"]);
    let columns = [3, 7, 8].map(|line| format!("{line} unknown-column warning"));
    assert_eq!(
        findings(&app, &[]),
        [&columns[..], &["2 unescaped-output error".into(), "3 unknown-route hint".into()]].concat()
    );

    let options = Snapshot::of(App::at(&app.root).unwrap()).options();
    let options = options.as_ref().as_ref().unwrap();
    assert_eq!(options.backend, Some(BackendChoice::Server));
    assert_eq!(options.server_url.as_deref(), Some("http://127.0.0.1:8080/blog"));
    assert_eq!(options.lucee_built_ins, Some(false));
}

#[apply(test!)]
fn a_baseline_hides_its_findings_and_no_others() {
    let app = app_with(&["findings", "baseline"]);
    assert_eq!(findings(&app, &["--no-baseline"]).len(), 6);
    assert_eq!(findings(&app, &[]), [""; 0]);

    app.replace("app/models/Post.cfc", "function twice() {", "function thrice() { findAll(order=\"rank\");");
    let [one_more] = &findings(&app, &[])[..] else { panic!("the count of `rank` is lost") };
    assert!(one_more.ends_with("unknown-column error"), "{one_more}");
}

#[apply(test!)]
fn pruning_a_first_baseline_ties_it_to_statements_and_accepts_nothing() {
    let app = app_with(&["findings", "baseline"]);
    app.replace(
        "app/models/Post.cfc",
        "function twice() {",
        "function other() { findAll(order=\"gone\"); } function twice() {",
    );
    let before = findings(&app, &[]);
    assert_eq!(before.len(), 1);
    assert_eq!(app.json(&["fix", "--baseline", "--prune"], 0)["dropped"], json!([]));
    assert!(app.read("wheels-lsp-baseline.json").contains("\"version\": 2"));
    assert_eq!(findings(&app, &[]), before);
}

#[apply(test!)]
fn a_second_baseline_hides_its_findings_and_follows_a_file() {
    let app = app_with(&["findings", "../v2/baseline"]);
    assert_eq!(findings(&app, &[]), [""; 0]);
    fs::rename(app.root.join("app/views/posts/index.cfm"), app.root.join("app/views/posts/list.cfm")).unwrap();
    assert_eq!(findings(&app, &[]), [""; 0]);
}

#[apply(test!)]
fn ignore_comments() {
    assert_eq!(findings(&app_with(&["ignore-comments"]), &[]), ["9 unknown-column error"]);
}

/// The files that the generators with a template write, without the migrations, whose names hold the time.
fn generated(app: &Sandbox) -> Vec<(String, String)> {
    let mut files = Vec::new();
    for line in ["scaffold Car name", "api-resource Boat name", "controller Pages about", "helper Text shout"] {
        let report = app.json(&Vec::from_iter(["generate"].into_iter().chain(line.split(' '))), 0);
        let paths = report["changes"].as_array().unwrap().iter().map(|change| change["path"].as_str().unwrap());
        files.extend(paths.filter(|path| !path.contains("migrations")).map(|path| (path.into(), app.read(path))));
    }
    files
}

#[apply(test!)]
fn copied_templates_count_once_they_are_changed() {
    assert_eq!(generated(&app_with(&["templates"])), generated(&app_with(&[])));

    let (app, templates) = (app_with(&["templates"]), files_in(&sample("templates")));
    let mark = |path: &Path| format!("<!--- From {} --->", path.display());
    for path in &templates {
        let name = path.to_str().unwrap();
        app.write(name, format!("{}\n{}", mark(path), app.read(name)));
    }
    let files = generated(&app);
    for template in &templates {
        assert!(files.iter().any(|(_, text)| text.contains(&mark(template))), "{} is not used", template.display());
    }
    for (path, text) in &files {
        assert!(!text.contains("{{") && !text.contains("|ObjectName"), "{path}:\n{text}");
    }
}

const CLIENTS: [&str; 7] = ["claude", "cursor", "opencode", "vscode", "zed", "codex", "gemini"];

#[apply(test!)]
fn each_clients_entry_is_current_and_can_be_removed() {
    let binary = std::path::absolute(BINARY).unwrap();
    for (name, path) in [("clients", binary.parent().unwrap()), ("clients-with-user-copy", Path::new(""))] {
        let (app, files) = (app_with(&[name]), files_in(&sample(name)));
        let files: Vec<_> = files.iter().map(|file| file.to_str().unwrap()).collect();
        let copy = app.home().join("bin").join(Path::new(BINARY).file_name().unwrap());
        let copy = copy.to_str().unwrap().replace('\\', "\\\\");
        files.iter().for_each(|file| app.write(file, app.read(file).replace("PER_USER_FOLDER/bin/wheels-lsp", &copy)));
        let setup =
            |more: &[&str]| Run::of(app.command(&["setup"]).args(CLIENTS).args(more).env("PATH", path)).expect(0);

        let before = app.files();
        setup(&[]);
        assert!(app.files() == before, "{name} was rewritten");
        setup(&["--check"]);
        setup(&["--remove"]);
        for file in files {
            assert!(!fs::read_to_string(app.root.join(file)).unwrap_or_default().contains("wheels"), "{file}");
        }
    }
}

fn with_user_settings() -> Sandbox {
    let sandbox = Sandbox::empty();
    copy_folder(&sample("user"), &sandbox.home());
    sandbox
}

#[apply(test!)]
fn the_users_settings_switch_a_drop_in_tool_on() {
    let listed = with_user_settings().run(&["mcp", "wheels", "--once", "tools/list"]).expect(0).json();
    let tool = listed["result"]["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == "count_posts").unwrap();
    assert_eq!(tool["description"], "Tell the agent what this tool does, and when to use it.");
    let text = json!({"type": "string", "description": "What to repeat."});
    assert_eq!(
        (&tool["inputSchema"]["properties"]["text"], &tool["inputSchema"]["required"]),
        (&text, &json!(["text"]))
    );
}

#[apply(test!)]
fn a_drop_in_tool_runs_within_the_users_time_limit() {
    java();
    let sandbox = with_user_settings();
    let endless = "component extends='Tool' { variables.name = 'endless'; variables.description = 'Loops.';
        variables.inputSchema = {type: 'object'}; function exec(args) { while (true) sleep(10); } }";
    fs::write(sandbox.home().join("tools/Endless.cfc"), endless).unwrap();
    let mut agent = Agent::with(&sandbox, &["mcp", "lucee"]);
    assert_eq!(agent.call("count_posts", json!({"text": "é"}))["content"][0]["text"], "é");
    let stopped = agent.request("tools/call", json!({"name": "endless", "arguments": {}}));
    assert!(stopped["error"]["message"].as_str().unwrap().contains("after 8 s"), "{stopped}");
}

#[apply(test!)]
fn the_trash_is_listed_and_emptied() {
    let app = app_with(&[]);
    let trash = own_folder(&app).join("trash");
    copy_folder(&sample("trash"), &trash);
    let entries = app.json(&["trash", "list"], 0)["entries"].take();
    assert_eq!(entries[0]["time"], "2026-12-29T12:05:50Z");
    assert_eq!(entries[0]["files"], json!(["app/controllers/Posts.cfc", "app/views/posts/index.cfm"]));
    let kept = Path::new(entries[0]["folder"].as_str().unwrap()).join("app/controllers/Posts.cfc");
    assert_eq!(fs::read_to_string(kept).unwrap(), app.read("app/controllers/Posts.cfc"));

    app.json(&["trash", "empty", "--yes"], 0);
    assert!(files_in(&trash).is_empty());
}

#[apply(test!)]
fn a_plan_that_was_cut_off_is_undone_from_its_journal() {
    for name in ["journals/destroy", "journals/rename"] {
        let app = Sandbox::empty();
        copy_folder(&sample(name).join("app"), &app.root);
        let journal = own_folder(&app).join("journal.json");
        fs::create_dir_all(own_folder(&app)).unwrap();
        fs::copy(sample(name).join("journal.json"), &journal).unwrap();

        let report = app.json(&["generate", "tool", "unrelated"], 0);
        assert!(report["warnings"][0].as_str().unwrap().ends_with("are now undone."), "{report}");
        let mut files = app.files();
        files.remove(Path::new(report["changes"][0]["path"].as_str().unwrap()));
        assert_eq!(files, app_with(&[]).files(), "{name}");
        assert!(!journal.exists());
    }
}
