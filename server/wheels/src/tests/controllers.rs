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
