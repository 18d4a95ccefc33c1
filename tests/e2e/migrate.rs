//! `migrate` on real Wheels. The tests are long because each starts an engine of its own.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::support::{
    Run, Sandbox, files_in,
    postgres::{PASSWORD, Postgres, USER},
};

pub const POSTS: &str = "20260101120000";

/// Writes a migration whose `up` is on line 3, and returns its path.
pub fn migration(app: &Sandbox, name: &str, up: &str, down: &str) -> String {
    let path = format!("app/migrator/migrations/{name}.cfc");
    let functions = format!("function up() {{\n{up}\n}}\nfunction down() {{ {down} }}");
    app.write(&path, format!("component extends=\"wheels.migrator.Migration\" {{\n{functions}\n}}"));
    path
}

fn table(app: &Sandbox, version: &str, name: &str) -> String {
    let up = format!("execute('CREATE TABLE {name} (id INT)');");
    migration(app, &format!("{version}_{name}"), &up, &format!("dropTable('{name}');"))
}

fn place(report: &Value) -> (&str, u64) {
    (report["problems"][0]["path"].as_str().unwrap(), report["problems"][0]["line"].as_u64().unwrap())
}

pub fn code(report: &Value) -> &str {
    report["error"]["code"].as_str().unwrap()
}

#[apply(test!)]
fn every_verb_on_sqlite() {
    let app = Sandbox::blog_on_wheels();
    let migrate =
        |arguments: &str, exit| app.json(&format!("migrate {arguments}").split(' ').collect::<Vec<_>>(), exit);
    // As text, 1000 sorts before 200.
    let second = table(&app, "1000", "second");
    table(&app, "200", "first");
    // Looking must not migrate, even in an app that migrates itself when it starts.
    app.replace("config/settings.cfm", "</cfscript>", "set(autoMigrateDatabase=true);</cfscript>");
    // Start-up code may need a table that is still to come.
    app.write("app/events/onapplicationstart.cfm", "<cfset application.wo.model('Post').count()>");

    assert_eq!(migrate("latest --dry-run", 0)["planned"][1]["path"], second);
    assert_eq!(migrate("info", 0)["pending"], json!(["200", "1000", POSTS]));
    assert_eq!(migrate("up", 0)["migrated"], json!(["200"]));
    let report = app.json(&["migrate"], 0);
    assert_eq!((&report["migrated"], &report["version"]), (&json!(["1000", POSTS]), &json!(POSTS)));
    assert_eq!(migrate("latest", 0)["migrated"], json!([]));

    let before = app.files();
    for lossy in ["down", "redo", "to 200"] {
        let refused = migrate(lossy, 2);
        assert_eq!((code(&refused), &refused["planned"][0]["version"]), ("needs_consent", &json!(POSTS)));
    }
    assert_eq!(code(&migrate("to 201 --yes", 2)), "bad_input");
    assert!(app.files() == before);
    assert_eq!(migrate("redo 1000 --force", 0)["migrated"], json!(["1000"]));
    assert_eq!(migrate("to 200 -y", 0)["reverted"], json!([POSTS, "1000"]));

    // A failure keeps what came before it, and nothing of itself.
    for (up, text) in [("execute('NOT SQL');", "NOT"), ("x = = 1;", ""), ("throw('stop');", "stop")] {
        let broken = migration(&app, "1500_half", &format!("execute('CREATE TABLE half (id INT)'); {up}"), "");
        let report = migrate("latest", 1);
        assert_eq!((place(&report), &report["version"]), ((&*broken, 3), &json!("1000")), "{report}");
        assert!(report["problems"][0]["message"].as_str().unwrap().contains(text), "{report}");
        assert_eq!(report["migrated"], if text == "NOT" { json!(["1000"]) } else { json!([]) });
    }
    let broken = migration(&app, "1500_half", "execute('CREATE TABLE half (id INT)'); abort;", "");
    assert_eq!(place(&migrate("latest", 1)).0, broken);
    migration(&app, "1500_half", "x = = 1;", "");
    assert_eq!(place(&migrate("doctor", 1)), (&*broken, 3));
    table(&app, "1500", "half");
    assert_eq!(migrate("latest", 0)["pending"], json!([]));

    // A colleague's newer version, whose file is not here, hides nothing.
    let theirs = migration(&app, "20990101000000_theirs", "throw('never run');", "");
    assert_eq!(code(&migrate("pretend 20990101000000", 2)), "needs_consent");
    assert_eq!(migrate("pretend 20990101000000 --yes", 0)["version"], "20990101000000");
    fs::remove_file(app.root.join(theirs)).unwrap();
    assert_eq!(migrate("down --yes", 0)["reverted"], json!([POSTS]));
    assert_eq!(migrate("up", 0)["migrated"], json!([POSTS]));
    assert!(app.run(&["migrate", "info"]).expect(0).stdout.contains("[?] 20990101000000"));
    assert_eq!(migrate("doctor", 0)["healthy"], false);
    assert_eq!(migrate("forget 20990101000000 --yes", 0)["version"], POSTS);

    let twin = table(&app, "200", "twin");
    assert_eq!(code(&migrate("latest", 2)), "conflict");
    fs::remove_file(app.root.join(twin)).unwrap();

    // The tables of Wheels 3 are read where they are, and renamed on request.
    app.write("app/events/onapplicationstart.cfm", "");
    app.replace(
        "config/settings.cfm",
        "set(auto",
        "set(levelsTableName='c_o_r_e_levels'); set(migratorTableName='c_o_r_e_migrator_versions'); set(auto",
    );
    fs::remove_file(app.root.join("db/development.sqlite")).unwrap();
    assert_eq!(migrate("up", 0)["migrated"], json!(["200"]));
    app.write("config/settings.cfm", "<cfset set(dataSourceName='blog')>");
    assert_eq!(migrate("info", 0)["version"], "200");
    assert_eq!(migrate("rename-system-tables --dry-run", 0)["applied"], false);
    assert_eq!(migrate("rename-system-tables", 0)["applied"], true);
    assert_eq!(migrate("rename-system-tables", 0)["sql"], json!([]));
    assert_eq!(migrate("info", 0)["version"], "200");

    for (path, text) in [
        ("app/events/onapplicationstart.cfm", "\n<cfthrow message='no start'>"),
        ("config/routes.cfm", "<cfscript>\nmapper(.end();</cfscript>"),
        ("config/settings.cfm", "\n<cfset missing()>"),
    ] {
        app.write(path, text);
        assert_eq!(place(&migrate("latest", 1)), (path, 2));
    }
}

#[apply(test!)]
fn on_postgresql_from_cfconfig() {
    let app = Sandbox::blog_on_wheels();
    let server = Postgres::start(&["blog", "blog_test"]);
    let source = |host: &str, database: &str| {
        json!({"dbdriver": "PostgreSql", "host": host, "port": "${DB_PORT}", "database": database,
               "username": USER, "password": "${DB_LOGIN}"})
    };
    let configure = |test: Value| {
        let config = json!({"datasources": {"blog": source("127.0.0.1", "blog"), "blog_test": test}});
        app.write(".CFConfig.json", format!("\u{feff}{config:#}").replace('\n', "\r\n"));
    };
    configure(source("127.0.0.1", "blog_test"));
    app.write("config/app.cfm", "");
    app.write(".env", format!("DB_PORT={}\nDB_LOGIN={PASSWORD}\n", server.port));
    migration(&app, "20260102000000_count", "sleep(300); addRecord(table='posts', title='once');", "");

    // Two processes at once, with no engine running yet.
    let spawn = || app.command(&["migrate", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let reports = [spawn(), spawn()].map(|child| Run::from(child.wait_with_output().unwrap()).expect(0).json());
    let mut applied = reports.map(|report| report["migrated"].as_array().unwrap().len());
    applied.sort();
    assert_eq!(applied, [0, 2]);
    assert_eq!(server.query("blog", "SELECT count(*) FROM posts"), "1");
    assert_eq!(app.json(&["engine", "status"], 0)["engines"].as_array().unwrap().len(), 1);

    let spec = "describe('db', () => it('writes', () => queryExecute('DELETE FROM posts', {}, {datasource: 'blog'})));";
    app.write(
        "tests/specs/DeleteSpec.cfc",
        format!("component extends='wheels.WheelsTest' {{ function run() {{ {spec} }} }}"),
    );
    assert_eq!(app.json(&["test", "Delete"], 0)["passed"], 1);
    assert_eq!(server.query("blog_test", "SELECT count(*) FROM posts"), "0");
    configure(source("localhost", "blog"));
    assert_eq!(code(&app.json(&["test", "Delete"], 3)), "no_database");
    assert_eq!(server.query("blog", "SELECT count(*) FROM posts"), "1");
    // No connection stays open between commands.
    server.query("postgres", "DROP DATABASE blog_test");

    let up = format!("execute('CREATE TABLE half (id INT)'); announce('{PASSWORD}'); throw('login {PASSWORD}');");
    migration(&app, "20260103000000_leak", &up, "");
    assert_eq!(app.json(&["migrate"], 1)["problems"][0]["message"], "login ***");
    assert_eq!(server.query("blog", "SELECT count(*) FROM pg_tables WHERE tablename = 'half'"), "0");

    drop(server);
    let down = app.json(&["migrate", "info"], 3);
    assert!(code(&down) == "no_database" && down["summary"].as_str().unwrap().contains("refused"), "{down}");
    for log in
        files_in(&app.home()).iter().filter(|path| path.extension().is_some_and(|end| end == "log" || end == "json"))
    {
        assert!(!String::from_utf8_lossy(&fs::read(app.home().join(log)).unwrap()).contains(PASSWORD), "{log:?}");
    }
}
