//! `doctor` says "Healthy" only of an app that starts.

use super::*;

#[track_caller]
fn assert_ill(app: &Sandbox, parts: &[&str]) {
    let text = app.run(&["doctor"]).stdout;
    assert!(!text.contains("Healthy"), "{text}");
    assert_says(&text, parts);
}

#[apply(test!)]
fn names_all_that_a_fresh_clone_lacks() {
    let app = Sandbox::blog();
    let optional = "b = this.env.MAYBE ?: 1; if (this.env.keyExists('IF')) { c = this.env.IF; }";
    app_cfm(&app, &format!("a = this.env.DB_HOST;\n{optional}\nd = server.system.environment.DB_PORT;"));
    app.write(
        "box.json",
        r#"{"dependencies": {"winds": "1", "h2": "lex:h2.lex"}, "installPaths": {"winds": "plugins/winds/"}}"#,
    );
    std::fs::remove_file(app.root.join("public/index.cfm")).unwrap();
    let variables = "2 variables that nothing sets: DB_HOST (config/app.cfm:2), DB_PORT (config/app.cfm:4).";
    assert_ill(&app, &["wheels-lsp install", variables, "has no .env", "plugin winds", "public/index.cfm is missing"]);
    assert!(!app.run(&["doctor"]).stdout.contains("lists h2"));
}

#[apply(test!)]
fn starts_the_app_and_leaves_no_trace() {
    let app = Sandbox::blog_on_wheels();
    let (own, before) = (app.read("config/app.cfm"), app.files());
    assert_eq!(app.json(&["doctor", "--no-start"], 0)["summary"], "No fault was found, but the app was not started.");
    assert_eq!(app.json(&["engine", "status"], 0)["running"], false);
    assert_eq!(app.json(&["doctor"], 0)["summary"], "Healthy.");
    crate::harm::h2::use_h2(&app, "1.3.172");
    assert_eq!(app.json(&["doctor"], 0)["summary"], "Healthy.");
    let on_h2 = app.read("config/app.cfm");
    app.write("config/app.cfm", &own);
    assert!(app.files() == before);

    let on_start = "app/events/onapplicationstart.cfm";
    app.write("config/app.cfm", on_h2);
    app.json(&["db", "create"], 0);
    app.write(on_start, "<cfquery datasource='blog'>CREATE TABLE IF NOT EXISTS cache (id INT)</cfquery>");
    assert_says(&app.run(&["doctor"]).expect(0).stdout, &["was not started, because its start-up code"]);
    app.write("config/app.cfm", &own);

    app.write(on_start, "<cfset model('Post').create(title='From the start')>");
    assert_ill(&app, &["`request` would not start", "Run `migrate`"]);
    app.write(on_start, "");
    app.json(&["migrate"], 0);
    app.write(on_start, "<cfset model('Post').create(title='From the start')>");
    app.run(&["doctor"]).expect(0);
    app.write(on_start, "");
    assert_eq!(app.json(&["eval", "model('Post').count()"], 0)["value"], 0);

    app.write(on_start, "\n<cfthrow message='No licence'>");
    assert_ill(&app, &[&format!("{on_start}:2: No licence")]);
    app.write(on_start, "");
    app.write("config/app.cfm", format!("{own}<cfset this.datasources.blog_test = this.datasources.blog>"));
    assert_ill(&app, &["`test` would not start", "same database"]);
    app.write("config/app.cfm", own);
    app.write(".env", "WHEELS_ENV=production");
    assert_ill(&app, &["`production`", "--yes"]);
    app.write(".env", "");

    std::fs::remove_file(app.root.join("public/index.cfm")).unwrap();
    assert_says(&complaint(&app.json(&["request", "GET", "/"], 3)), &["public/index.cfm is missing"]);
}

#[apply(test!)]
fn trace_follows_a_controller_and_an_action_in_the_query() {
    let app = Sandbox::blog();
    let traced = |url: &str| app.json(&["trace", "GET", url], 0)["match"].clone();
    let found = traced("/index.cfm?Controller=posts&action=show&key=a%20b");
    assert_eq!([&found["controller"], &found["action"], &found["params"]["key"]], ["Posts", "show", "a b"]);
    assert_eq!(traced("/posts/1?key=2&action=edit")["params"]["key"], "1");
}
