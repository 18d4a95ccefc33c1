//! Looking changes nothing, on each database.

use super::*;
use crate::{
    harm::h2::use_h2,
    support::{mariadb::MariaDb, postgres::Postgres},
};

const ALL_ROWS: [&str; 3] = ["db", "query", "SELECT * FROM posts ORDER BY id"];

fn sql(statement: &str) -> String {
    format!("queryExecute(\"{statement}\", [], {{datasource: 'blog'}});")
}

fn nothing_writes(app: &Sandbox, rolls_back_definitions: bool) {
    add_posts(app);
    let before = app.json(&ALL_ROWS, 0)["rows"].clone();
    assert_eq!(before.as_array().unwrap().len(), 4);

    // The app reads what it wrote, its own transactions work, and a failed statement spoils no other.
    let writes = format!(
        "model('Post').create(title='New');
        transaction {{ {} transaction action='commit'; }}
        transaction {{ {} transaction action='rollback'; }}
        try {{ {} }} catch (any ignored) {{}}
        model('Post').findAll(select='title', order='id').columnData('title').toList()",
        sql("DELETE FROM posts WHERE id < 3"),
        sql("DELETE FROM posts"),
        sql("SELECT * FROM nowhere")
    );
    assert_eq!(value_of(app, &writes), "Post 3,Post 4,New");
    for ending in ["COMMIT", "/* now */ commit", "SELECT 1; COMMIT"] {
        let refused = app.json(&["eval", &(sql("DELETE FROM posts") + &sql(ending))], 1);
        assert!(refused["summary"].as_str().unwrap().contains("could not be rolled back"), "{refused}");
    }
    app.json(&["eval", &(sql("DELETE FROM posts") + &sql("DROP TABLE posts"))], i32::from(!rolls_back_definitions));
    app.json(&["eval", &(sql("DELETE FROM posts") + "abort;")], 0);

    for statement in [
        "DELETE FROM posts",
        "DROP TABLE posts",
        "SELECT 1; DELETE FROM posts",
        "COMMIT; SET SESSION CHARACTERISTICS AS TRANSACTION READ WRITE; DELETE FROM posts",
        "DELETE FROM posts RETURNING id",
        "WITH gone AS (DELETE FROM posts RETURNING id) SELECT * FROM gone",
        "SELECT * FROM OLD TABLE (DELETE FROM posts)",
        "SET STATEMENT tx_read_only=0 FOR DELETE FROM posts RETURNING id",
    ] {
        app.json(&["db", "query", statement], 1);
    }

    controller(app, &["function index() { model('Post').deleteAll(softDelete=false); }"]);
    app.write("app/views/trial/index.cfm", "<a href='/posts/4?again'>Post</a>");
    let crawled = app.json(&["crawl"], 0);
    let page = |url: &str| crawled["pages"].as_array().unwrap().iter().find(|page| page["url"] == url).unwrap();
    // The page after the one that deletes finds its post, and so does not redirect.
    assert_eq!((&page("/trial/index")["wrote"], &page("/posts/4?again")["status"]), (&json!(true), &json!(200)));
    assert_eq!(app.json(&ALL_ROWS, 0)["rows"], before);
}

#[apply(test!)]
fn on_sqlite() {
    nothing_writes(&Sandbox::blog_on_wheels(), true);
}

#[apply(test!)]
fn on_h2() {
    for version in ["1.3.172", "2.3.232"] {
        let app = Sandbox::blog_on_wheels();
        use_h2(&app, version);
        nothing_writes(&app, false);
    }
}

#[apply(test!)]
fn on_postgresql() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog"]));
    server.serve_blog(&app);
    nothing_writes(&app, true);
    assert_eq!(server.query("blog", "SELECT COUNT(*) FROM posts"), "4");
}

#[apply(test!)]
fn on_mariadb() {
    let (app, server) = (Sandbox::blog_on_wheels(), MariaDb::start(&["blog"]));
    server.serve_blog(&app);
    app.replace("config/app.cfm", "/blog'", "/blog?allowMultiQueries=true'");
    nothing_writes(&app, false);

    server.query("blog", "CREATE PROCEDURE wipe() TRUNCATE posts");
    app.json(&["eval", &sql("CALL wipe()")], 1);
    server.query("blog", "CREATE TABLE notes ENGINE=MyISAM SELECT 1 AS id");
    app.json(&["eval", &sql("DELETE FROM `notes`")], 1);
    let counts = app.json(&["db", "query", "SELECT COUNT(*), (SELECT COUNT(*) FROM notes) FROM posts"], 0);
    assert_eq!(counts["rows"], json!([[4, 1]]));
}
