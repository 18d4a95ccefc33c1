//! `eval`, `console` and `db query` on SQLite. That they change nothing is in `looking.rs`.

use std::{io::Write, process::Stdio};

use super::*;
use crate::support::Run;

#[apply(test!)]
fn values_come_back_as_data() {
    let app = blog_with_posts();
    assert_eq!(value_of(&app, "var a = 2;\n(a + 1) * 2 // six"), 6);
    assert_eq!(
        value_of(&app, "{id: '007', on: false, none: [nullValue()]}"),
        json!({"id": "007", "on": false, "none": [null]})
    );
    assert_eq!(value_of(&app, "model('Post').findByKey(2)")["title"], "Post 2");
    assert_eq!(value_of(&app, "model('Post').findAll(select='id', maxRows=2)"), json!([{"id": 1}, {"id": 2}]));
    assert_eq!(value_of(&app, "URLFor(route='post', key=1)"), "/posts/1");

    for large in ["arrayNew(1).set(1, 5000, 'x')", "a = {}; a.self = a; a"] {
        assert_eq!(app.json(&["eval", large], 0)["truncated"], true, "{large}");
    }
    let dumped = app.json(&["eval", "writeDump({colour: 'red'}); abort;"], 0);
    assert!(dumped["aborted"] == true && dumped["output"].as_str().unwrap().ends_with("red"), "{dumped}");

    app.write("app/models/Post.cfc", "component extends='Model' {\nfunction broken() { return nothing; }\n}");
    let thrown = app.json(&["eval", "model('Post').count(); model('Post').broken()"], 1);
    assert_eq!(
        (&thrown["exception"]["path"], &thrown["exception"]["line"]),
        (&json!("app/models/Post.cfc"), &json!(2))
    );
    assert_eq!(column(&thrown["queries"], "rows"), [1]);
    assert!(app.json(&["eval", "f(1,"], 1)["exception"]["message"].is_string());
}

#[apply(test!)]
fn a_commit_needs_consent() {
    let app = blog_with_posts();
    let delete = "model('Post').deleteByKey(1)";
    assert_eq!(app.json(&["eval", delete, "--commit"], 2)["error"]["code"], "needs_consent");
    assert_eq!(value_of(&app, "model('Post').count()"), 4);
    assert_eq!(app.json(&["eval", delete, "--commit", "--yes"], 0)["wrote"], true);
    assert_eq!(value_of(&app, "model('Post').count()"), 3);
}

#[apply(test!)]
fn the_console_keeps_variables_and_writes_until_it_ends() {
    let app = blog_with_posts();
    let mut console = app.command(&["console"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let typed = "post = model('Post').create(title='Mine').id\nif (post) {\nwriteOutput('n=' & model('Post').count())\n}\nexit\n";
    console.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let said = Run::from(console.wait_with_output().unwrap()).expect(0).stdout;
    assert!(said.contains("n=5") && said.contains("Ran 2 inputs"), "{said}");
    assert_eq!(value_of(&app, "model('Post').count()"), 4);
}

#[apply(test!)]
fn a_query_gives_columns_and_rows() {
    let app = blog_with_posts();
    let read =
        app.json(&["db", "query", "SELECT id, '007' AS code, NULL AS id FROM posts ORDER BY 1;", "--limit=2"], 0);
    assert_eq!(read["columns"], json!(["id", "code", "id"]));
    assert_eq!((&read["rows"], &read["truncated"]), (&json!([[1, "007", null], [2, "007", null]]), &json!(true)));
    assert!(app.json(&["db", "query", "SELECT * FROM nowhere"], 1)["summary"].as_str().unwrap().contains("nowhere"));

    app.json(&["test"], 0);
    let on_test = app.json(&["db", "query", "SELECT COUNT(*) FROM posts WHERE body = 'Text'", "--test"], 0);
    assert_eq!((&on_test["rows"], &on_test["database"]["name"]), (&json!([[0]]), &json!("db/test.sqlite")));
}
