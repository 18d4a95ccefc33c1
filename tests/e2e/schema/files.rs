//! A schema file, as commands and editors use it.

use serde_json::json;

use crate::support::{Sandbox, editor::Editor};

const DUMP: &str = "-- MySQL dump
CREATE TABLE `ships` (
  `id` int NOT NULL PRIMARY KEY,
  `captain` varchar(40),
  `portid` int NOT NULL
);
CREATE TABLE `ports` (`id` int PRIMARY KEY, `first name` text);
";
const CONTROLLER: &str = "app/controllers/Ships.cfc";

fn finder(column: &str) -> String {
    format!(
        "component extends='wheels.Controller' {{ function index() {{\nmodel('Ship').findAll(order='{column}');\n}} }}"
    )
}

fn app() -> Sandbox {
    Sandbox::with_files(&[
        ("config/routes.cfm", "<cfscript>mapper().wildcard().end();</cfscript>"),
        ("app/models/Ship.cfc", "component extends='wheels.Model' { function config() { belongsTo('port'); } }"),
        ("app/models/Port.cfc", "component extends='wheels.Model' { function config() { hasMany('ships'); } }"),
        ("app/views/ships/index.cfm", ""),
        (CONTROLLER, &finder("skipper")),
    ])
}

#[apply(test!)]
fn doctor_finds_a_dump_and_naming_it_checks_the_columns() {
    let app = app();
    app.write("install/Dump.SQL", DUMP);
    app.write("install/rows.sql", "INSERT INTO ships VALUES (1);");
    let pointer = "schema = \"install/Dump.SQL\"";
    assert!(app.run(&["doctor"]).stdout.contains(pointer));
    app.run(&["validate"]).expect(0);

    app.write("wheels-lsp.toml", pointer);
    assert!(!app.run(&["doctor", "--verbose"]).stdout.contains("is not used"));
    assert_eq!(app.json(&["validate"], 1)["counts"], json!({"unknown-column": 1}));
}

#[apply(test!)]
fn a_wrong_path_is_refused_with_its_line() {
    let app = app();
    for (path, cause) in [("db/none.sql", "no file of the app"), ("app", "no file"), ("../a.sql", "inside the app")] {
        app.write("wheels-lsp.toml", format!("# The schema.\nschema = '{path}'"));
        for command in [&["analyze"][..], &["inspect", "schema"]] {
            let error = app.run(command).expect(2).stderr;
            assert!(error.contains("wheels-lsp.toml:2") && error.contains(cause), "{error}");
        }
    }
}

#[apply(test!)]
fn what_cannot_be_read_is_named_in_limits() {
    let app = app();
    let limit = || {
        let limits = app.json(&["analyze"], 0)["limits"].clone();
        let own = limits.as_array().unwrap().iter().find(|limit| limit["path"] == "db/schema.sql").unwrap();
        format!("{}: {}", own["line"], own["reason"].as_str().unwrap())
    };
    app.write("db/schema.sql", format!("{DUMP}ALTER TABLE ports GROW;"));
    assert!(limit().starts_with("8: A statement about `ports`"));
    app.write("db/schema.sql", b"\x1f\x8b\x08\0");
    assert!(limit().contains("gzip"));
}

#[apply(test!)]
fn a_dump_never_replaces_a_file_of_another_kind() {
    let app = app();
    app.write("db/live.sql", b"SQLite format 3\0");
    for (path, cause) in [("db/live.sql", "is a SQLite database"), ("app/models/Ship.cfc", "creates no table")] {
        app.write("wheels-lsp.toml", format!("schema = '{path}'"));
        let before = app.files();
        assert!(app.run(&["db", "dump", "--yes"]).expect(2).stderr.contains(cause));
        assert!(app.files() == before);
    }
}

#[apply(test!)]
fn definition_goes_to_the_line_in_a_dump_of_any_size() {
    let app = app();
    let rows = format!("INSERT INTO `logs` VALUES ('{}');\n", "x".repeat(1 << 20));
    for (row_count, character) in [(0, 3), (9, 0)] {
        app.write("db/schema.sql", rows.repeat(row_count) + DUMP);
        let mut editor = Editor::start(&app);
        editor.open(CONTROLLER, &finder("captain"));
        let at = json!({"textDocument": {"uri": editor.uri(CONTROLLER)}, "position": {"line": 1, "character": 31}});
        let place = editor.request("textDocument/definition", at)[0].clone();
        assert_eq!(place["uri"], editor.uri("db/schema.sql"));
        assert_eq!(place["range"]["start"], json!({"line": row_count + 3, "character": character}));
        assert_eq!(app.json(&["references", "column", "Ship.captain"], 0)["declarations"][0]["line"], row_count + 4);
    }
}

#[apply(test!)]
fn the_diagram_has_tables_and_associations() {
    let app = app();
    app.write("db/schema.sql", DUMP);
    let expected = r#"erDiagram
    "ports" {
        integer id PK
        text first_name "first name"
    }
    "ships" {
        integer id PK
        string captain
        integer portid FK
    }
    "ports" ||--o{ "ships" : "ships, port"
"#;
    assert_eq!(app.run(&["inspect", "schema", "--format", "mermaid"]).expect(0).stdout, expected);
}
