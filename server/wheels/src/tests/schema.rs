use super::*;

fn tables(schema: &Schema) -> Vec<String> {
    let column = |column: &Column| {
        format!("{}:{}{}", column.name, column.kind, if column.nullable || column.primary_key { "" } else { "!" })
    };
    let table = |table: &Table| {
        format!(
            "{}{} {}",
            table.name,
            if table.complete { "" } else { "?" },
            table.columns.iter().map(column).collect::<Vec<_>>().join(" ")
        )
    };
    schema.tables.iter().map(table).collect()
}

fn app(up: &str) -> Fixture {
    Fixture::new(&[(MIGRATION, &migration(up))])
}

#[test]
fn migrations_are_replayed_in_order() {
    let fixture = app(
        r#"t = createTable("ships"); t.string(columnNames="Name, flag", allowNull=false).references("port"); t.create();"#,
    );
    let later = r#"renameTable("ships", "boats"); renameColumn("boats", "flag", "ensign"); removeColumn(table="boats", referenceName="port");
        changeTable("boats").text("name").date("built").change();"#;
    fixture.write("app/migrator/migrations/002_later.cfc", &migration(later));
    let schema = fixture.snapshot().schema();
    assert_eq!(tables(&schema), ["boats id:integer name:text ensign:string! built:date"]);
    assert!(schema.complete && schema.problems.is_empty());
    let place = &schema.tables[0].column("ENSIGN").unwrap().place;
    assert_eq!(place.span.of(fixture.snapshot().source(&place.path).unwrap().text()), "ensign");
}

#[test]
fn unread_sql_and_conditions_cloud_only_their_tables() {
    let up = r##"for (name in ["a", "b", "c"]) createTable(name).create();
        execute("ALTER TABLE a ADD #name()# int"); execute("UPDATE b SET id = #next()#"); if (flag) addColumn(table="c", columnType="date", columnName="y");"##;
    assert_eq!(tables(&app(up).snapshot().schema()), ["a? id:integer", "b id:integer", "c? id:integer y:date"]);
    let schema = app(r#"createTable("a").create(); execute(fileRead("x.sql"));"#).snapshot().schema();
    assert!(!schema.complete && !schema.tables[0].complete);
}

#[test]
fn wheels_2_has_its_own_argument_and_lower_case() {
    let up = r#"createTable(name="Boats", id=false).string(columnNames="A", null=false).string(columnNames="B", allowNull=false).create();"#;
    assert_eq!(tables(&app(up).on_version("2.5.0").snapshot().schema()), ["boats a:string! b:string"]);
}

#[test]
fn impossible_steps_are_problems() {
    let up = r#"createTable("a").timestamps().datetime("createdAt").create(); removeColumn("a", "x"); addIndex("b", "x"); createTable("c");"#;
    let kinds: Vec<_> = app(up).snapshot().schema().problems.iter().map(|problem| problem.kind).collect();
    use SchemaProblemKind::*;
    assert_eq!(kinds, [DuplicateColumn, UnknownColumn, UnknownTable, NeverApplied]);
}

#[test]
fn raw_sql_is_followed() {
    let up = r##"execute("CREATE TABLE ""a"" (id int PRIMARY KEY, note text DEFAULT '#now()#', old date)");
        addColumn(table="a", columnType="boolean", columnName="done");
        queryExecute("ALTER TABLE a RENAME COLUMN old TO due; ALTER TABLE a DROP COLUMN note");
        execute("CREATE TABLE b (x int); DROP TABLE b; CREATE TEMPORARY TABLE c (x int)"); addIndex(table="a", columnNames="old");"##;
    let fixture = app(up);
    let schema = fixture.snapshot().schema();
    assert_eq!(tables(&schema), ["a id:integer due:date done:boolean"]);
    assert_eq!(schema.problems.iter().map(|problem| &problem.name).collect::<Vec<_>>(), ["old"]);
    for column in &schema.tables[0].columns[..2] {
        assert_eq!(column.place.span.of(fixture.snapshot().source(MIGRATION).unwrap().text()), column.name);
    }
}

#[test]
fn the_dbmigrate_plugin_has_its_own_folder() {
    let up = migration(
        r#"t = createTable("Ships"); t.references("port"); t.create(); addColumn("ships", "date", "built", "", "", false);"#,
    );
    let fixture = Fixture::new(&[
        ("models/Ship.cfc", "component {}"),
        ("plugins/DBMigrate/Migration.cfc", "component { function createTable(name) { return new Table(name); } }"),
        ("db/migrate/001_ships.cfc", &up.replace("wheels.migrator", "plugins.dbmigrate")),
    ]);
    let snapshot = fixture.on_version("1.4.5");
    assert_eq!(tables(&snapshot.snapshot().schema()), ["ships id:integer portid:integer built:date!"]);
    assert_eq!(snapshot.snapshot().kind_of("db/migrate/001_ships.cfc"), FileKind::Migration);
}

/// The schema of these migrations, whose versions start at 001, beside this file.
fn combined(file: &str, ups: &[&str]) -> std::sync::Arc<Schema> {
    let fixture = Fixture::new(&[("db/schema.sql", file)]);
    for (position, up) in ups.iter().enumerate() {
        fixture.write(&format!("app/migrator/migrations/00{}_step.cfc", position + 1), &migration(up));
    }
    fixture.snapshot().schema()
}

#[test]
fn a_file_of_any_age_gives_the_same_tables() {
    let ups = [
        r#"addColumn(table="old", columnType="date", columnName="b"); createTable("ships").text("name").create();"#,
        r#"renameTable("old", "ports"); renameColumn("ships", "name", "title");"#,
        r#"removeColumn("ports", "a");"#,
    ];
    let ages = [
        "CREATE TABLE old (a int);",
        "CREATE TABLE old (a int, b date); CREATE TABLE ships (id int PRIMARY KEY, name text);",
        "CREATE TABLE ports (a int, b date); CREATE TABLE ships (id int PRIMARY KEY, title text);",
        "CREATE TABLE ports (b date); CREATE TABLE ships (id int PRIMARY KEY, title text);",
    ];
    for file in ages {
        let schema = combined(file, &ups);
        assert_eq!(tables(&schema), ["ports b:date", "ships id:integer title:text"], "{file}");
        assert!(schema.complete && schema.problems.is_empty(), "{file}");
    }
    let origins = |schema: &Schema| schema.tables.iter().map(|table| table.origin).collect::<Vec<_>>();
    let schema = combined("CREATE TABLE old (a int); CREATE TABLE zones (a int);", &ups);
    assert_eq!(origins(&schema), [TableOrigin::Both, TableOrigin::Migrations, TableOrigin::File]);
}

#[test]
fn a_dump_settles_the_doubts_of_the_migrations_that_it_lists() {
    let ups = [r#"createTable("a").create();"#, r#"execute(fileRead("more.sql"));"#];
    let file = "CREATE TABLE a (id int PRIMARY KEY, x date);\n-- Applied migration: 001\n";
    assert_eq!(tables(&combined(file, &ups)), ["a? id:integer x:date"]);
    assert_eq!(tables(&combined(&format!("{file}-- Applied migration: 002\n"), &ups)), ["a id:integer x:date"]);
}

#[test]
fn the_file_is_the_same_in_any_encoding() {
    let text = "-- Größe\r\nCREATE TABLE [a] ([größe] int)\r\nGO\r\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{text}");
    let with_blob = [text.as_bytes(), b"INSERT a VALUES ('\xff\0\xc3')\r\nGO"].concat();
    let forms = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        with_blob,
    ];
    for bytes in forms {
        let fixture = Fixture::new(&[("wheels-lsp.toml", r"schema = '.\Dump.SQL'")]);
        fs::write(fixture.0.path().join("dump.sql"), bytes).unwrap();
        let schema = fixture.snapshot().schema();
        assert_eq!(tables(&schema), ["a größe:integer"]);
        let place = &schema.tables[0].columns[0].place;
        assert_eq!((&*place.path, place.line, place.span.of(text)), ("dump.sql", 2, "größe"));
    }
}

#[test]
fn the_file_is_read_again_only_when_it_changes() {
    let fixture = app(r#"createTable("a").create();"#);
    fixture.write("db/schema.sql", "CREATE TABLE b (x int);");
    let mut index = Index::new(fixture.app());
    let before = index.snapshot().schema_file().unwrap();
    fixture.write("db/other.txt", "");
    index.set_buffer(MIGRATION, &migration(""));
    index.refresh();
    assert!(std::sync::Arc::ptr_eq(&before, &index.snapshot().schema_file().unwrap()));
    fixture.write("db/schema.sql", "CREATE TABLE b (x int, y int);");
    index.refresh();
    assert_eq!(tables(&index.snapshot().schema()), ["b x:integer y:integer"]);
}
