//! The migrations, a database's own dump and ours describe the same tables.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, mariadb::MariaDb, postgres::Postgres, program};

const MIGRATIONS: &str = "app/migrator/migrations";
const SCHEMA: &str = "db/schema.sql";

const SHOP: &str = r##"
    var t = createTable(name="orders");
    t.string(columnNames="code", limit=12, allowNull=false).string(columnNames="state", default="new");
    t.integer("quantity").decimal(columnNames="price", precision=8, scale=2).float("weight").text("note");
    t.boolean(columnNames="paid", default=false, allowNull=false).date("due").time("opens").binary("scan");
    t.references(referenceNames="post", foreignKey=false).timestamps().create();
    addIndex(table="orders", columnNames="code", unique=true);
    renameColumn(table="orders", columnName="note", newColumnName="remark");
    removeColumn(table="orders", columnName="weight");
    execute("CREATE TABLE tags (postid INTEGER NOT NULL, label VARCHAR(20) NOT NULL, PRIMARY KEY (postid, label), "
        & "FOREIGN KEY (postid) REFERENCES posts (id))");
    execute("ALTER TABLE tags ADD COLUMN score INTEGER DEFAULT 3");
    execute("CREATE VIEW titles AS SELECT p.id, p.title AS heading FROM posts p");
    execute("CREATE VIEW all_titles AS SELECT * FROM titles");
    addRecord(table="posts", title="Row'); DROP TABLE posts; \", body="#chr(10)#CREATE TABLE ghosts (id int);");"##;

fn add_migration(app: &Sandbox, name: &str, up: &str) {
    let code = format!("component extends='wheels.migrator.Migration' {{ function up() {{ {up} }} }}");
    app.write(&format!("{MIGRATIONS}/{name}.cfc"), code);
}

/// Each table with its columns, a key with `*` and a column without nulls with `!`. Views have only names.
fn tables(app: &Sandbox, origin: &str) -> Vec<String> {
    let report = app.json(&["inspect", "schema"], 0);
    assert_eq!((&report["complete"], &report["limits"]), (&json!(true), &json!([])), "{report}");
    let table = |table: &Value| {
        assert_eq!((&table["complete"], &table["origin"]), (&json!(true), &json!(origin)), "{table}");
        let name = table["name"].as_str().unwrap().to_lowercase();
        let column = |column: &Value| {
            let mark = match (column["primaryKey"] == true, column["nullable"] == true) {
                _ if name.ends_with("titles") => "",
                (true, _) => "*",
                (_, false) => "!",
                _ => "",
            };
            format!(" {}{mark}", column["name"].as_str().unwrap().to_lowercase())
        };
        format!("{name}:{}", table["columns"].as_array().unwrap().iter().map(column).collect::<String>())
    };
    report["tables"].as_array().unwrap().iter().map(table).collect()
}

fn tables_of_file(sql: &str) -> Vec<String> {
    tables(&Sandbox::with_files(&[("config/routes.cfm", ""), (SCHEMA, sql)]), "file")
}

fn differences(app: &Sandbox, exit: i32) -> Vec<String> {
    let report = app.json(&["db", "diff"], exit);
    let name = |row: &Value| [&row["table"], &row["column"]].map(|it| it.as_str().unwrap_or("")).join(".");
    report["differences"].as_array().unwrap().iter().map(|row| name(row).to_lowercase()).collect()
}

/// `run` runs SQL on the app's database, and `load` on an empty one, whose dump it gives.
fn all_sources_agree(app: &Sandbox, run: impl Fn(&str), dump: impl Fn() -> String, load: impl Fn(&str) -> String) {
    add_migration(app, "20260102000000_shop", SHOP);
    let expected = [
        "all_titles: id heading",
        "orders: id* code! state quantity price remark paid! due opens scan postid! createdat updatedat deletedat",
        "posts: id* title! body createdat updatedat deletedat",
        "tags: postid* label* score",
        "titles: id heading",
    ];
    assert_eq!(tables(app, "migrations"), expected);
    assert_eq!(app.json(&["db", "diff"], 1)["pending"].as_array().unwrap().len(), 2);
    assert!(app.run(&["db", "dump"]).expect(2).stderr.contains("has no tables"));
    app.run(&["migrate"]).expect(0);
    assert_eq!(differences(app, 0), [""; 0]);
    assert_eq!(tables_of_file(&dump()), expected);

    app.run(&["db", "dump", "--dry-run"]).expect(0);
    assert!(!app.root.join(SCHEMA).exists());
    app.run(&["db", "dump"]).expect(0);
    let ours = app.read(SCHEMA);
    assert!(!ours.contains("ghosts"), "{ours}");
    assert_eq!(tables_of_file(&ours), expected);
    assert_eq!(tables_of_file(&load(&ours)), expected);
    assert_eq!(tables(app, "both"), expected);
    run("INSERT INTO posts (title) VALUES ('One more')");
    app.run(&["db", "dump"]).expect(0);
    assert_eq!(app.read(SCHEMA), ours);

    run(
        "ALTER TABLE orders ADD COLUMN extra INTEGER; ALTER TABLE tags DROP COLUMN score; CREATE TABLE zoo (id INTEGER)",
    );
    assert_eq!(differences(app, 1), ["orders.extra", "tags.score", "zoo."]);
    run("ALTER TABLE tags ADD COLUMN score DATE");
    assert!(app.run(&["db", "diff"]).expect(1).stdout.contains("`tags.score` is `date` in the database"));

    app.write(SCHEMA, dump());
    assert_eq!(app.json(&["db", "dump"], 2)["error"]["code"], "needs_consent");
    app.run(&["db", "dump", "--yes"]).expect(0);
    assert_eq!(differences(app, 0), [""; 0]);
    add_migration(
        app,
        "20260103000000_later",
        "renameColumn(table='orders', columnName='extra', newColumnName='more');",
    );
    assert_eq!(differences(app, 1), [".", "orders.more", "orders.extra"]);
    app.run(&["migrate"]).expect(0);
    assert_eq!(differences(app, 0), [""; 0]);
}

#[apply(test!)]
fn on_sqlite() {
    let (app, sqlite) = (Sandbox::blog_on_wheels(), program("sqlite3"));
    let run = |file, sql: &str| Run::of(app.inside(&sqlite).args(["-bail", file, sql])).expect(0).stdout;
    let load = |sql: &str| {
        app.write("db/loaded.txt", sql);
        run("db/copy.sqlite", ".read db/loaded.txt");
        run("db/copy.sqlite", ".schema")
    };
    all_sources_agree(
        &app,
        |sql| _ = run("db/development.sqlite", sql),
        || run("db/development.sqlite", ".dump"),
        load,
    );
}

#[apply(test!)]
fn on_postgresql() {
    let (app, server) = (Sandbox::blog_on_wheels(), Postgres::start(&["blog", "copy"]));
    server.serve_blog(&app);
    let load = |sql: &str| {
        server.query("copy", sql);
        server.dump("copy")
    };
    all_sources_agree(&app, |sql| _ = server.query("blog", sql), || server.dump("blog"), load);
}

#[apply(test!)]
fn on_mariadb() {
    let (app, server) = (Sandbox::blog_on_wheels(), MariaDb::start(&["blog", "copy"]));
    server.serve_blog(&app);
    let load = |sql: &str| {
        server.query("copy", sql);
        server.dump("copy")
    };
    all_sources_agree(&app, |sql| _ = server.query("blog", sql), || server.dump("blog"), load);
}

#[apply(test!)]
fn any_other_database_is_described_by_its_driver() {
    let app = Sandbox::blog_on_wheels();
    let migrated = tables(&app, "migrations");
    for version in ["1.3.172", "2.3.232"] {
        fs::remove_dir_all(app.root.join("db")).unwrap();
        crate::harm::h2::use_h2(&app, version);
        app.run(&["migrate"]).expect(0);
        assert_eq!(differences(&app, 0), [""; 0]);
        app.run(&["db", "dump"]).expect(0);
        assert_eq!(tables_of_file(&app.read(SCHEMA)), migrated);
    }
}
