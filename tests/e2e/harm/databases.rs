//! A command reaches the database that its caller means, and says which.

use serde_json::json;

use super::*;
use crate::support::postgres::{PASSWORD, Postgres};

/// The datasources are in a file that `config/app.cfm` includes, and `name` is the expression for their database.
fn name_database_by(app: &Sandbox, name: &str) {
    let source = |key: &str, suffix: &str| {
        let url = format!("'jdbc:sqlite:' & this.projectDir & 'db/' & {name} & '{suffix}.sqlite'");
        format!("this.datasources['{key}'] = {{class: 'org.sqlite.JDBC', connectionString: {url}}};")
    };
    app.write(
        "lib/sources.cfm",
        format!("<cfscript>{}{}</cfscript>", source("blog", ""), source("blog_test", "_test")),
    );
    app.write("config/app.cfm", "<cfinclude template='../lib/sources.cfm'>");
}

#[apply(test!)]
fn each_job_has_the_variables_of_its_caller() {
    let app = Sandbox::blog_on_wheels();
    name_database_by(&app, "server.system.environment['DB_' & 'NAME']");
    let on = |name, line, exit| with_variables(&app, &[("DB_NAME", name)], line, exit);
    assert_eq!(on("a", "migrate", 0)["database"], json!({"kind": "SQLite", "host": null, "name": "db/a.sqlite"}));
    let (pid, kept) = (engine_pid(&app), std::fs::read(app.root.join("db/a.sqlite")).unwrap());

    assert_says(&on("b", "db reset --drop", 2)["summary"], "SQLite database `db/b.sqlite`");
    assert_eq!(on("b", "db reset --force --drop", 0)["dropped"], json!([]));
    for line in ["migrate info", "migrate doctor", "db status", "db version", "seed --generate", "request GET /posts"] {
        assert_eq!(on("b", line, 0)["database"]["name"], "db/b.sqlite", "{line}");
    }
    for line in ["migrate down", "request POST /posts", "test --no-test-db"] {
        assert_says(&on("b", line, 2)["summary"], "`db/b.sqlite`");
    }
    assert_eq!(on("b", "test", 0)["database"]["name"], "db/b_test.sqlite");
    assert!(std::fs::read(app.root.join("db/a.sqlite")).unwrap() == kept);

    let child =
        if cfg!(windows) { "name='cmd' arguments='/c echo %DB_NAME%'" } else { "name='printenv' arguments='DB_NAME'" };
    let java = "createObject('java', 'java.lang.System').getenv('DB_NAME')";
    action(&app, &format!("execute {child} variable='local.child' timeout=60; answer = {java} & trim(local.child);"));
    assert_eq!(answer(&on("c", "request GET /trial/run", 0)), "cc");
    // A variable that the first caller had is not there for one who lacks it.
    assert_says(&app.json(&["migrate", "info"], 1)["summary"], "DB_NAME");
    assert_eq!(engine_pid(&app), pid);
}

#[apply(test!)]
fn production_needs_consent_however_it_is_chosen() {
    let app = Sandbox::blog_on_wheels();
    let source = json!({"dsn": "jdbc:sqlite:{project}/db/${DB_NAME:development}.sqlite"});
    app.write("lucee.json", json!({"configuration": {"datasources": {"blog": source}}}).to_string());
    app.write("config/app.cfm", "");
    app.write(".env.production", "DB_NAME=live");
    on_start(&app, "queryExecute('CREATE TABLE IF NOT EXISTS touched (id INT)', [], {datasource: 'blog'});");
    let untouched = || std::fs::read_dir(app.root.join("db")).unwrap().count() == 1;

    for line in ["migrate", "migrate info", "migrate --dry-run", "request GET /", "db reset"] {
        let question = with_variables(&app, &[("WHEELS_ENV", "production")], line, 2);
        assert_says(&question["summary"], "live data, in the SQLite database `db/live.sqlite`");
    }
    assert_eq!(with_variables(&app, &[("WHEELS_ENV", "Production")], "info", 0)["environment"], "production");
    app.write(".env", "WHEELS_ENV=production");
    assert_says(&app.json(&["migrate"], 2)["summary"], "db/live.sqlite");
    app.write(".env", "WHEELS_ENV=development");
    with_variables(&app, &[("WHEELS_ENV", "production")], "migrate", 2);

    // Only running the app shows these.
    let settings = app.read("config/settings.cfm");
    app.replace(
        "config/settings.cfm",
        "// CLI-Appends-Here",
        "set(environment = get('dataSourceName') == 'blog' ? 'production' : '');",
    );
    assert_says(&app.json(&["migrate"], 2)["summary"], "db/development.sqlite");
    app.write("config/settings.cfm", settings);
    app.write("config/environment.cfm", "<cfset set(environment = capitalize('production'))>");
    app.json(&["migrate"], 2);
    assert!(untouched());

    assert_eq!(with_variables(&app, &[], "migrate --yes", 0)["migrated"].as_array().unwrap().len(), 1);
}

#[apply(test!)]
fn a_server_is_named_with_its_host_and_without_its_password() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "blog_test"]));
    server.serve_blog(&app);
    let host = format!("127.0.0.1:{}", server.port);
    let report = app.json(&["migrate"], 0);
    assert_eq!(report["database"], json!({"kind": "PostgreSQL", "host": host, "name": "blog"}));
    assert!(engine_pid(&app).is_number(), "the driver leaves nothing that ends the engine");
    let text = app.run(&["migrate", "info"]).stdout;
    assert!(text.contains(&format!("PostgreSQL database `blog` on {host}")) && !text.contains(PASSWORD), "{text}");
}
