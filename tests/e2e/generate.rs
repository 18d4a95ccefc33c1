//! What the generators write, from source alone.

use std::process::Stdio;

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// Runs `generate` with the words of `line`, and returns the paths in its report.
#[track_caller]
pub fn generate(sandbox: &Sandbox, line: &str) -> Vec<String> {
    let arguments: Vec<_> = ["generate"].into_iter().chain(line.split(' ')).collect();
    let changes = sandbox.json(&arguments, 0)["changes"].as_array().unwrap().clone();
    changes.iter().map(|change| change["path"].as_str().unwrap().into()).collect()
}

fn settings(sandbox: &Sandbox, code: &str) {
    sandbox.replace("config/settings.cfm", "// CLI-Appends-Here", code);
}

#[apply(test!)]
fn a_table_is_named_as_wheels_will_look_for_it() {
    let sandbox = Sandbox::blog();
    assert!(generate(&sandbox, "model SalesPerson name")[1].ends_with("_create_salespeople_table.cfc"));
    settings(&sandbox, r#"set(irregulars={cactus: "cacti"}); set(tableNamePrefix="shop_");"#);
    let paths = generate(&sandbox, "model cactus name");
    assert_eq!(paths[0], "app/models/Cactus.cfc");
    assert!(sandbox.read(&paths[1]).contains(r#"createTable(name="shop_cacti")"#));
}

#[apply(test!)]
fn a_key_with_an_underscore_is_spelt_out_on_both_sides() {
    let sandbox = Sandbox::blog();
    settings(&sandbox, "set(useUnderscoreReferenceColumns=true);");
    let paths = generate(&sandbox, "model Thread --belongsTo=Post --hasMany=replies");
    let model = sandbox.read(&paths[0]);
    assert!(model.contains(r#"belongsTo(name="post", foreignKey="post_id""#), "{model}");
    assert!(model.contains(r#"hasMany(name="replies", foreignKey="thread_id")"#), "{model}");
    assert!(sandbox.read(&paths[1]).contains(r#"t.integer(columnNames="post_id")"#));
}

#[apply(test!)]
fn generators_see_what_the_app_already_has() {
    let sandbox = Sandbox::blog();
    sandbox.write("app/models/Article.cfc", "component extends='Model' { function config() { table('posts'); } }");
    assert!(sandbox.read(&generate(&sandbox, "property Article slug")[0]).contains(r#"changeTable(name="posts")"#));
    assert_eq!(sandbox.json(&["generate", "property", "Post", "SLUG"], 2)["error"]["code"], "conflict");
    assert!(sandbox.run(&["generate", "property", "Pots", "a"]).expect(2).stderr.contains("`Post`"));

    let replaced = sandbox.json(&["generate", "model", "Post", "title", "--force"], 0);
    assert_eq!([0, 1].map(|index| &replaced["changes"][index]["action"]), ["modify", "skip"]);
    let trashed = std::path::Path::new(replaced["trash"].as_str().unwrap()).join("app/models/Post.cfc");
    assert!(std::fs::read_to_string(trashed).unwrap().contains("validatesPresenceOf"));

    sandbox.replace("config/routes.cfm", "// CLI-Appends-Here", "// .resources(\"tags\")");
    let action = |name| sandbox.json(&["generate", "route", name], 0)["changes"][0]["action"].clone();
    assert_eq!(["posts", "tags", "tags", "admin/tags"].map(action), ["skip", "modify", "skip", "modify"]);
    let routes = sandbox.read("config/routes.cfm");
    assert!(routes.find("namespace") < routes.find("wildcard"), "{routes}");
}

#[apply(test!)]
fn versions_are_unique_and_rising_however_fast_the_calls_come() {
    let sandbox = Sandbox::blog();
    let start =
        |_| sandbox.command(&["generate", "migration", "Same", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let running: Vec<_> = (0..12).map(start).collect();
    let path = |report: Value| report["changes"][0]["path"].as_str().unwrap().to_owned();
    let mut paths: Vec<_> =
        running.into_iter().map(|child| path(Run::from(child.wait_with_output().unwrap()).expect(0).json())).collect();
    paths.sort();
    paths.dedup();
    assert_eq!(paths.len(), 12);
    assert!(generate(&sandbox, "migration Later")[0] > paths[11]);
}

#[apply(test!)]
fn an_edit_keeps_the_encoding_and_line_ends() {
    let sandbox = Sandbox::blog();
    let saved_on_windows = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let routes = sandbox.read("config/routes.cfm");
    sandbox.write("config/routes.cfm", saved_on_windows(&routes));
    generate(&sandbox, "route tags");
    let expected = routes.replace("\t\t// CLI", "\t\t.resources(\"tags\")\n\t\t// CLI");
    assert_eq!(std::fs::read(sandbox.root.join("config/routes.cfm")).unwrap(), saved_on_windows(&expected));
}

#[apply(test!)]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let sandbox = Sandbox::blog();
    let before = sandbox.files();
    let text = sandbox.run(&["generate", "route", "tags", "--dry-run"]).expect(0).stdout;
    assert!(
        text.starts_with("  modify  config/routes.cfm\n") && text.contains("\n+\t\t.resources(\"tags\")\n"),
        "{text}"
    );
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn what_would_not_run_or_would_leave_its_folder_is_refused() {
    let sandbox = Sandbox::blog();
    let before = sandbox.files();
    for (line, cause) in [
        ("model ../x", "cannot be the name"),
        ("controller ../x", "cannot be the name"),
        ("view posts ../../x", "cannot be the name"),
        ("view /etc x", "cannot be the name"),
        ("migration v1.2", "cannot be the name"),
        ("test model ../x", "cannot be the name"),
        ("route a\")", "cannot be the name"),
        ("model Model --force", "base component"),
        ("controller Controller --force", "base component"),
        ("model POST", "app/models/Post.cfc already exists"),
        ("model Car colour:paint", "Unknown type `paint`"),
        ("model Car model:string", "method of every model"),
        ("model Car createdAt:datetime", "every new table"),
        ("model Car postId:integer post:references", "given twice"),
        ("controller Cars flash", "will not run"),
    ] {
        let arguments: Vec<_> = ["generate"].into_iter().chain(line.split(' ')).collect();
        let stderr = sandbox.run(&arguments).expect(2).stderr;
        assert!(stderr.to_lowercase().contains(&cause.to_lowercase()), "{line}: {stderr}");
    }
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn a_suffix_is_dropped_only_where_it_is_one() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model Contest");
    generate(&sandbox, "model BloodTest");
    assert_eq!(generate(&sandbox, "test model Contest"), ["tests/specs/models/ContestSpec.cfc"]);
    assert_eq!(generate(&sandbox, "test model BloodTest"), ["tests/specs/models/BloodTestSpec.cfc"]);
    assert_eq!(
        generate(&sandbox, "test controller PostsControllerSpec"),
        ["tests/specs/controllers/PostsControllerSpec.cfc"]
    );
}

pub fn flat_app() -> Sandbox {
    Sandbox::with_files(&[("config/settings.cfm", ""), ("models/Model.cfc", "component extends='wheels.Model' {}")])
}

#[apply(test!)]
fn a_flat_app_gets_the_code_of_wheels_2() {
    let sandbox = flat_app();
    let paths = generate(&sandbox, "model Order state:enum:open,paid:required");
    assert!(paths[1].starts_with("migrator/migrations/") && sandbox.read(&paths[1]).contains(" null=false"));
    assert!(sandbox.read("models/Order.cfc").contains("validatesInclusionOf"));
    assert!(sandbox.read(&generate(&sandbox, "test model Order")[0]).contains("function test_requires_state()"));
}

#[apply(test!)]
fn a_diff_hides_a_secret_beside_its_edit() {
    let app = Sandbox::blog();
    app.replace(
        "config/routes.cfm",
        "// CLI-Appends-Here",
        "// apiToken = \"hunter2-hunter2\"\n\t\t// CLI-Appends-Here",
    );
    let text = app.run(&["generate", "route", "tags", "--dry-run"]).expect(0).stdout;
    assert!(text.contains("apiToken = \"***") && !text.contains("hunter2"), "{text}");
}
