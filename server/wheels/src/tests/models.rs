use super::*;

fn harbour(boat: &str) -> Fixture {
    let up = r#"createTable("boats").string("boat_name,secret").integer("portcode").create();
        createTable(name="ports", id=false).primaryKey(name="code", type="string").create();"#;
    Fixture::new(&[(MIGRATION, &migration(up)), ("app/models/Boat.cfc", &model(boat))])
}

#[test]
fn properties_join_declarations_and_columns() {
    let config = r#"property(name="title", column="boat_name"); property(name="age", sql="1"); property("pin"); ignoredColumns(["secret"]);"#;
    let boat = harbour(config).snapshot().model("BOAT");
    assert_eq!((boat.name.as_str(), boat.table.as_deref(), boat.complete), ("Boat", Some("boats"), true));
    assert_eq!(
        boat.properties.iter().map(|property| &property.name).collect::<Vec<_>>(),
        ["id", "title", "portcode", "age"]
    );
    assert_eq!(boat.virtual_properties[0].text, "pin");
}

#[test]
fn default_keys_follow_the_models_and_their_keys() {
    let boat =
        harbour(r#"belongsTo(name="home", modelName="Port"); hasMany("sails"); hasMany(name="notes", as="subject");"#)
            .snapshot()
            .model("Boat");
    let keys = boat
        .associations
        .iter()
        .map(|association| format!("{} {}", association.model, association.foreign_key.join(",")));
    assert_eq!(keys.collect::<Vec<_>>(), ["Port Portcode", "note subjectid", "sail Boatid"]);
}

#[test]
fn dynamic_methods_come_from_every_declaration() {
    let boat = harbour(r#"hasMany("sails"); scope(name="afloat"); enum(property="secret", values={laidUp: 1});"#)
        .snapshot()
        .model("Boat");
    for name in ["sailCount", "removeAllSails", "afloat", "isLaidUp", "laidUp", "findOneBySecret", "secretHasChanged"] {
        assert!(boat.dynamic_method(name).is_some(), "{name}");
    }
    assert_eq!(boat.dynamic_method("sailsCount"), None);
    assert_eq!(Model::finder("findAllByBrandAndSize"), Some(("findAllBy", vec!["Brand", "Size"])));
}

#[test]
fn a_parent_counts_only_when_its_config_runs() {
    let fixture = harbour(r#"table("boats"); beforeSave("scrub");"#);
    fixture.write(
        "app/models/Yacht.cfc",
        r#"<cfcomponent extends="Boat"><cffunction name="config"><cfset super.config()></cffunction></cfcomponent>"#,
    );
    fixture.write("app/models/Raft.cfc", r#"component extends="Boat" { function config() {} }"#);
    let snapshot = fixture.snapshot();
    assert_eq!((snapshot.model("Yacht").table.as_deref(), snapshot.model("Yacht").callbacks.len()), (Some("boats"), 1));
    assert_eq!((snapshot.model("Raft").table.as_deref(), snapshot.model("Raft").complete), (Some("rafts"), false));
}

#[test]
fn doubt_makes_a_model_incomplete() {
    for config in
        ["table(application.table);", "if (x) hasMany('sails');", "dataSource('other');", "mixer.apply(this);"]
    {
        assert!(!harbour(config).snapshot().model("Boat").complete, "{config}");
    }
    let fixture = harbour("");
    fixture.write("app/models/A.cfc", r#"component extends="B" {}"#);
    fixture.write("app/models/B.cfc", r#"component extends="A" {}"#);
    assert!(!fixture.snapshot().model("A").declarations_complete);
}

#[test]
fn some_versions_put_column_names_in_lower_case() {
    let up = migration("createTable(name='boats', primaryKey='hullId').create();");
    let key =
        |version| Fixture::new(&[(MIGRATION, &up)]).on_version(version).snapshot().model("Boat").primary_key.join(",");
    assert_eq!([key("4.0.2"), key("4.0.3")], ["hullid", "hullId"]);
}
