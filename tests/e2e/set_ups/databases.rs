//! From a server without the app's databases to passing specs.

use super::*;
use crate::support::{
    mariadb::MariaDb,
    postgres::{PASSWORD, Postgres, USER},
};

/// The app's datasources must name `blog` and `blog_test`, which `query` finds missing.
fn main_job(app: &Sandbox, query: impl Fn(&str, &str) -> String) {
    assert_says(&complaint(&app.json(&["migrate"], 3)), &["`blog`", "does not exist", "db create"]);
    assert_says(&app.run(&["doctor"]).expect(1).stdout, &["`migrate` would not start", "`blog_test`", "db create"]);
    assert_eq!(app.json(&["db", "create", "--dry-run"], 0)["created"], json!(["blog", "blog_test"]));
    let created = app.json(&["db", "create"], 0);
    assert_eq!((&created["created"], &created["database"]["name"]), (&json!(["blog", "blog_test"]), &json!("blog")));
    assert_eq!(app.json(&["db", "create"], 0)["created"], json!([]));

    app.json(&["generate", "scaffold", "Note", "title:string", "done:boolean"], 0);
    assert_eq!(app.json(&["migrate"], 0)["migrated"].as_array().unwrap().len(), 2);
    query("blog", "INSERT INTO notes (title, done) VALUES ('Mine', false)");
    assert_says(app.json(&["request", "GET", "/notes"], 0)["body"].as_str().unwrap(), &["Mine"]);

    query("blog", "DROP DATABASE blog_test");
    assert_says(&complaint(&app.json(&["test"], 2)), &["`blog_test`", "would create it", "--yes", "db create"]);
    let tested = app.json(&["test", "--yes"], 0);
    assert!(tested["passed"].as_u64() > Some(1) && tested["database"]["name"] == "blog_test", "{tested}");
    assert_says(&query("blog", "SELECT title FROM notes"), &["Mine"]);
    assert_eq!(app.json(&["doctor"], 0)["summary"], "Healthy.");
    a_failed_migration_shows_its_sql_and_the_line_that_sent_it(app);
}

fn a_failed_migration_shows_its_sql_and_the_line_that_sent_it(app: &Sandbox) {
    let path = "app/migrator/migrations/20990101000000_old.cfc";
    for (statement, shown) in [
        ("execute('UPDATE posts SET nowhere = 1');", "The SQL was: UPDATE posts SET nowhere = 1"),
        ("t = createTable(name='posts'); t.create();", "The SQL was: CREATE TABLE"),
        ("announce(neverSet);", "NEVERSET"),
    ] {
        let rethrow =
            "throw(errorCode='1', detail=local.exception.detail, message=local.exception.message, type='any');";
        let up = format!(
            "transaction {{ try {{\n{statement}\n}} catch (any e) {{ local.exception = e; }}\n\
             if (structKeyExists(local, 'exception')) {{ transaction action='rollback';\n{rethrow} }} }}"
        );
        app.write(path, format!("component extends='wheels.migrator.Migration' {{ function up() {{\n{up} }} }}"));
        assert_says(&app.run(&["migrate"]).expect(1).stdout, &[&format!("{path}:3"), shown]);
    }
}

#[apply(test!)]
fn the_main_job_on_postgresql_with_the_bundle_of_an_older_driver() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&[]));
    let declare = |password: &str, port: u16| {
        let datasource = |name| {
            format!(
                "this.datasources['{name}'] = {{class: 'org.postgresql.Driver', bundleName: 'org.postgresql.jdbc42', \
                 bundleVersion: '9.4.1212', connectionString: 'jdbc:postgresql://127.0.0.1:{port}/{name}', \
                 username: '{USER}', password: '{password}'}};"
            )
        };
        app_cfm(&app, &["blog", "blog_test"].map(datasource).concat());
    };
    declare("not-the-password", server.port);
    assert_says(&complaint(&app.json(&["db", "create"], 3)), &["refuses the login", "password of `blog`"]);
    declare(PASSWORD, closed_port());
    assert_says(&complaint(&app.json(&["migrate"], 3)), &["nothing answers", "Start the database"]);
    declare(PASSWORD, server.port);
    main_job(&app, |database, sql| server.query(database, sql));
}

#[apply(test!)]
fn the_main_job_on_mariadb_as_adobe_and_lucee_5_declare_it() {
    let (app, server) = (Sandbox::blog_on_wheels(), MariaDb::start(&[]));
    let port = server.port;
    let adobe = format!("{{driver: 'MySQL5', host: '127.0.0.1', port: {port}, database: 'blog', username: 'root'}}");
    app_cfm(&app, &format!("this.datasources['blog'] = {adobe};"));
    let lucee = json!({
        "class": "org.gjt.mm.mysql.Driver", "bundleName": "com.mysql.jdbc", "dbdriver": "MySQL",
        "dsn": "jdbc:mysql://{host}:{port}/{database}", "host": "127.0.0.1", "port": port, "database": "blog_test",
        "custom": "useUnicode=true&useLegacyDatetimeCode=true&zeroDateTimeBehavior=convertToNull", "username": "root",
    });
    app.write("public/.cfconfig.json", json!({"datasources": {"blog_test": lucee}}).to_string());
    main_job(&app, |database, sql| server.query(database, sql));

    // As the user that MariaDB's Docker image makes, who has one database.
    server.query("mysql", "CREATE USER one@localhost; GRANT ALL ON shop.* TO one@localhost");
    let source =
        |name| format!("{{type: 'mysql', host: '127.0.0.1', port: {port}, database: '{name}', username: 'one'}}");
    app_cfm(&app, &format!("this.datasources = {{blog: {}, blog_test: {}}};", source("shop"), source("shop_test")));
    let half_done = complaint(&app.json(&["db", "create"], 3));
    assert_says(&half_done, &["Created the MySQL database `shop`", "all rights to `shop_test`"]);
    server.query("mysql", "GRANT ALL ON shop_test.* TO one@localhost");
    assert_eq!(app.json(&["db", "create"], 0)["created"], json!(["shop_test"]));
}

#[apply(test!)]
fn a_clone_without_the_folder_of_its_sqlite_files() {
    let app = Sandbox::blog_on_wheels();
    let forget_databases = || std::fs::remove_dir_all(app.root.join("db")).unwrap();
    forget_databases();
    let both = json!(["db/development.sqlite", "db/test.sqlite"]);
    assert_eq!(app.json(&["db", "create", "--dry-run"], 0)["created"], both);
    assert!(!app.root.join("db").exists());
    assert_eq!(app.json(&["db", "create"], 0)["created"], both);
    assert_eq!(app.json(&["db", "create"], 0)["created"], json!([]));
    forget_databases();
    app.json(&["test"], 0);
    a_failed_migration_shows_its_sql_and_the_line_that_sent_it(&app);

    let case =
        |outcome: &str| format!("component extends='wheels.Test' {{ function testIt() {{ assert('{outcome}'); }} }}");
    std::fs::remove_file(app.root.join("app/migrator/migrations/20990101000000_old.cfc")).unwrap();
    app.write("tests/RocketUnit/Passes.cfc", case("true"));
    app.write("tests/RocketUnit/Fails.cfc", case("false"));
    app.write("tests/_assets/Fixture.cfc", case("false"));
    let all = app.json(&["test"], 0);
    assert_eq!(all["notRun"], json!(["tests/RocketUnit/Fails.cfc", "tests/RocketUnit/Passes.cfc"]));
    assert_says(&all["warnings"].to_string(), &["Not run: 2 RocketUnit test files"]);
    let named = app.json(&["test", "tests/RocketUnit"], 1);
    assert_eq!((&named["passed"], &named["failed"]), (&json!(1), &json!(1)));
}
