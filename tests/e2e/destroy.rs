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

/// The blog with a controller `Crates`, whose folder holds these files. Each is a path and a text.
fn blog_with_crates(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::blog();
    generate(&sandbox, "controller Crates index");
    for name in ["_row", "_cell", "row", "mail", "layout", "list", "list.json", "helpers", "_kind_a", "_kind_b"] {
        sandbox.write(&format!("app/views/crates/{name}.cfm"), "<p></p>");
    }
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

fn skipped(report: &Value) -> String {
    let changes = report["changes"].as_array().unwrap().iter().filter(|change| change["action"] == "skip");
    let names = changes.map(|change| change["path"].as_str().unwrap().rsplit('/').next().unwrap().replace(".cfm", ""));
    names.collect::<Vec<_>>().join(" ")
}

#[apply(test!)]
fn a_template_stays_while_other_code_uses_it() {
    let (view, controller, mailer) = ("app/views/main/a.cfm", "app/controllers/Others.cfc", "app/mailers/Mailer.cfc");
    let sandbox = blog_with_crates(&[]);
    for (path, code, kept) in [
        (view, r#"includePartial("/crates/row")"#, "_row"),
        (view, r#"includePartial(partial=a ? "/Crates/_row.cfm" : "b", layout="/crates/cell")"#, "_cell _row"),
        (view, r##"includePartial("/crates/kind_#kind#")"##, "_kind_a _kind_b"),
        (view, r#"name = "/crates/kind_" & kind; includePartial(name)"#, "_kind_a _kind_b"),
        (view, r#"includeLayout("/crates/layout")"#, "layout"),
        (view, r#"include "../crates/helpers.cfm""#, "helpers"),
        (view, r#"include "/app/views/crates/_row.cfm""#, "_row"),
        (view, r#"includePartial("/crates/row"); if ("#, "_row row"),
        (controller, r#"usesLayout("/crates/layout")"#, "layout"),
        (controller, r#"renderView(controller="crates", action="row")"#, "row"),
        (controller, r#"renderView(controller="crates")"#, "list list.json"),
        (controller, r#"renderWith(data=1, template="/crates/list")"#, "list list.json"),
        (controller, r#"menu = "/crates/cell""#, "_cell"),
        (controller, r#"sendEmail(templates="a, /crates/mail", layout="/crates/layout")"#, "layout mail"),
        (mailer, r#"sender.sendEmail(template="/crates/mail")"#, "mail"),
        (mailer, r#"controller("Crates").sendEmail(template="mail")"#, "mail"),
        (mailer, r#"FileRead(ExpandPath("../app/views/crates/mail.cfm"))"#, "mail"),
        ("config/mail.cfm", r#"set(functionName="sendEmail", layout="/crates/layout")"#, "layout"),
        (view, r#"includePartial("row"); /* includePartial("/crates/row"); */ linkTo(href="/crates/list")"#, ""),
        (view, r##"includePartial("/#params.controller#/row"); link = "/crates/#id#""##, ""),
        ("tests/specs/PagesSpec.cfc", r#"visit("/crates/list")"#, ""),
    ] {
        let text = match path.ends_with(".cfc") {
            true => format!("component {{ function list() {{ {code}; }} }}"),
            false => format!("<cfscript>{code};</cfscript>"),
        };
        sandbox.write(path, text);
        assert_eq!(skipped(&destroy(&sandbox, "controller Crates --dry-run", 0)), kept, "{code}");
        std::fs::remove_file(sandbox.root.join(path)).unwrap();
    }
}

#[apply(test!)]
fn what_stays_keeps_what_it_needs_and_says_why() {
    let sandbox = blog_with_crates(&[
        ("app/views/main/index.cfm", "<p>\n<cfoutput>#includePartial('/crates/row')#</cfoutput>"),
        ("app/views/crates/_row.cfm", "<cfinclude template='list.cfm'>"),
        ("app/views/crates/list.cfm", "<cfoutput>#badge()#</cfoutput>"),
        ("app/views/crates/helpers.cfm", "<cfscript>function badge() {}</cfscript>"),
        ("app/views/crates/index.cfm", "<cfoutput>#includePartial('/crates/cell')#</cfoutput>"),
    ]);
    let report = destroy(&sandbox, "controller Crates --force", 0);
    let left = sandbox.files().into_keys().filter(|path| path.starts_with("app/views/crates"));
    let left: Vec<_> = left.map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(left, ["_row.cfm", "helpers.cfm", "list.cfm"]);
    assert!(report.to_string().contains("app/views/main/index.cfm:2 uses it"), "{report:#}");
    assert!(report["notes"][0].as_str().unwrap().contains("leads to app/views/crates/list.cfm"), "{report:#}");

    assert_eq!(destroy(&sandbox, "view crates", 0)["summary"], "Nothing to change.");
    let named = destroy(&sandbox, "view crates list --force", 0);
    assert_eq!(named["references"][0]["path"], "app/views/crates/_row.cfm");
    assert!(!sandbox.root.join("app/views/crates/list.cfm").exists());
}

#[apply(test!)]
fn what_belongs_to_another_component_stays() {
    let sandbox = Sandbox::blog();
    for line in ["scaffold Crate name", "controller admin/Pages", "controller AdminPages"] {
        generate(&sandbox, line);
    }
    sandbox.write("app/controllers/Boxes.cfc", "component extends='Crates' {}");
    assert!(skipped(&destroy(&sandbox, "scaffold Crate --dry-run", 0)).starts_with("Crates.cfc"));

    sandbox.write("tests/specs/controllers/AdminPagesControllerSpec.cfc", "component {}");
    destroy(&sandbox, "controller admin/Pages --force", 0);
    assert!(sandbox.root.join("tests/specs/controllers/AdminPagesControllerSpec.cfc").exists());
}

#[apply(test!)]
fn a_table_stays_while_sql_names_it() {
    let sandbox = Sandbox::blog();
    for (code, stays) in [
        ("<cfquery name='a'>SELECT id\nFROM dbo.[Posts]</cfquery>", true),
        ("<cfset QueryExecute('SELECT 1 FROM tags JOIN posts ON 1 = 1')>", true),
        ("<cfset QueryExecute('UPDATE posts SET title = NULL')>", true),
        ("<cfset QueryExecute('SELECT 1 FROM posts_old')>", false),
        ("<cfset message = 'Could not update posts from posts'><!--- SELECT 1 FROM posts --->", false),
    ] {
        sandbox.write("app/views/main/index.cfm", code);
        let report = destroy(&sandbox, "Post --dry-run", 0);
        let drops = report["changes"].as_array().unwrap().iter().any(|change| change["action"] == "create");
        assert_eq!(drops, !stays, "{code}");
    }
}
