use std::{collections::HashMap, sync::Arc};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const BOAT: &str = "app/models/Boat.cfc";

#[test]
fn an_edit_drops_only_what_rests_on_it() {
    let fixture = Fixture::new(&[(BOAT, &model("")), (MIGRATION, &migration("createTable('boats').create();"))]);
    let mut index = Index::new(fixture.app());
    let before = index.snapshot();
    let (routes, schema, boat) = (before.routes(), before.schema(), before.model("Boat"));
    assert!(!index.refresh());
    index.set_buffer(BOAT, &model("hasMany('sails');"));
    let after = index.snapshot();
    assert!(Arc::ptr_eq(&routes, &after.routes()) && Arc::ptr_eq(&schema, &after.schema()));
    assert_eq!((after.model("Boat").associations.len(), boat.associations.len()), (1, 0));
    assert!(Arc::ptr_eq(&boat, &before.model("Boat")));
}

#[test]
fn a_broken_statement_costs_only_its_own_facts() {
    let fixture = Fixture::new(&[(BOAT, &model(""))]);
    let mut index = Index::new(fixture.app());
    for half_typed in ["hasMany('", "hasMany('ma", "hasMany(", "if (a) {"] {
        index.set_buffer(BOAT, &model(&format!("\n  {half_typed}\n  hasMany('sails');\n")));
        let boat = index.snapshot().model("Boat");
        assert!(boat.association("sails").is_some() && !boat.declarations_complete, "{half_typed}");
    }
}

#[test]
fn a_large_file_is_skipped() {
    let fixture = Fixture::new(&[(BOAT, &" ".repeat(syntax::MAX_BYTES + 1))]);
    assert_eq!(fixture.snapshot().source(BOAT).unwrap().skipped(), Some(syntax::Skipped::TooLarge));
    assert!(!fixture.snapshot().model("Boat").declarations_complete);
}

#[cfg(unix)]
#[test]
fn links_that_loop_are_not_followed() {
    let fixture = Fixture::new(&[(BOAT, ""), ("shared/Base.cfc", ""), ("app/node_modules/a.cfm", "")]);
    for (target, link) in
        [("..", "app/models/up"), ("../../shared", "app/models/shared"), (".", "shared/again"), ("self", "app/self")]
    {
        std::os::unix::fs::symlink(target, fixture.0.path().join(link)).unwrap();
    }
    assert_eq!(fixture.snapshot().files_under("app"), [BOAT, "app/models/shared/Base.cfc"]);
}

fn facts(snapshot: &Snapshot) -> String {
    let routes: Vec<_> =
        snapshot.routes().all.iter().map(|route| format!("{} {}", route.name, route.pattern)).collect();
    let model = |name: &String| {
        let model = snapshot.model(name);
        format!("{:?}", (&model.table, &model.properties, &model.associations, model.complete))
    };
    format!(
        "{:?}",
        (snapshot.files(), routes, snapshot.schema(), snapshot.model_names().iter().map(model).collect::<Vec<_>>())
    )
}

fn versions() -> Vec<(&'static str, String)> {
    let mut versions = vec![("app/models/port/Yacht.cfc", r#"component extends="app.models.Boat" {}"#.to_owned())];
    for name in ["boat", "port"] {
        versions.extend([
            (BOAT, model(&format!("belongsTo('{name}');"))),
            ("app/models/Port.cfc", model(&format!("setPrimaryKey('{name}');"))),
            (MIGRATION, migration(&format!("createTable('{name}s').create();"))),
            ("app/migrator/migrations/002_b.cfc", migration(&format!("addColumn('boats', 'date', '{name}');"))),
            ("config/settings.cfm", script(&format!("set(uncountables='{name}');"))),
            ("config/more.cfm", script(&format!("mapper().resources('{name}s').end();"))),
        ]);
    }
    versions
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), failure_persistence: None, cases: 40, ..Default::default() })]

    #[test]
    fn after_any_edits_the_index_equals_a_fresh_one(steps in prop::collection::vec((0..5u8, prop::sample::select(versions())), 1..14)) {
        let fixture = Fixture::new(&[("config/routes.cfm", &script("include 'more.cfm';"))]);
        let mut index = Index::new(fixture.app());
        let mut buffers = HashMap::new();
        for (step, (path, text)) in steps {
            match step {
                0 => { fixture.write(path, &text); index.refresh(); }
                1 => { fixture.write(path, &text); index.changed(path); }
                2 => { fs::remove_file(fixture.0.path().join(path)).ok(); index.refresh(); }
                3 => { index.set_buffer(path, &text); buffers.insert(path, text); }
                _ => { index.close_buffer(path); buffers.remove(path); }
            }
            let mut fresh = Index::new(fixture.app());
            buffers.iter().for_each(|(path, text)| fresh.set_buffer(path, text));
            prop_assert_eq!(facts(&index.snapshot()), facts(&fresh.snapshot()));
        }
    }

    #[test]
    fn no_pattern_path_or_sql_panics(pattern in "[a/.*()\\[\\]é|-]{0,12}", text in "[a/.é'-]{0,8}|(drop |table |alter |--|,|;|é){0,6}") {
        let text = text.replace('\'', "''");
        let routes = script(&format!("mapper().get(name='{text}', pattern='{pattern}', to='{text}').resources('{pattern}').end();"));
        let fixture = Fixture::new(&[("config/routes.cfm", &routes), (MIGRATION, &migration(&format!("execute('{text}');")))]);
        let (routes, _) = (fixture.snapshot().routes(), fixture.snapshot().schema());
        prop_assert_eq!(routes.nearest(&text).len(), routes.all.len());
        prop_assert!(routes.matching("GET", &text).is_none_or(|found| found.route.accepts("get")));
    }
}
