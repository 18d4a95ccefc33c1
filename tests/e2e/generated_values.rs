//! What goes into a generated app comes back, on each database, and its pages and sign-in work in a real browser.

use std::path::PathBuf;

use crate::{
    generate::generate,
    harm::h2::use_h2,
    shop::new_app,
    support::{Run, Sandbox, checkout, mariadb::MariaDb, node, postgres::Postgres, program},
};

const SAMPLES: &[&str] = &[
    "scaffold Shelf name:required:unique password resetToken tokenHash",
    "scaffold Sample label:string{40} body:text amount:integer views:bigint price:decimal{8,2} ratio:float gift:boolean \
     due:date opens:time seen:datetime state:enum:1,01,yes,true shelf:references action format route",
    "api-resource Shelf",
    "api-resource Sample",
];

/// Runs a script of tests/clients against the served app.
fn drive(app: &Sandbox, script: &str, arguments: &[PathBuf]) {
    let node = node();
    app.json(&["migrate"], 0);
    let served = app.json(&["serve", "--detach", "--port=0"], 0);
    let script = checkout().join("tests/clients").join(script);
    Run::of(app.inside(node).arg(script).arg(served["url"].as_str().unwrap()).args(arguments)).expect(0);
    app.json(&["serve", "stop"], 0);
}

fn keeps_values(app: &Sandbox) {
    SAMPLES.iter().for_each(|line| _ = generate(app, line));
    drive(app, "values.mjs", &[]);
    let secrets =
        app.json(&["db", "query", "SELECT password, resetToken, tokenHash FROM shelves"], 0)["rows"].to_string();
    assert!(secrets.contains("pbkdf2") && !secrets.contains("hush") && !secrets.contains("mine"), "{secrets}");
}

#[apply(test!)]
fn on_sqlite() {
    let app = new_app();
    keeps_values(&app);
    let queries = app.json(&["request", "GET", "/samples?sort=Label"], 0)["queries"].clone();
    assert!(queries.as_array().unwrap().iter().all(|query| query["count"] == 1), "{queries:#}");
}

#[apply(test!)]
fn on_postgresql() {
    let (app, server) = (new_app(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    keeps_values(&app);
}

#[apply(test!)]
fn on_mariadb() {
    let (app, server) = (new_app(), MariaDb::start(&["blog"]));
    server.query("blog", "ALTER DATABASE blog CHARACTER SET utf8mb4");
    server.serve_blog(&app);
    keeps_values(&app);
}

#[apply(test!)]
fn on_h2() {
    let app = new_app();
    use_h2(&app, "2.3.232");
    keeps_values(&app);
}

#[apply(test!)]
fn a_visitor_signs_in_and_uses_the_pages() {
    let (app, chromium) = (new_app(), program("chromium"));
    let more = [
        "auth",
        "scaffold Tag name",
        "many-to-many Sample Tag",
        "admin Sample",
        "admin User",
        "controller staff/Pages about",
    ];
    SAMPLES.iter().chain(&more).for_each(|line| _ = generate(&app, line));
    assert_eq!(app.json(&["analyze"], 0)["findings"], serde_json::json!([]));
    app.json(&["test"], 0);
    app.replace("app/controllers/Tags.cfc", "super.config();", r#"super.config(); filters(through="requireUser");"#);
    app.json(&["migrate"], 0);
    let admin = r#"user = model("User").new(email="admin@example.com", password="correct horse battery"); user.isAdmin = 1; user.save()"#;
    app.json(&["eval", admin, "--commit", "--yes"], 0);
    drive(&app, "pages.mjs", &[chromium, PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("pages")]);
    app.json(&["crawl"], 0);
    assert_eq!(app.json(&["request", "GET", "/staff/pages/about"], 0)["status"], 200);
}
