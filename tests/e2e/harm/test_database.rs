//! The test database is what the migrations say now.

use serde_json::json;

use super::*;
use crate::support::postgres::Postgres;

fn follows_the_migrations(app: &Sandbox, extra: &str) {
    let add = |column: &str| format!("{extra} addColumn(table='posts', columnName='{column}', columnType='string');");
    let has_columns = |columns: &str, rebuilt: bool| {
        let own = "listToArray(lCase(model('Post').columnNames())).slice(7).toList()";
        let report = run_spec(app, &format!("expect({own}).toBe('{columns}');"), 0);
        assert_eq!(report["rebuilt"], rebuilt, "{columns}");
    };
    let path = migration(app, "20260301000000", &add("slug"), "");
    has_columns("slug", false);
    migration(app, "20260301000000", &add("handle"), "");
    has_columns("handle", true);
    has_columns("handle", false);
    migration(app, "20260201000000", "addColumn(table='posts', columnName='older', columnType='string');", "");
    has_columns("older,handle", true);
    std::fs::remove_file(app.root.join(path)).unwrap();
    has_columns("older", true);

    migration(app, "20260401000000", &format!("{} execute('NOT SQL');", add("half")), "");
    run_spec(app, "", 1);
    migration(app, "20260401000000", &add("half"), "");
    has_columns("older,half", true);

    app.write(
        "tests/populate.cfm",
        "<cfset application.wo.model('Post').create(title='Fixture')><cfthrow message='no'>",
    );
    run_spec(app, "", 1);
    app.write("tests/populate.cfm", "<cfset application.wo.model('Post').create(title='Fixture')>");
    run_spec(app, "expect(model('Post').count()).toBe(1); model('Post').create(title='Left');", 0);
    run_spec(app, "expect(model('Post').count()).toBe(1);", 1);
    let pid = engine_pid(app);
    app.json(&["test", "TrialSpec", "--fresh"], 0);
    assert_ne!(engine_pid(app), pid);
}

#[apply(test!)]
fn on_sqlite() {
    follows_the_migrations(&Sandbox::blog_on_wheels(), "");
}

#[apply(test!)]
fn on_h2() {
    let app = Sandbox::blog_on_wheels();
    super::h2::use_h2(&app, "");
    follows_the_migrations(&app, "execute('CREATE SEQUENCE numbers');");
}

#[apply(test!)]
fn on_postgres() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    let objects = "execute(\"CREATE TYPE mood AS ENUM ('ok')\"); execute('CREATE SEQUENCE numbers');
        execute(\"CREATE FUNCTION one() RETURNS int LANGUAGE sql AS 'SELECT 1'\");";
    follows_the_migrations(&app, objects);
    assert_eq!(server.query("blog", "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
}

#[apply(test!)]
fn one_that_was_loaded_by_hand_is_rebuilt_only_with_consent() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    server.query("blog_test", "CREATE TABLE legacy AS SELECT 1 AS id");
    run_spec(&app, "", 0);
    assert_says(&app.json(&["test", "--fresh"], 2)["summary"], "legacy, posts");

    app.replace("app/migrator/migrations/20260101120000_create_posts_table.cfc", "t.create();", "t.create(); ");
    assert_says(&run_spec(&app, "", 2)["error"]["hint"], "wheels_lsp_stamp");
    server.query("blog_test", "DROP TABLE wheels_lsp_stamp");
    assert_eq!(run_spec(&app, "", 0)["rebuilt"], false);
    assert_eq!(server.query("blog_test", "SELECT id FROM legacy"), "1");

    assert_eq!(app.json(&["test", "--fresh", "--yes"], 0)["migrated"], json!(["20260101120000"]));
    // One that the migrations explain is taken over, as from a release that left no stamp.
    server.query("blog_test", "DROP TABLE wheels_lsp_stamp");
    assert_eq!(app.json(&["test", "--fresh"], 0)["rebuilt"], true);
}

#[apply(test!)]
fn a_migration_that_is_saved_while_it_runs_is_run_again() {
    let app = Sandbox::blog_on_wheels();
    let save_once = "var edited = expandPath('/app/../edited.txt'); \
        if (!fileExists(edited)) { fileWrite(edited, ''); fileAppend(getCurrentTemplatePath(), ' '); }";
    migration(&app, "20260301000000", save_once, "");
    let rebuilt = [(); 3].map(|()| run_spec(&app, "", 0)["rebuilt"].clone());
    assert_eq!(rebuilt, [false, true, false]);
}

#[apply(test!)]
fn the_app_starts_no_more_often_than_the_database_needs() {
    let app = Sandbox::blog_on_wheels();
    let note = |event: &str| format!("fileAppend(expandPath('/app/../events.txt'), '{event} ');");
    let events_of_a_run = |exit| {
        app.write("events.txt", "");
        let report = run_spec(&app, &note("spec"), exit);
        (app.read("events.txt"), report)
    };
    on_start(&app, &format!("{} model('Post').count();", note("start")));
    app.write("app/events/onrequeststart.cfm", format!("<cfscript>{}</cfscript>", note("request")));
    // No request reaches a database that is still to be migrated.
    assert_eq!(events_of_a_run(0).0, "start start start request spec ");
    assert_eq!(events_of_a_run(0).0, "start request spec ");

    // Migrations go on after such a failure, but specs do not.
    on_start(&app, "queryExecute('SELECT * FROM absent', [], {datasource: 'blog'});");
    let (events, report) = events_of_a_run(1);
    assert_eq!(events, "");
    assert_says(&report["summary"], "absent");
}
