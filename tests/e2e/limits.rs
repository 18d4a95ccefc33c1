//! What `analyze` says of the things that it could not check, and of the findings that it does not show.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Sandbox, agent::Agent, editor::Editor};

const VIEW: &str = "app/views/posts/price.cfm";

fn blog_that_lacks_a_plugin() -> Sandbox {
    let app = Sandbox::blog();
    app.write("box.json", r#"{"installPaths": {"money": "plugins/Money/"}}"#);
    app.write(VIEW, "<cfset formatMoney(1)><cfset inventedHere()>");
    app
}

#[apply(test!)]
fn each_command_and_the_editor_name_a_plugin_that_is_not_installed() {
    let app = blog_that_lacks_a_plugin();
    for command in [&["analyze"][..], &["validate"], &["inspect", "app"]] {
        let report = app.json(command, 0);
        let limit = report["limits"].as_array().unwrap().iter().find(|limit| limit["path"] == "box.json").unwrap();
        assert_eq!(limit["line"], 1);
        assert!(limit["reason"].as_str().unwrap().contains("`money`"));
        assert!(limit["hint"].as_str().unwrap().contains("box install"));
        assert_eq!(limit["rules"][0], "unknown-function");
    }
    assert!(app.run(&["validate"]).stdout.contains("Not everything could be checked"));

    let mut editor = Editor::start(&app);
    editor.open(VIEW, "");
    let uri = editor.uri("box.json");
    let shown = editor.wait_for(|message| message["params"]["uri"] == uri);
    assert_eq!(shown["params"]["diagnostics"][0]["code"], "not-checked");
}

#[apply(test!)]
fn a_zipped_plugin_is_read_and_limits_nothing() {
    let app = blog_that_lacks_a_plugin();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("Money.cfc", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"component { function formatMoney(amount) {} }").unwrap();
    app.write("plugins/Money-1.0.zip", zip.finish().unwrap().into_inner());
    let report = app.json(&["analyze"], 0);
    assert_eq!((&report["limits"], &report["counts"]), (&json!([]), &json!({ "unknown-function": 1 })));
    assert_eq!(report["findings"][0]["message"], "There is no function `inventedHere`.");
}

fn noisy_blog() -> Sandbox {
    let app = Sandbox::blog();
    app.write("app/views/posts/a.cfm", "<cfset inventedHere()>\n".repeat(400));
    app.write("app/views/posts/z.cfm", "<cfset URLFor(route='nowhere')>\n<cfset linkTo('a', route='posts')>");
    app
}

#[apply(test!)]
fn a_long_report_shows_a_few_findings_of_each_rule_and_how_to_see_the_rest() {
    let app = noisy_blog();
    let text = app.run(&["analyze"]).expect(0).stdout;
    assert!(text.starts_with("error[") && text.contains("analyze --rules=unknown-function"), "{text}");
    assert_eq!(text.matches("warning[unknown-function]").count(), 3);
    let all = app.run(&["analyze", "--rules=unknown-function"]).expect(0).stdout;
    assert_eq!(all.matches("warning[unknown-function]").count(), 400);
}

#[apply(test!)]
fn an_agent_gets_the_counts_and_the_errors_first_and_the_diff_of_a_dry_run() {
    let app = noisy_blog();
    let mut agent = Agent::start(&app);
    let result = agent.call("analyze", json!({}));
    let (report, text) = (&result["structuredContent"], result["content"][0]["text"].as_str().unwrap());
    assert!(text.starts_with("Rule") && !text.contains(" --"), "{text}");
    assert_eq!(report["counts"]["unknown-function"], 400);
    assert_eq!(report["findings"][0]["severity"], "error");
    let listed = report["findings"].as_array().unwrap().len() as u64;
    assert_eq!(listed + report["omitted"]["unknown-function"].as_u64().unwrap(), 402);

    let preview = agent.call("fix", json!({ "dry_run": true }));
    assert!(preview["structuredContent"]["changes"][0]["diff"].as_str().unwrap().contains("+<cfset linkTo(text="));
}
