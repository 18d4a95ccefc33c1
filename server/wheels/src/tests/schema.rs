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
fn raw_sql_and_conditions_cloud_only_their_tables() {
    let up = r##"for (name in ["a", "b", "c"]) createTable(name).create();
        execute("ALTER TABLE a ADD x int"); execute("UPDATE b SET id = #next()#"); if (flag) addColumn(table="c", columnType="date", columnName="y");"##;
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
