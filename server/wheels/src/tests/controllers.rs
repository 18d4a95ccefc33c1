use super::*;

fn app() -> Fixture {
    Fixture::new(&[
        (
            "controllers/Controller.cfc",
            r#"component extends="wheels.Controller" { include "shared.cfm";
            function config(guarded=false) { protectsFromForgery(); if (arguments.guarded) filters("guard"); } }"#,
        ),
        ("controllers/shared.cfm", &script("private function guard() {}")),
        (
            "controllers/admin/Boats.cfc",
            r#"component extends="app.controllers.Controller" { function index() {} function show() {} function config() {
            super.config(guarded=true); filters(through="load", only="show", placement="prepend"); usesLayout(template="/wide", except="show"); } }"#,
        ),
        ("controllers/admin/Lost.cfc", r#"component extends="Controller" {}"#),
        ("views/admin/boats/Index.cfm", ""),
    ])
}

#[test]
fn config_is_followed_through_parents_and_their_arguments() {
    let fixture = app();
    let snapshot = fixture.snapshot();
    let boats = snapshot.controller("Admin.boats");
    let filters = |action| boats.filters_for(action).map(|filter| filter.through.text.as_str()).collect::<Vec<_>>();
    assert!(boats.complete && boats.forgery_protection.is_some());
    assert_eq!((filters("show"), filters("index")), (vec!["load", "guard"], vec!["guard"]));
    assert_eq!(boats.actions().map(Definition::name).collect::<Vec<_>>(), ["index", "show"]);
    assert_eq!(&*boats.class.function("guard").unwrap().place().path, "controllers/shared.cfm");
    assert!(snapshot.controller("nothing").filters.is_empty());
    assert_eq!(snapshot.controller("admin.Lost").class.missing_parent.as_ref().unwrap().text, "Controller");
}

#[test]
fn names_lead_to_templates() {
    let fixture = app();
    let snapshot = fixture.snapshot();
    let boats = snapshot.controller("admin.Boats");
    assert_eq!(snapshot.view("admin.Boats", "index").unwrap(), "views/admin/boats/Index.cfm");
    assert_eq!(snapshot.partial_path("admin.Boats", "parts/Row"), "views/admin/boats/parts/_row.cfm");
    assert_eq!(snapshot.partial_path("admin.Boats", "/shared/_menu.cfm"), "views/shared/_menu.cfm");
    assert_eq!(snapshot.layout(&boats, "index"), LayoutChoice::File("views/wide.cfm".into()));
    assert_eq!(snapshot.layout(&boats, "show"), LayoutChoice::File("views/layout.cfm".into()));
    assert_eq!(
        snapshot.kind_of("views/admin/boats/_row.cfm"),
        FileKind::Partial { controller: "admin.boats".into(), name: "row".into() }
    );
}

#[test]
fn plugins_and_packages_reach_their_targets() {
    let fixture = app();
    fixture.write(
        "plugins/tides/Tides.cfc",
        r#"component mixin="model" { function init() {} function high() {} function low() mixin="controller" {} }"#,
    );
    fixture.write("vendor/charts/package.json", r#"{"provides": {"mixins": "controller"}}"#);
    fixture.write("vendor/charts/Charts.cfc", "component { function plot() {} }");
    let mixins = fixture.snapshot().mixins();
    assert!(mixins.complete);
    assert_eq!(mixins.for_target("controller").map(Definition::name).collect::<Vec<_>>(), ["low", "plot"]);
    fixture.write("plugins/winds-1.0.zip", "");
    assert!(!fixture.snapshot().mixins().complete);
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zipped_plugin_is_read_until_it_is_too_large() {
    let fixture = app();
    fixture.write("box.json", r#"{"installPaths": {"winds": "plugins/winds/"}}"#);
    fixture.write("plugins/index.cfm", "");
    let mut index = crate::Index::new(fixture.snapshot().app().clone());
    let path = index.app().absolute("plugins/Winds-1.0.zip");
    let mut functions_with = |included: &str| {
        let plugin = r#"component { include "lib/More.cfm"; function gust() {} }"#;
        std::fs::write(&path, zipped(&[("Winds.cfc", plugin), ("lib/more.cfm", included)])).unwrap();
        index.refresh();
        let mixins = index.snapshot().mixins();
        (mixins.for_target("model").map(Definition::name).collect::<Vec<_>>().join(","), mixins.complete)
    };
    assert_eq!(functions_with("<cfscript>function calm() {}</cfscript>"), ("gust,calm".into(), true));
    assert_eq!(functions_with(""), ("gust".into(), true));
    assert_eq!(functions_with(&" ".repeat(9 << 20)), (String::new(), false));
}
