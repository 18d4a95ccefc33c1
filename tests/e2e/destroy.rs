//! `destroy`, from source alone.

use std::{collections::BTreeMap, path::PathBuf};

use serde_json::Value;

use crate::{generate::generate, support::Sandbox};

#[track_caller]
fn destroy(sandbox: &Sandbox, line: &str, exit_code: i32) -> Value {
    sandbox.json(&[&["d"], &*line.split(' ').collect::<Vec<_>>()].concat(), exit_code)
}

fn without_migrations(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    sandbox.files().into_iter().filter(|(path, _)| !path.starts_with("app/migrator")).collect()
}

#[apply(test!)]
fn it_is_the_inverse_of_each_generator() {
    let sandbox = Sandbox::blog();
    let routes = sandbox.read("config/routes.cfm").replace("// CLI-Appends-Here", "// .resources(\"cars\")");
    let saved_on_windows: Vec<_> =
        format!("\u{feff}{}", routes.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("config/routes.cfm", saved_on_windows);
    sandbox.write("app/views/helpers.cfm", "<!--- No line end --->");
    let before = without_migrations(&sandbox);
    for (generators, destroyer) in [
        ("scaffold Car post:references --inverse;api Car;admin Car;scaffold staff/Car", "Car"),
        ("scaffold Status name", "resource Status"),
        ("scaffold SalesPerson name", "salespeople resource"),
        ("scaffold staff/Campus name", "scaffold staff/Campus"),
        ("api-resource v1/Coupon code", "api-resource v1/Coupon"),
        ("api-resource Post", "api Post"),
        ("admin Post", "admin Post"),
        ("model Admin name;test model Admin", "Admin model"),
        ("controller admin/Pages index about", "controller admin/Pages"),
        ("view posts _menu", "view posts _menu"),
        ("view posts archive", "view posts/archive"),
        ("route admin/tags", "route admin/tags"),
        ("test controller Posts", "test controller Posts"),
        ("helper Text shout whisper", "helper TextHelper"),
    ] {
        generators.split(';').for_each(|line| _ = generate(&sandbox, line));
        let report = destroy(&sandbox, &format!("{destroyer} --force"), 0);
        assert!(without_migrations(&sandbox) == before, "{destroyer}: {report:#}");
        assert_eq!(report["references"], Value::Array(vec![]), "{destroyer}");
    }
    assert!(!sandbox.root.join("app/views/cars").exists() && !sandbox.root.join("app/controllers/admin").exists());
}

#[apply(test!)]
fn it_shows_the_plan_and_what_still_refers_and_keeps_copies() {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "model Reply post:references");
    sandbox.write("app/views/main/index.cfm", "<!--- model('Post') --->\n<cfoutput>#linkTo(route='posts')#</cfoutput>");
    let before = sandbox.files();

    let refusal = destroy(&sandbox, "Post", 2);
    assert_eq!(
        (&refusal["error"]["code"], &refusal["changes"][0]["action"]),
        (&"needs_consent".into(), &"delete".into())
    );
    let references = refusal["references"].as_array().unwrap().iter();
    let places: Vec<_> = references.map(|one| format!("{}:{}", one["path"].as_str().unwrap(), one["line"])).collect();
    assert_eq!(places, ["app/models/Reply.cfc:4", "app/views/main/index.cfm:2"]);
    assert_eq!(destroy(&sandbox, "Post --dry-run", 0)["applied"], false);
    assert!(sandbox.files() == before);

    let trash = PathBuf::from(destroy(&sandbox, "Post --force", 0)["trash"].as_str().unwrap());
    let view = PathBuf::from("app/views/posts/show.cfm");
    assert_eq!(std::fs::read(trash.join(&view)).unwrap(), before[&view]);
}

#[apply(test!)]
fn the_table_that_goes_is_the_models_own() {
    let sandbox = Sandbox::blog();
    sandbox.write("app/models/Article.cfc", "component extends='Model' { function config() { table('posts'); } }");
    let shared = destroy(&sandbox, "model Post --force", 0);
    assert!(shared["notes"][0].as_str().unwrap().contains("Article reads it too"), "{shared}");
    let migration = destroy(&sandbox, "model Article --force", 0)["changes"][1]["path"].as_str().unwrap().to_owned();
    assert!(sandbox.read(&migration).contains(r#"dropTable(name="posts")"#));
}

#[apply(test!)]
fn base_components_and_what_is_not_there_are_refused() {
    let sandbox = Sandbox::blog();
    sandbox.write("app/views/shared/_menu.cfm", "");
    let before = sandbox.files();
    for line in [
        "model",
        "Model",
        "Models",
        "model model",
        "controller Controller",
        "Controllers",
        "view layout",
        "view ../layout",
        "view posts/../../models/Post",
        "model ../Post",
        "Pots",
        "controller shared",
        "widget Post",
        "model Post title",
        "migration create_posts_table",
    ] {
        assert_eq!(destroy(&sandbox, &format!("{line} --force"), 2)["error"]["code"], "bad_input", "{line}");
    }
    assert!(sandbox.files() == before);
}
