//! `test` on real Wheels. The tests are long because each starts an engine of its own.

use std::fs;

use serde_json::{Value, json};

use crate::support::Sandbox;

const CART: &str = "tests/specs/cart/CartSpec.cfc";
const CART_SPEC: &str = r#"component extends="wheels.WheelsTest" {
    function run() {
        describe("Cart", () => {
            it("adds", () => {
                expect(1).toBe(1);
            });
            it(title = "adds",
               body = () => {
                expect(1).toBe(1);
                expect("é").toBe("<b>");
            });
            describe(title = "totals", asyncAll = true, body = () => {
                it("throws", () => model("Post").explode());
                xit("waits", () => {});
                it("is shared", shared);
            });
            xdescribe("later", () => {
                it("never runs", () => {});
            });
        });
    }
    function shared() {}
}"#;

fn spec(app: &Sandbox, name: &str, body: &str) -> String {
    let path = format!("tests/specs/{name}Spec.cfc");
    let suite = format!("describe('{name}', () => {{\nit('works', () => {{\n{body}\n}}); }});");
    app.write(&path, format!("component extends='wheels.WheelsTest' {{ function run() {{ {suite} }} }}"));
    path
}

/// `status:line` for each result.
fn outcomes(report: &Value) -> String {
    let outcome = |spec: &Value| format!("{}:{}", spec["status"].as_str().unwrap(), spec["line"]);
    report["specs"].as_array().unwrap().iter().map(outcome).collect::<Vec<_>>().join(" ")
}

#[apply(test!)]
fn a_filter_that_matches_nothing_fails_without_an_engine() {
    let app = Sandbox::blog();
    for filter in ["modles", "../x", "tests/specs/models/PostSpec.cfc:999", "app/models/Post.cfc"] {
        let report = app.json(&["test", filter], 1);
        assert_eq!((&report["passed"], &report["ok"]), (&json!(0), &json!(false)));
    }
    assert!(app.run(&["test", "--directory=modles"]).stdout.contains("Did you mean `models`?"));
    assert!(!app.home().join("engine").exists());
}

#[apply(test!)]
fn selects_cases_and_reports_their_lines() {
    let app = Sandbox::blog_on_wheels();
    app.write(CART, CART_SPEC);
    app.write("app/models/Post.cfc", "component extends='Model' {\nfunction explode() { throw('boom'); } }");

    let report = app.json(&["test", "tests.specs.cart"], 1);
    assert_eq!(outcomes(&report), "passed:4 failed:10 errored:13 skipped:14 passed:22 skipped:18");
    let (failed, errored) = (&report["specs"][1], &report["specs"][2]);
    assert_eq!((&failed["path"], &failed["declaredLine"]), (&json!(CART), &json!(7)));
    assert_eq!(errored["suites"], json!(["Cart", "totals"]));
    assert_eq!(errored["message"], "boom\nThrown at app/models/Post.cfc:2");
    let text = app.run(&["test", "CartSpec"]).expect(1).stdout;
    assert!(text.contains(&format!("{CART}:10\n    Expected [<b>] but received [é]")), "{text}");
    assert!(text.ends_with("2 passed, 1 failed, 1 errored, 2 skipped.\n"), "{text}");

    for (line, exit, expected) in
        [(5, 0, "passed:4"), (7, 1, "failed:10"), (12, 1, "errored:13 skipped:14 passed:22"), (14, 1, "skipped:14")]
    {
        assert_eq!(outcomes(&app.json(&["test", &format!("{CART}:{line}")], exit)), expected);
    }
    assert!(
        app.run(&["test", &format!("{CART}:4"), "--reporter=tap"])
            .expect(0)
            .stdout
            .ends_with("1..1\nok 1 - Cart > adds\n")
    );

    // Each broken file costs only itself.
    let broken = spec(&app, "odd/A", "x = = 1;");
    spec(&app, "odd/B", "abort;");
    app.write(
        "tests/specs/odd/CSpec.cfc",
        "component extends='wheels.WheelsTest' {\nfunction run() { throw('early'); } }",
    );
    app.write(
        "tests/specs/odd/DTest.cfc",
        "component extends='wheels.WheelsTest' {\nfunction testOne() {\nexpect(1).toBe(2); } }",
    );
    app.write(
        "tests/specs/odd/ETest.cfc",
        "component extends='wheels.Test' {\nfunction testOld() {\nassert('1 < 0'); } }",
    );
    spec(&app, "odd/F", "cfheader(name='X-Late', value='1'); cfcontent(reset=true); writeOutput('noise');");
    let report = app.json(&["test", "odd"], 1);
    assert_eq!(outcomes(&report), "errored:3 errored:2 errored:2 failed:3 failed:3 passed:2", "{report:#}");
    assert_eq!(report["problems"][0]["path"], broken);

    // The same size and the same time.
    let path = spec(&app, "Fresh", "expect(1).toBe(1);");
    let saved = fs::metadata(app.root.join(&path)).unwrap().modified().unwrap();
    app.json(&["test", &path], 0);
    spec(&app, "Fresh", "expect(1).toBe(2);");
    fs::File::options().write(true).open(app.root.join(&path)).unwrap().set_modified(saved).unwrap();
    assert_eq!(outcomes(&app.json(&["test", &path], 1)), "failed:3");
}

#[apply(test!)]
fn never_touches_the_development_database() {
    let app = Sandbox::blog_on_wheels();
    let source = |file: &str| json!({"class": "org.sqlite.JDBC", "dsn": format!("jdbc:sqlite:{file}")});
    let configure =
        |sources: Value| app.write("lucee.json", json!({"configuration": {"datasources": sources}}).to_string());
    let development = source("{project}/db/development.sqlite");
    app.write("config/app.cfm", "");
    configure(json!({"blog": development}));
    app.json(&["migrate"], 0);
    let before = fs::read(app.root.join("db/development.sqlite")).unwrap();

    assert!(app.json(&["test"], 3)["error"]["hint"].as_str().unwrap().contains("blog_test"));
    configure(json!({"blog": development, "blog_test": source("db/../db/development.sqlite")}));
    assert!(app.json(&["test"], 3)["summary"].as_str().unwrap().contains("same database"));

    configure(json!({"blog": development, "blog_test": source("db/test.sqlite")}));
    app.write("tests/populate.cfm", "<cfset application.wo.model('Post').create(title='Fixture')>");
    spec(
        &app,
        "Writes",
        "expect(model('Post').count(where=\"title='Fixture'\")).toBe(1);
         queryExecute(\"INSERT INTO posts (title) VALUES ('Only in tests')\", {}, {datasource: 'blog'});
         visit('/posts').assertOk().assertSee('Only in tests');",
    );
    assert_eq!(app.json(&["test"], 0)["migrated"], json!(["20260101120000"]));

    // A later migration, and a change to a model, are seen by the next run.
    let up = "addColumn(table='posts', columnName='slug', columnType='string');";
    let migration = format!("component extends='wheels.migrator.Migration' {{ function up() {{ {up} }} }}");
    app.write("app/migrator/migrations/20260102000000_slug.cfc", migration);
    app.replace("app/models/Post.cfc", "function config() {", "function config() { validatesPresenceOf('slug');");
    spec(
        &app,
        "Slug",
        "expect(model('Post').columnNames()).toInclude('slug'); expect(model('Post').new(title='a').valid()).toBeFalse();",
    );
    app.json(&["test", "Slug"], 0);
    app.json(&["test", "Writes"], 0);

    // A deleted test database is rebuilt.
    app.write("tests/populate.cfm", "");
    fs::remove_file(app.root.join("db/test.sqlite")).unwrap();
    assert_eq!(app.json(&["test", "Slug"], 0)["migrated"].as_array().unwrap().len(), 2);
    assert!(fs::read(app.root.join("db/development.sqlite")).unwrap() == before);
}
