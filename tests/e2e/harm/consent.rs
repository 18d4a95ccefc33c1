//! Consent is given to one plan.

use serde_json::json;

use super::*;
use crate::support::{agent::Agent, editor::Editor};

const NEWER: &str = "20270101000000";

fn app_with_two_migrations() -> Sandbox {
    let app = Sandbox::blog_on_wheels();
    migration(&app, NEWER, "execute('CREATE TABLE tags (id INT)');", "dropTable('tags');");
    app.json(&["migrate"], 0);
    app
}

#[apply(test!)]
fn an_editor_asks_again_when_the_plan_has_changed() {
    let app = app_with_two_migrations();
    let mut editor = Editor::start(&app);
    let id = editor
        .begin("workspace/executeCommand", json!({"command": "wheels.migrate", "arguments": [{"action": "down"}]}));
    let first = editor.next_question();
    assert_says(&first["params"]["message"], NEWER);

    app.json(&["migrate", "down", "--yes"], 0);
    editor.reply(&first, "Yes");
    let second = editor.next_question();
    assert_says(&second["params"]["message"], "create_posts_table");
    assert_eq!(app.json(&["db", "version"], 0)["version"], "20260101120000");
    editor.reply(&second, "Yes");
    assert_eq!(editor.response(id)["result"]["reverted"], json!(["20260101120000"]));
}

#[apply(test!)]
fn an_agents_yes_counts_for_the_plan_that_it_was_shown() {
    let app = app_with_two_migrations();
    let mut agent = Agent::start(&app);
    let mut call = |tool, arguments| agent.call(tool, arguments)["structuredContent"].clone();
    let (down, agreed) = (json!({"action": "down"}), json!({"yes": true, "action": "down"}));

    for shown in [down.clone(), json!({"action": "down", "dry_run": true})] {
        call("migrate", shown);
        app.json(&["migrate", "down", "--yes"], 0);
        let again = call("migrate", agreed.clone());
        assert_eq!(again["error"]["code"], "needs_consent");
        assert_says(&again["summary"], "The plan has changed");
        assert_eq!(call("migrate", agreed.clone())["reverted"], json!(["20260101120000"]));
        app.json(&["migrate"], 0);
    }

    call("migrate", down);
    migration(&app, NEWER, "execute('CREATE TABLE tags (id INT)');", "dropTable('tags'); dropTable('posts');");
    assert_eq!(call("migrate", agreed)["error"]["code"], "needs_consent");

    // A drop that only shows as it runs is asked about, and then made.
    evaluate(&app, "model('Post').create(title='Mine').id");
    migration(&app, "20270202000000", "dropTable(reverse('stsop'));", "");
    assert_eq!(call("migrate", json!({}))["error"]["code"], "needs_consent");
    assert_eq!(call("migrate", json!({"yes": true}))["migrated"], json!(["20270202000000"]));

    app.write(".env", "WHEELS_ENV=production");
    assert_eq!(call("db", json!({"action": "version"}))["error"]["code"], "needs_consent");
    app.replace("config/app.cfm", "development.sqlite", "other.sqlite");
    assert_says(&call("db", json!({"action": "version", "yes": true}))["error"], "other.sqlite");
    assert_eq!(call("db", json!({"action": "version", "yes": true}))["version"], "0");
}

#[apply(test!)]
fn the_same_holds_for_files() {
    let app = Sandbox::blog();
    let mut agent = Agent::start(&app);
    let mut destroy =
        |force: bool| agent.call("destroy", json!({"name": "Post", "force": force}))["structuredContent"].clone();
    destroy(false);
    app.replace("app/models/Post.cfc", "function config", "function precious() {} function config");
    assert_eq!(destroy(true)["error"]["code"], "needs_consent");
    assert_eq!(destroy(true)["applied"], true);
}
