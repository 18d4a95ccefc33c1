//! The baseline as a gate for CI: old findings wait, and new ones are reported on their lines.

use std::fs;

use serde_json::{Value, json};

use crate::support::Sandbox;

const BASELINE: &str = "wheels-lsp-baseline.json";
const JOBS: &str = "app/controllers/Jobs.cfc";
const INJECTION: &str = r#"model("Post").deleteAll(where="id = #params.key#");"#;

fn jobs(list: &str, purge: &str) -> String {
    let action = |name: &str, body: &str| format!("function {name}() {{ {body} renderNothing(); }}");
    format!("component extends=\"Controller\" {{\n{}\n{}\n}}", action("list", list), action("purge", purge))
}

fn baselined_blog() -> Sandbox {
    let app = Sandbox::blog();
    app.write(JOBS, jobs("", INJECTION));
    app.json(&["fix", "--baseline"], 0);
    app
}

fn places(rows: &Value) -> Vec<String> {
    let place = |row: &Value| format!("{}:{} {}", row["path"], row["line"], row["rule"]).replace('"', "");
    rows.as_array().unwrap().iter().map(place).collect()
}

#[apply(test!)]
fn a_mended_fault_does_not_cover_for_a_new_one() {
    let app = baselined_blog();
    assert_eq!(app.json(&["analyze", "--strict"], 0)["baselined"], 1);
    assert_eq!(app.json(&["analyze", "--no-baseline"], 0)["findings"].as_array().unwrap().len(), 1);

    app.write(JOBS, jobs(INJECTION, ""));
    let new = [format!("{JOBS}:2 interpolated-where")];
    let report = app.json(&["analyze", "--strict"], 1);
    assert_eq!(places(&report["findings"]), new);
    assert_eq!(report["stale"][0]["function"], "purge");
    assert!(report["summary"].as_str().unwrap().contains("--prune` drops 1 accepted finding"), "{report}");

    let pruned = app.json(&["fix", "--baseline", "--prune"], 0);
    assert_eq!((&pruned["accepted"], &pruned["dropped"]), (&json!([]), &report["stale"]));
    let report = app.json(&["analyze", "--strict"], 1);
    assert_eq!((places(&report["findings"]), &report["stale"]), (new.to_vec(), &Value::Null));

    let preview = app.run(&["fix", "--baseline", "--dry-run"]).expect(0).stdout;
    assert!(preview.contains(&format!("Newly accepted:\n  {JOBS}:2")), "{preview}");
    assert_eq!(places(&app.json(&["fix", "--baseline"], 0)["accepted"]), new);
    app.json(&["analyze", "--strict"], 0);
}

#[apply(test!)]
fn a_moved_file_keeps_its_entries_and_a_deleted_one_leaves_them_stale() {
    let (app, moved) = (baselined_blog(), "app/controllers/Tasks.cfc");
    fs::rename(app.root.join(JOBS), app.root.join(moved)).unwrap();
    assert_eq!(app.json(&["analyze", moved, "--strict"], 0)["baselined"], 1);
    assert_eq!(app.json(&["fix", "--baseline", "--prune"], 0)["dropped"], json!([]));
    assert!(app.read(BASELINE).contains(moved));

    fs::remove_file(app.root.join(moved)).unwrap();
    assert_eq!(app.json(&["analyze", "--strict"], 0)["stale"][0]["path"], moved);
    assert_eq!(app.json(&["analyze", "views"], 0)["stale"], Value::Null);
}

#[apply(test!)]
fn pruning_keeps_what_a_syntax_error_hides() {
    let app = baselined_blog();
    app.write(JOBS, jobs("", &INJECTION.replace(");", ";")));
    assert_eq!(app.json(&["fix", "--baseline", "--prune"], 0)["dropped"], json!([]));
    app.write(JOBS, jobs("", INJECTION));
    app.json(&["analyze", "--strict"], 0);
}

#[apply(test!)]
fn a_baseline_that_cannot_be_read_is_named_and_can_be_written_anew() {
    let app = baselined_blog();
    for (text, cause) in
        [("{\n<<<<<<< HEAD", "wheels-lsp-baseline.json:2"), (r#"{"version": 3}"#, "a newer wheels-lsp")]
    {
        app.write(BASELINE, text);
        for command in [&["analyze"][..], &["fix", "--baseline", "--prune"]] {
            assert!(app.run(command).expect(2).stderr.contains(cause));
        }
    }
    app.json(&["fix", "--baseline"], 0);
    app.json(&["analyze", "--strict"], 0);
    app.run(&["fix", "--prune"]).expect(2);
}
