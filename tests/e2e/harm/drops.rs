//! Dropping a table or a column that held data needs consent.

use serde_json::json;

use super::*;
use crate::support::postgres::Postgres;

const NEXT: &str = "20270101000000";

fn asks_before_data_goes(app: &Sandbox) {
    app.json(&["migrate"], 0);
    migration(app, NEXT, "dropTable('posts');", "");
    assert_eq!(app.json(&["migrate", "--dry-run"], 0)["losses"], json!(null), "the table is empty");
    evaluate(app, "model('Post').create(title='Mine').id");
    migration(app, "20261201000000", "execute('CREATE TABLE first (id INT)');", "");

    let losses = |report: &Value| report["losses"].to_string().to_lowercase();
    for (up, lost) in [
        ("dropTable('posts');", "posts"),
        ("createTable(name='posts', force=true).create();", "posts"),
        ("removeColumn(table='posts', columnName='title');", "posts.title"),
        ("execute('DELETE FROM posts'); execute('/* old */ drop table if exists Posts');", "posts"),
        ("renameTable('posts', 'old'); execute('ALTER TABLE old DROP COLUMN title');", "posts.title"),
        ("renameColumn('posts', 'title', 'old'); if (now() > 0) removeColumn('posts', 'old');", "posts.title"),
    ] {
        migration(app, NEXT, up, "");
        let question = app.json(&["migrate"], 2);
        assert_eq!((losses(&question), &question["migrated"]), (format!("[\"{lost}\"]"), &json!([])), "{up}");
    }
    assert_eq!(losses(&app.json(&["migrate", "--dry-run"], 0)), "[\"posts.title\"]");
    assert_says(&app.json(&["db", "reset"], 2)["summary"], "would be dropped");

    // The source does not show these, so they are stopped as they run.
    let name = "reverse('stsop')";
    for up in [format!("dropTable({name});"), format!("try {{ execute('DROP TABLE ' & {name}); }} catch (any e) {{}}")]
    {
        migration(app, NEXT, &up, "");
        let question = app.json(&["migrate"], 2);
        assert_says(&question["summary"], "was stopped");
        assert_eq!(question["pending"], json!([NEXT]));
    }

    app.replace("config/settings.cfm", "// CLI-Appends-Here", "set(autoMigrateDatabase=true);");
    assert_eq!(evaluate(app, "model('Post').count()"), "1");

    // None of these loses what was there before the run.
    let harmless = "removeColumn(table='posts', columnName='deletedat');
        changeColumn(table='posts', columnName='title', columnType='string', limit=200);
        renameTable('posts', 'kept'); renameTable('kept', 'posts');
        execute('CREATE TABLE brief (id INT)'); execute('INSERT INTO brief VALUES (1)'); dropTable('brief');
        execute(\"UPDATE posts SET body = 'drop table posts'\");";
    migration(app, NEXT, harmless, "");
    assert_eq!(app.json(&["migrate"], 0)["version"], NEXT);
    assert_eq!(evaluate(app, "model('Post').findOne().title"), "Mine");

    app.json(&["destroy", "model", "Post", "--force"], 0);
    assert_eq!(losses(&app.json(&["migrate"], 2)), "[\"posts\"]");
    assert_eq!(losses(&app.json(&["migrate", "--yes"], 0)), "[\"posts\"]");
}

#[apply(test!)]
fn on_sqlite() {
    asks_before_data_goes(&Sandbox::blog_on_wheels());
}

#[apply(test!)]
fn on_h2() {
    let app = Sandbox::blog_on_wheels();
    super::h2::use_h2(&app, "");
    asks_before_data_goes(&app);
}

#[apply(test!)]
fn on_postgres() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    asks_before_data_goes(&app);
}
