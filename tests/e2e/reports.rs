//! `doctor`, `info`, `stats` and `notes`.

use std::fs;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The warnings and errors about the app itself. Those about the machine vary.
fn complaints(report: &Value) -> Vec<String> {
    let is_complaint = |check: &&Value| {
        ["warning", "error"].iter().any(|status| check["status"] == *status)
            && !["java", "engine", "mcp"].iter().any(|name| check["name"] == *name)
    };
    let checks = report["checks"].as_array().unwrap().iter().filter(is_complaint);
    checks.map(|check| format!("{} {}", check["status"], check["name"]).replace('"', "")).collect()
}

#[apply(test!)]
fn doctor_passes_a_whole_app() {
    let sandbox = Sandbox::blog_on_wheels();
    assert_eq!(complaints(&sandbox.json(&["doctor"], 0)), [""; 0]);
}

#[apply(test!)]
fn doctor_fails_on_what_keeps_the_app_from_starting_and_writes_nothing() {
    let sandbox = Sandbox::blog();
    assert_eq!(complaints(&sandbox.json(&["doctor"], 1)), ["error framework"]);

    fs::remove_file(sandbox.root.join("public/Application.cfc")).unwrap();
    sandbox.replace("config/routes.cfm", "main##index", "main#index");
    sandbox
        .write("config/settings.cfm", "<!--- set(dataSourceName=\"blog\") ---><cfset set(dataSourceName=\"other\")>");
    sandbox.write("wheels-lsp.toml", "colour = true");
    for plugin in ["Loud", "Shout"] {
        let code = "component { function init() { return this; } function shout() {} }";
        sandbox.write(&format!("plugins/{plugin}/{plugin}.cfc"), code);
    }
    let before = sandbox.files();
    let datasource = "warning datasource";
    assert_eq!(
        complaints(&sandbox.json(&["doctor"], 1)),
        [
            "error layout",
            "error layout",
            "error framework",
            "warning packages",
            "error settings",
            datasource,
            datasource
        ]
    );
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn info_reads_the_settings_and_not_their_comments() {
    let sandbox = Sandbox::blog();
    sandbox.write(
        "config/settings.cfm",
        "<cfscript>\n// set(dataSourceName=\"old\");\nSET(datasourcename='new');\n</cfscript>",
    );
    sandbox.write("app/models/billing/Invoice.cfc", "component extends=\"app.models.Model\" {}");
    let report = sandbox.json(&["info"], 0);
    let facts = ["datasource", "environment", "models", "controllers", "migrations", "wheelsInstalled"];
    assert_eq!(json!(facts.map(|key| &report[key])), json!(["new", "development", 2, 2, 1, false]));
    assert_eq!(report["routes"], sandbox.json(&["routes"], 0)["routes"].as_array().unwrap().len());
    assert_eq!(Sandbox::empty().json(&["info"], 3)["error"]["code"], "no_app");
}

#[apply(test!)]
fn stats_tells_code_from_comments() {
    let sandbox = Sandbox::blog();
    fs::remove_file(sandbox.root.join("app/models/Model.cfc")).unwrap();
    sandbox.write("app/models/Post.cfc", "/*\r\n one\r\n*/\r\ncomponent {\r\n\r\n\tx = \"// text\"; // two\r\n}\r\n");
    let report = sandbox.json(&["stats", "--verbose"], 0);
    let models = json!({ "name": "Models", "files": 1, "code": 3, "comments": 3, "blanks": 1, "lines": 7 });
    assert_eq!(report["categories"][1], models);
    assert_eq!(report["largest"][0]["name"], "public/Application.cfc");
}

#[apply(test!)]
fn notes_come_from_comments_alone() {
    let sandbox = Sandbox::blog();
    let model =
        "component {\n/*\n * todo: split\n */\nx = \"// TODO not this\"; // FIXME soon\n// TODOS, HACK: later\n}";
    sandbox.write("app/models/Post.cfc", model);
    sandbox.write("app/views/posts/new.cfm", "<p>TODO list</p>\n<!--- OPTIMIZE cache --->\n<!-- TODO style -->");
    let notes = |arguments: &[&str]| sandbox.run(&[&["notes"], arguments].concat()).expect(0).stdout;
    let expected = "TODO (2):\n  app/models/Post.cfc:3 -- split\n  app/views/posts/new.cfm:3 -- style\n\
                    FIXME (1):\n  app/models/Post.cfc:5 -- soon\n\
                    OPTIMIZE (1):\n  app/views/posts/new.cfm:2 -- cache\n4 annotations.\n";
    assert_eq!(notes(&[]), expected);
    assert!(notes(&["--custom=hack"]).ends_with("HACK (1):\n  app/models/Post.cfc:6 -- later\n5 annotations.\n"));
    assert_eq!(notes(&["--annotations=BUG"]), "No annotations found.\n");
}
