//! `routes`, `inspect`, `trace` and `docs`.

use serde_json::{Value, json};

use crate::support::{Sandbox, agent::Agent};

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[apply(test!)]
fn routes_are_listed_with_their_places() {
    let app = Sandbox::blog();
    let report = app.json(&["routes", "posts#show"], 0);
    assert_eq!(report["complete"], true);
    assert_eq!(
        report["routes"][1],
        json!({"name": "post", "methods": "get", "pattern": "/posts/[key]", "controller": "posts", "action": "show", "path": "config/routes.cfm", "line": 3})
    );
    assert!(app.run(&["routes"]).expect(0).stdout.contains("/posts/[key](.[format])"));
    app.replace("config/routes.cfm", "name=\"posts\"", "name=application.section");
    assert_eq!(app.json(&["routes"], 0)["complete"], false);
}

#[apply(test!)]
fn a_request_is_traced_to_its_templates() {
    let app = Sandbox::blog();
    app.replace(
        "app/controllers/Posts.cfc",
        "function index",
        "function config() { filters('load'); } private function load() {} function index",
    );
    app.write("app/views/posts/show.cfm", "<cfoutput>#includePartial('byline')#</cfoutput>");
    app.write("app/views/posts/_byline.cfm", "<cfoutput>#includePartial('byline')#</cfoutput>");
    let report = app.json(&["trace", "get", "http://localhost:8080/index.cfm/posts/a%20b?page=2"], 0);
    assert_eq!(
        report["match"],
        json!({"name": "post", "controller": "Posts", "action": "show", "params": {"key": "a b"}})
    );
    assert_eq!(
        column(&report["steps"], "kind"),
        ["route", "filter", "action", "view", "partial", "redirect", "layout"]
    );
    assert_eq!(report["steps"][4]["path"], "app/views/posts/_byline.cfm");
}

#[apply(test!)]
fn routes_and_trace_show_middleware_and_the_way_around_it() {
    let app = Sandbox::blog();
    app.write(
        "config/routes.cfm",
        "<cfscript>mapper().scope(path='staff', middleware=['app.middleware.Auth'])\n\
         .get(name='all', to='posts##index').end()\n.wildcard().end();</cfscript>",
    );
    let bypass = json!({
        "method": "GET", "url": "/posts/index", "skips": ["app.middleware.Auth"], "path": "config/routes.cfm", "line": 3
    });
    let route = &app.json(&["routes", "staff"], 0)["routes"][0];
    assert_eq!((&route["middleware"], &route["bypass"]), (&json!(["app.middleware.Auth"]), &bypass));
    let text = app.run(&["routes"]).expect(0).stdout;
    assert!(text.contains("GET /posts/index reaches posts#index without app.middleware.Auth"), "{text}");

    let guarded = app.json(&["trace", "GET", "/staff/all"], 0);
    assert_eq!((&guarded["steps"][1]["kind"], &guarded["bypass"]), (&json!("middleware"), &bypass));
    assert_eq!(app.json(&["trace", "GET", "/posts/index"], 0)["skips"], json!(["app.middleware.Auth"]));
}

#[apply(test!)]
fn a_miss_names_the_nearest_routes() {
    let app = Sandbox::blog();
    let report = app.json(&["trace", "DELETE", "/posts/1"], 0);
    assert_eq!(report["match"], Value::Null);
    assert_eq!(
        (&report["nearest"][0]["name"], &report["nearest"][0]["reason"]),
        (&json!("post"), &json!("it takes only GET"))
    );
    assert_eq!(app.json(&["trace", "GTE", "/"], 2)["error"]["hint"], "Did you mean `GET`?");
}

#[apply(test!)]
fn each_part_of_the_app_can_be_inspected() {
    let app = Sandbox::blog();
    assert_eq!(app.json(&["inspect"], 0)["models"], json!(["Post"]));
    let post = &app.json(&["inspect", "model", "post"], 0)["models"][0];
    assert_eq!(
        (&post["table"], &post["primaryKey"], &post["complete"]),
        (&json!("posts"), &json!(["id"]), &json!(true))
    );
    let schema = app.json(&["inspect", "schema", "posts"], 0);
    assert_eq!(json!(column(&schema["tables"][0]["columns"], "name")), post["properties"]);
    let show = &app.json(&["inspect", "controller", "posts"], 0)["controllers"][0]["actions"][1];
    assert_eq!((&show["urls"], &show["view"]), (&json!(["GET /posts/[key]"]), &json!("app/views/posts/show.cfm")));
    assert_eq!(app.json(&["inspect", "file", "app/controllers/Posts.cfc"], 0)["models"], json!(["Post"]));
    assert_eq!(app.json(&["inspect", "model", "Psot"], 2)["error"]["hint"], "Did you mean `Post`?");
    app.json(&["inspect", "file", "../outside.cfm"], 2);
}

#[apply(test!)]
fn an_agent_sees_its_own_edits_on_the_next_call() {
    let app = Sandbox::blog();
    let mut agent = Agent::start(&app);
    let mut models = || agent.call("inspect", json!({"action": "model"}))["structuredContent"]["models"].clone();
    assert_eq!(column(&models(), "table"), ["posts"]);
    for table in ["aaa", "bbb"] {
        app.write(
            "app/models/Tag.cfc",
            format!(r#"component extends="Model" {{ function config() {{ table("{table}"); }} }}"#),
        );
        assert_eq!(column(&models(), "table"), ["posts", table]);
    }
}

#[apply(test!)]
fn docs_fall_back_to_signatures_without_wheels() {
    let app = Sandbox::blog();
    let report = app.json(&["docs", "HASMANY"], 0);
    assert_eq!(
        (&report["installed"], &report["functions"][0]["parameters"][0]["name"]),
        (&json!(false), &json!("name"))
    );
    assert!(column(&app.json(&["docs", "validates", "length"], 0)["functions"], "name").contains(&"validatesLengthOf"));
    assert_eq!(app.json(&["docs", "hasMnay"], 2)["error"]["hint"], "Did you mean `hasMany`?");
}

#[apply(test!)]
fn docs_come_from_the_installed_wheels_and_follow_it() {
    let app = Sandbox::blog();
    app.write("vendor/wheels/Model.cfc", "component {}");
    let description = || app.json(&["docs", "moor"], 0)["functions"][0]["description"].clone();
    for text in ["Ties up.", "Ties up well."] {
        app.write("vendor/wheels/model/boats.cfc", format!("component {{ /** {text} */ function moor() {{}} }}"));
        assert_eq!([description(), description()], [text, text]);
    }
}

#[apply(test!)]
fn docs_read_real_wheels() {
    let app = Sandbox::blog_on_wheels();
    let function = &app.json(&["docs", "validatesPresenceOf"], 0)["functions"][0];
    assert_eq!(
        (&function["section"], &function["parameters"][0]["aliases"]),
        (&json!("Model Configuration"), &json!(["property"]))
    );
    assert_ne!(function["parameters"][1]["description"], "");
}
