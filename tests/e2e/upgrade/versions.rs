//! Which steps `upgrade` takes an app to have before it.

use std::fs;

use super::{apply, apps, run_with, stand_in};
use crate::support::Sandbox;

fn blog_on(version: &str) -> Sandbox {
    let app = Sandbox::blog();
    stand_in(&app, "vendor/wheels", version);
    app
}

#[apply(test!)]
fn a_framework_that_was_swapped_first_hides_nothing() {
    let app = apps::on_wheels_3();
    stand_in(&app, "vendor/wheels", "4.0.5");
    let report = app.json(&["upgrade"], 1);
    assert!(report["currentVersion"] == "3" && report["findings"].to_string().contains("\"wirebox\""), "{report:#}");

    let app = blog_on("4.0.5");
    app.write("app/models/Note.cfc", "component extends=\"Model\" { function init() { belongsTo(\"post\"); } }");
    app.json(&["upgrade"], 0);
    assert!(app.json(&["upgrade", "--from=1.4"], 1)["findings"].to_string().contains("init-for-config"));
    app.json(&["fix", "--from=1.4", "--to=4"], 0);
    assert!(app.read("app/models/Note.cfc").contains("function config()"));
}

#[apply(test!)]
fn the_steps_within_wheels_4_are_checked_and_made() {
    let app = blog_on("4.0.5");
    let migration = "app/migrator/migrations/20990101000000_Slug.cfc";
    let code = |default| {
        format!(
            "component extends=\"wheels.migrator.Migration\" {{ function up() {{\n\
             addColumn(table=\"posts\", columnType=\"string\", columnName=\"slug\"{default}); }} }}"
        )
    };
    app.write(migration, code(", default=\"\""));
    assert!(app.json(&["upgrade", "--to=4.1.2"], 1)["findings"].to_string().contains("refused-migration"));
    let start_up = app.read("public/Application.cfc");
    run_with(&app, "4.1.2", &["upgrade", "apply", "--to=4.1.2", "--yes"]).expect(0);
    assert_eq!([app.read(migration), app.read("public/Application.cfc")], [code(""), start_up]);
    assert_eq!(app.json(&["info"], 0)["wheelsVersion"], "4.1.2");
}

#[apply(test!)]
fn a_step_that_is_not_known_is_said_to_be_so() {
    for (from, to) in [("4.2.0", "4.3"), ("4.1.2", "4.1.9"), ("4.0.5", "4.7.0")] {
        let report = blog_on(from).json(&["upgrade", &format!("--to={to}")], 1);
        assert!(report["summary"].as_str().unwrap().contains("is not known"), "{report:#}");
    }
}

#[apply(test!)]
fn afterwards_the_routes_are_compared_again() {
    let app = apps::on_wheels_2();
    assert_eq!(apply(&app)["routes"]["changedCount"], 1);
    app.replace("config/routes.cfm", "root(to=\"items##show\")", "root(to=\"items##show\", method=\"get,post\")");
    let report = app.json(&["upgrade"], 0);
    assert!(report["routes"]["changedCount"] == 0 && report["next"].to_string().contains("crawl"), "{report:#}");
    fs::write(app.root.join("config/routes.cfm"), "<cfset mapper().end()>").unwrap();
    assert_eq!(app.json(&["upgrade"], 0)["routes"]["changedCount"], report["routes"]["compared"]);
}
