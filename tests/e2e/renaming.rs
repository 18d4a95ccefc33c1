//! `rename column` and `rename model`, on real Wheels and databases with rows.

use serde_json::{Value, json};

use crate::{
    generate::generate,
    shop::new_app,
    support::{Sandbox, editor::Editor, java, postgres::Postgres},
};

const SEEDS: &str = r#"<cfscript>
    seedOnce(modelName="Category", uniqueProperties="name", properties={name: "Tools"});
    for (n = 1; n <= 3; n++) seedOnce("Product", "name", {name: "Hammer#n#", price: n + 0.5, categoryId: 1});
</cfscript>"#;

/// Uses the product's name in each way that no generator writes.
const REPORT: &str = r##"<h1>Report</h1>
<cfset joined = model("Product").findAll(include="category", where="name LIKE 'Ham%'", order="name")>
<cfquery name="raw" datasource="#get('dataSourceName')#">SELECT p.name, c.name AS kind FROM products p JOIN categories c ON c.id = p.categoryId ORDER BY p.name</cfquery>
<cfset found = model("Product").findOneByName("Hammer2")>
<cfoutput query="joined">#name# in #categoryName#;</cfoutput>
<cfoutput query="raw">#raw.name# of #kind#;</cfoutput>
<cfif IsObject(found)><cfoutput>#found["name"]# #found.nameHasChanged()# #found.category().name# #model("Category").findOne().productCount()#</cfoutput></cfif>"##;

/// What each page shows, without the forms, whose fields have the column's name.
fn pages(app: &Sandbox) -> Vec<String> {
    let body = |url: &str| app.json(&["request", "GET", url], 0)["body"].as_str().unwrap().to_owned();
    assert!(body("/products/2/edit").contains("value=\"Hammer2\""));
    assert!(body("/api/products").contains(r#""Hammer2""#));
    let values = |url| {
        let body = body(url);
        let shown = body.lines().filter(|line| line.contains("Hammer") || line.contains("Tools"));
        let shown = shown.collect::<Vec<_>>().join("\n");
        assert!(shown.contains("Hammer2"), "{url}: {body}");
        shown
    };
    ["/products", "/products/2", "/"].map(values).into()
}

#[track_caller]
fn assert_works(app: &Sandbox, before: &[String]) {
    assert_eq!(pages(app), before);
    assert!(app.json(&["test"], 0)["specs"].as_array().unwrap().len() > 10);
    app.json(&["validate"], 0);
}

fn shop_survives(app: &Sandbox) {
    generate(app, "scaffold Category name:required");
    generate(app, "scaffold Product name:required:unique price:decimal{8,2} category:references --inverse");
    generate(app, "api-resource Product");
    app.write("app/db/seeds.cfm", SEEDS);
    app.write("app/views/main/index.cfm", REPORT);
    app.json(&["migrate"], 0);
    app.json(&["seed"], 0);
    let (before, files) = (pages(app), app.files());

    for (kind, old, new) in [
        ("column", "Product.name", "title"),
        ("column", "Product.categoryId", "kindId"),
        ("model", "Product", "Article"),
    ] {
        app.json(&["rename", kind, old, new], 0);
        app.json(&["migrate"], 0);
        assert_works(app, &before);
    }
    assert!(app.read("app/controllers/api/Products.cfc").contains(r#""title": Len(row.title)"#));
    assert!(app.read("app/db/seeds.cfm").contains(r#"seedOnce("Article", "title", {title: "Hammer#n#""#));

    for _ in 0..3 {
        app.json(&["migrate", "down", "--yes"], 0);
    }
    for (path, _) in app.files().iter().filter(|(path, _)| !files.contains_key(*path) && !path.starts_with("db")) {
        std::fs::remove_file(app.root.join(path)).unwrap();
    }
    for (path, bytes) in files.iter().filter(|(path, _)| !path.starts_with("db")) {
        app.write(path.to_str().unwrap(), bytes);
    }
    assert_eq!(pages(app), before);
}

#[apply(test!)]
fn a_shop_keeps_its_pages_and_rows_on_sqlite() {
    shop_survives(&new_app());
}

#[apply(test!)]
fn a_shop_keeps_its_pages_and_rows_on_postgresql() {
    let app = new_app();
    let server = Postgres::start(&["blog", "blog_test"]);
    server.serve_blog(&app);
    shop_survives(&app);
}

/// Signs the administrator in, and gives each page that shows a first name.
const STARTER_SPEC: &str = r#"component extends="wheels.WheelsTest" { function run() { describe("pages", () => {
    it("show the first name", () => {
        var user = application.wo.model("User").findOne(where="email = 'admin@domain.com'", include="role");
        application.wo.assignPermissions(user);
        var pages = [
            {controller: "admin.users", action: "index", q: "Exam"}, {controller: "admin.users", action: "show", key: user.id},
            {controller: "admin.users", action: "edit", key: user.id}, {controller: "accounts", action: "show"}
        ];
        for (var page in pages) {
            // Once in the menu, and again in the page.
            expect(ArrayLen(ReMatch("Example", application.wo.processRequest(params=page)))).toBeGT(1);
        }
    });
}); } }"#;

#[apply(test!)]
fn the_starter_app_keeps_its_pages() {
    java();
    let app = Sandbox::starter_app();
    app.json(&["install"], 0);
    app.json(&["migrate"], 0);
    app.write("tests/specs/PagesSpec.cfc", STARTER_SPEC);
    app.json(&["test"], 0);

    app.json(&["rename", "column", "User.firstname", "givenName"], 0);
    for (path, bytes) in app.files().iter().filter(|(path, _)| path.starts_with("app") || path.starts_with("tests")) {
        let has_old_name = String::from_utf8_lossy(bytes).contains("firstname");
        assert!(!has_old_name || path.starts_with("app/migrator"), "{}", path.display());
    }
    app.json(&["migrate"], 0);
    app.json(&["test"], 0);
    assert!(app.json(&["request", "GET", "/register"], 0)["body"].as_str().unwrap().contains("user[givenName]"));
    assert_eq!(app.json(&["migrate", "down", "--yes"], 0)["reverted"].as_array().unwrap().len(), 1);
}

#[apply(test!)]
fn a_refused_or_dry_run_writes_nothing() {
    let app = Sandbox::blog();
    let before = app.files();
    for (arguments, code) in [
        (["column", "Post.title", "body"], "conflict"),
        (["column", "Post.title", "order"], "conflict"),
        (["column", "Post.createdAt", "made"], "conflict"),
        (["column", "Post.title", "a\"b"], "bad_input"),
        (["column", "Post.titel", "heading"], "bad_input"),
        (["column", "Psot.title", "heading"], "bad_input"),
        (["column", "title", "heading"], "bad_input"),
        (["model", "Post", "Session"], "conflict"),
        (["model", "Post", "Value"], "conflict"),
        (["model", "Psot", "Article"], "bad_input"),
    ] {
        assert_eq!(app.json(&[&["rename"], &arguments[..]].concat(), 2)["error"]["code"], code, "{arguments:?}");
    }
    assert_eq!(app.json(&["rename", "column", "Post.title", "heading", "--dry-run"], 0)["applied"], false);
    assert_eq!(app.files(), before);
}

#[apply(test!)]
fn the_plugin_of_wheels_1_gets_a_migration_of_its_own_kind() {
    let tables = "component extends='plugins.dbmigrate.Migration' { function up() { \
                  t = createTable('posts'); t.string('title'); t.create(); } }";
    let app = Sandbox::with_files(&[
        ("config/settings.cfm", ""),
        ("config/routes.cfm", ""),
        ("controllers/Controller.cfc", "component extends='Wheels' {}"),
        ("models/Post.cfc", "component extends='Model' {}"),
        ("views/layout.cfm", ""),
        ("db/migrate/001_posts.cfc", tables),
    ]);
    let path = app.json(&["rename", "column", "Post.title", "heading"], 0)["changes"][0]["path"].clone();
    let path = path.as_str().unwrap();
    assert!(path.starts_with("db/migrate/") && app.read(path).contains("plugins.dbmigrate.Migration"));
    assert_eq!(app.json(&["inspect", "schema", "posts"], 0)["tables"][0]["columns"][1]["name"], "heading");
}

#[apply(test!)]
fn a_file_keeps_its_encoding() {
    let app = Sandbox::blog();
    let utf16 = |name: &str| -> Vec<u8> {
        let text = format!("\u{feff}é\r\n<cfquery name='a'>\r\nSELECT '字', {name}\r\nFROM POSTS</cfquery>\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    app.write("app/views/posts/_raw.cfm", utf16("TITLE"));
    app.json(&["rename", "column", "posts.title", "heading"], 0);
    assert_eq!(std::fs::read(app.root.join("app/views/posts/_raw.cfm")).unwrap(), utf16("heading"));
}

#[apply(test!)]
fn an_editor_gets_the_move_and_the_migration_in_one_edit() {
    let (app, path) = (Sandbox::blog(), "app/views/posts/_count.cfm");
    let rename = |capabilities: Value| {
        let mut editor = Editor::with_capabilities(&app, capabilities);
        editor.open(path, "<cfset model('Post').count()>");
        let position = json!({ "line": 0, "character": 15 });
        let at = json!({ "textDocument": { "uri": editor.uri(path) }, "position": position, "newName": "Article" });
        let id = editor.begin("textDocument/rename", at);
        editor.response(id)
    };
    let can = |operations: &[&str]| json!({ "workspace": { "workspaceEdit": { "resourceOperations": operations } } });
    app.write(path, "");
    assert!(rename(can(&["rename"]))["error"]["message"].as_str().unwrap().contains("wheels-lsp rename"));
    let response = rename(can(&["create", "rename"]));
    let changes = response["result"]["documentChanges"].as_array().unwrap();
    assert!(changes.iter().any(|own| own["newUri"].as_str().is_some_and(|uri| uri.ends_with("/Article.cfc"))));
    let [.., created, filled] = &changes[..] else { panic!("{response}") };
    assert_eq!(created["uri"], filled["textDocument"]["uri"]);
    assert!(filled["edits"][0]["newText"].as_str().unwrap().contains(r#"oldName="articles", newName="posts""#));
}
