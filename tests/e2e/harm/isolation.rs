//! Specs cannot reach development data, however the app names its database.

use super::*;
use crate::support::postgres::{PASSWORD, Postgres, USER};

const ADD_POST: &str = "model('Post').create(title='Mine').id";

/// Each way to connect to `url`, as code that deletes the posts there.
fn deletions(class: &str, url: &str) -> Vec<String> {
    let source = format!("{{class: '{class}', connectionString: {url}, username: '{USER}', password: '{PASSWORD}'}}");
    let manager = "createObject('java', 'java.sql.DriverManager')";
    let delete = |options: &str| format!("queryExecute('DELETE FROM posts', [], {{{options}}});");
    vec![
        delete(&format!("datasource: {source}")),
        format!("application action='update' datasources={{other: {source}}}; {}", delete("datasource: 'other'")),
        format!("application action='update' datasource={source}; {}", delete("")),
        format!("application name='another' datasources={{blog: {source}}}; {}", delete("datasource: 'blog'")),
        format!("thread name='t' {{ {} }} thread action='join' name='t';", delete(&format!("datasource: {source}"))),
        format!(
            "var login = createObject('java', 'java.util.Properties').init();
             login.putAll({{'user': '{USER}', 'password': '{PASSWORD}'}});
             createObject('java', '{class}').connect({url}, login).createStatement().execute('DELETE FROM posts');"
        ),
        format!(
            "try {{ {manager}.getConnection({url}).createStatement().execute('DELETE FROM posts'); }} catch (any e) {{}}"
        ),
    ]
}

#[apply(test!)]
fn every_way_to_the_development_file_leads_to_its_twin() {
    let app = Sandbox::blog_on_wheels();
    app.json(&["migrate"], 0);
    evaluate(&app, ADD_POST);
    let development = || std::fs::read(app.root.join("db/development.sqlite")).unwrap();
    let before = development();

    let count = "queryExecute('SELECT * FROM posts', [], {datasource: 'blog'}).recordCount";
    for url in ["'jdbc:sqlite:db/development.sqlite'", "'jdbc:sqlite:file:app/../db/development.sqlite?cache=shared'"] {
        for deletion in deletions("org.sqlite.JDBC", url) {
            run_spec(&app, &format!("{ADD_POST}; {deletion}"), 0);
            run_spec(&app, &format!("expect({count}).toBe(0);"), 0);
        }
    }

    let source = "{class: 'org.sqlite.JDBC', connectionString: 'jdbc:sqlite:db/development.sqlite'}";
    let delete = format!("queryExecute('DELETE FROM posts', [], {{datasource: {source}}});");
    on_start(&app, &format!("application action='update' datasources={{blog: {source}}}; {delete}"));
    let report = run_spec(&app, &format!("{ADD_POST}; model('Post').deleteAll(); visit('/posts').assertOk();"), 0);
    assert_eq!(report["database"]["name"], "db/test.sqlite");
    on_start(&app, "");

    // Before the app has declared any twin.
    let config = app.read("config/app.cfm");
    app.replace("config/app.cfm", "// CLI-Appends-Here", &delete);
    assert_says(&run_spec(&app, "", 1)["summary"], "Tests may not connect");
    app.write("config/app.cfm", config);

    let through_data_source = "var source = createObject('java', 'org.sqlite.SQLiteDataSource').init();
        source.setUrl('jdbc:sqlite:db/development.sqlite');
        source.getConnection().createStatement().execute('DELETE FROM posts');";
    assert_says(&run_spec(&app, through_data_source, 1)["specs"][0]["message"], "Tests may not connect");
    let attach = "transaction { queryExecute(\"ATTACH 'db/development.sqlite' AS d\", [], {datasource: 'blog'}); }";
    assert_says(&run_spec(&app, attach, 1)["specs"][0]["message"], "Tests may not connect");
    assert!(development() == before);
}

#[apply(test!)]
fn a_database_without_a_twin_is_refused_with_the_reason() {
    let app = Sandbox::blog_on_wheels();
    let source = |url: &str| format!("{{class: 'org.sqlite.JDBC', connectionString: {url}}}");
    let query = |source: &str| format!("queryExecute('CREATE TABLE t (a INT)', [], {{datasource: {source}}});");
    let legacy = source("'jdbc:sqlite:db/legacy.sqlite'");
    app.replace("config/app.cfm", "// CLI-Appends-Here", &format!("this.datasources['legacy'] = {legacy};"));

    for name in ["'legacy'", &legacy] {
        assert_says(
            &run_spec(&app, &query(name), 1)["specs"][0]["message"],
            "legacy.sqlite, because it has no test twin",
        );
    }
    let caught = run_spec(&app, &format!("try {{ {} }} catch (any e) {{}}", query("'legacy'")), 0);
    assert_says(&caught["warnings"], "has no test twin");
    assert!(!app.root.join("db/legacy.sqlite").exists());

    // These hold nobody's data.
    for url in ["'jdbc:sqlite::memory:'", "'jdbc:sqlite:' & getTempDirectory() & createUUID()"] {
        run_spec(&app, &query(&source(url)), 0);
    }
    let joined = "SELECT a.id FROM a INNER JOIN b ON a.id = b.id";
    run_spec(
        &app,
        &format!("a = query(id: [1]); b = query(id: [1]); queryExecute('{joined}', [], {{dbtype: 'query'}});"),
        0,
    );

    // A pair that only start-up code declares.
    app.write("config/app.cfm", "");
    let (development, test) = (source("'jdbc:sqlite:db/late.sqlite'"), source("'jdbc:sqlite:db/late_test.sqlite'"));
    on_start(&app, &format!("application action='update' datasources={{blog: {development}, blog_test: {test}}};"));
    assert_eq!(run_spec(&app, &format!("{ADD_POST};"), 0)["database"]["name"], "db/late_test.sqlite");
    assert!(!app.root.join("db/late.sqlite").exists());
}

#[apply(test!)]
fn a_server_is_known_under_any_of_its_names() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    app.json(&["migrate"], 0);
    evaluate(&app, ADD_POST);
    let url = format!("'jdbc:postgresql://localhost:{}/blog?ApplicationName=x'", server.port);
    for deletion in deletions("org.postgresql.Driver", &url).iter().take(5) {
        run_spec(&app, &format!("{ADD_POST}; {deletion}"), 0);
        assert_eq!(server.query("blog_test", "SELECT count(*) FROM posts"), "0", "{deletion}");
    }
    assert_eq!(server.query("blog", "SELECT count(*) FROM posts"), "1");
}

#[apply(test!)]
fn sql_cannot_name_the_development_tables_on_a_server_that_it_shares() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog"]));
    server.serve_blog(&app);
    app.replace("config/app.cfm", "/blog_test", "/blog?currentSchema=twin");
    server.query("blog", "CREATE SCHEMA twin; CREATE TABLE notes AS SELECT 1 AS id");
    let run = |sql: &str, exit| run_spec(&app, &format!("queryExecute('{sql}', [], {{datasource: 'blog'}});"), exit);
    for sql in [
        "DELETE FROM public.notes",
        "TRUNCATE \"public\" . notes",
        "SET search_path TO public",
        "DROP SCHEMA public CASCADE",
    ] {
        assert_says(&run(sql, 1)["specs"][0]["message"], "names `public`, where the development data is");
    }
    run("SELECT public.title FROM twin.posts AS public", 0);
    app.json(&["test", "TrialSpec", "--fresh"], 0);
    assert_eq!(server.query("blog", "SELECT id FROM notes"), "1");
}
