//! What the plan does to an app's files.

use std::fs;

use serde_json::json;

use super::{apply, apps, review, run_with, stand_in};
use crate::support::files_in;

#[apply(test!)]
fn nothing_changes_without_consent_and_a_dry_run_shows_the_diff() {
    let app = apps::on_wheels_1();
    let before = app.files();
    let refusal = run_with(&app, "4.0.5", &["upgrade", "apply"]).json();
    assert_eq!(refusal["error"]["code"], "needs_consent");
    let preview = run_with(&app, "4.0.5", &["upgrade", "apply", "--dry-run"]).expect(0).json();
    assert!(app.files() == before && !app.root.join("vendor").exists());
    assert!(preview["changes"].to_string().contains("+function index() { renderView("), "{preview:#}");
    assert_eq!(apply(&app)["review"], preview["review"]);
}

#[apply(test!)]
fn an_app_of_wheels_1_gets_the_new_layout() {
    let app = apps::on_wheels_1();
    let report = apply(&app);
    let top = ["app", "config", "docs", "public", "vendor"];
    let folders = fs::read_dir(&app.root).unwrap().flatten().filter(|entry| entry.path().is_dir());
    let mut folders: Vec<_> = folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    folders.retain(|name| name != "db");
    folders.sort();
    assert_eq!(folders, top);
    for moved in
        ["app/lib/Greeter.cfc", "app/global/functions.cfm", "public/widgets/menu.js", "public/files/upload.pdf"]
    {
        assert!(app.root.join(moved).is_file(), "{moved}");
    }
    assert_eq!(app.read(".gitignore"), "/public/files/*\n!/public/files/.keep\n*.log\n");
    assert_eq!(app.read("public/.htaccess"), "RewriteRule ^(.*)$ ./index.cfm/$1 [NS,L]\n");
    assert!(app.read("config/app.cfm").contains("this.sessionTimeout = CreateTimeSpan(0, 2, 0, 0);"));
    assert!(!app.read("public/Application.cfc").contains("scriptProtect"));
    assert_eq!(
        review(&report),
        [
            "app/migrator/migrations:1 The DBMigrate plugin noted",
            "config/routes.cfm:1 Wheels 1 also took",
            "public/index.cfm:1 The web root is",
        ]
    );
    let trash = files_in(report["trash"].as_str().unwrap().as_ref());
    assert!(["Application.cfc", "wheels/Model.cfc", "config/routes.cfm"].iter().all(|old| trash.contains(&old.into())));
    assert_eq!(apply(&app)["changes"], json!([]));
}

#[apply(test!)]
fn data_that_only_the_code_reads_stays_out_of_a_browsers_reach() {
    let app = apps::on_wheels_1();
    app.write("install/tables.sql", "CREATE TABLE notes (id INTEGER);");
    app.write("views/notes/tables.cfm", r#"<cfset sql = FileRead(ExpandPath("install/tables.sql"))>"#);
    apply(&app);
    assert!(app.root.join("install/tables.sql").is_file());
    assert_eq!(
        app.read("app/views/notes/tables.cfm"),
        r#"<cfset sql = FileRead(ExpandPath("../install/tables.sql"))>"#
    );
}

#[apply(test!)]
fn an_app_of_wheels_2_keeps_its_settings_and_its_baseline() {
    let app = apps::on_wheels_2();
    app.json(&["fix", "--baseline"], 0);
    let accepted = app.json(&["analyze"], 0)["baselined"].clone();
    assert_ne!(accepted, 0);
    let report = apply(&app);
    assert_eq!(
        review(&report),
        [
            "app/controllers/Items.cfc:3 sql-function",
            "public/Application.cfc:1 `onCFCRequest()` at line 3",
            "config/routes.cfm:1 POST / reached Items#show,",
            "public/index.cfm:1 The web root is",
        ]
    );
    assert_eq!(app.read("wheels-lsp.toml"), "exclude = [\"/app/models/legacy/\", \"*.min.cfm\"] # Not ours.\n");
    assert_eq!(app.read("app/global/functions.cfm"), "<cfscript>include \"/app/global/more.cfm\";</cfscript>");
    assert_eq!(
        app.read("server.json"),
        "{\r\n\t// Ours.\r\n\t\"web\": {\r\n\t\t\"rewrites\": {\"config\": \"public/urlrewrite.xml\"},\r\n\t\t\"webroot\": \"public\"\r\n\t}\r\n}\r\n"
    );
    let manifest: serde_json::Value = serde_json::from_str(&app.read("box.json")).unwrap();
    assert_eq!(manifest["dependencies"], json!({"wheels-core": "^4.0.5"}));

    let checked = app.json(&["analyze"], 0);
    let rules: Vec<_> = checked["findings"].as_array().unwrap().iter().map(|finding| &finding["rule"]).collect();
    assert_eq!((rules, &checked["baselined"], checked.get("stale")), (vec![&json!("sql-function")], &accepted, None));
}

#[apply(test!)]
fn the_settings_in_the_start_up_file_of_wheels_3_are_kept_in_their_order() {
    let app = apps::on_wheels_3();
    let own = app.read("config/app.cfm");
    let items = review(&apply(&app));
    assert_eq!(
        app.read("config/app.cfm"),
        format!(
            "<cfscript>\n\tthis.mappings[\"/reports\"] = this.appDir & \"reports\";\n</cfscript>\n{own}\n\
             <cfscript>\n\tthis.clientManagement = true;\n</cfscript>\n"
        )
    );
    assert!(items.contains(&"config/app.cfm:1 `this.sessionTimeout` at line 7".into()), "{items:#?}");
    assert!(items.contains(&"public/Application.cfc:1 This replaces the file".into()), "{items:#?}");
    assert!(!app.read("public/Application.cfc").contains("wirebox"));
    assert_eq!(app.json(&["info"], 0)["wheelsVersion"], "4.0.5");
}

#[apply(test!)]
fn an_upgrade_that_was_begun_by_hand_ends_as_one_that_was_not() {
    let whole = apps::on_wheels_1();
    apply(&whole);

    let app = apps::on_wheels_1();
    stand_in(&app, "vendor/wheels", "4.0.5");
    fs::remove_dir_all(app.root.join("wheels")).unwrap();
    fs::create_dir(app.root.join("app")).unwrap();
    for folder in ["models", "events"] {
        fs::rename(app.root.join(folder), app.root.join("app").join(folder)).unwrap();
    }
    app.write("app/views/layout.cfm", app.read("views/layout.cfm"));
    assert!(app.json(&["upgrade"], 1)["findings"].to_string().contains("removed-function"));
    app.json(&["upgrade", "apply", "--from=1.4", "--yes"], 0);
    let (files, wanted) = (app.files(), whole.files());
    assert_eq!(files.keys().collect::<Vec<_>>(), wanted.keys().collect::<Vec<_>>());
    for (path, bytes) in &files {
        assert_eq!(String::from_utf8_lossy(bytes), String::from_utf8_lossy(&wanted[path]), "{path:?}");
    }
}

#[apply(test!)]
fn of_two_different_copies_neither_is_lost() {
    let app = apps::on_wheels_2();
    app.write("public/images/logo.png", "newer");
    assert!(review(&apply(&app)).contains(&"images/logo.png:1 This was not moved,".into()));
    assert_eq!([app.read("images/logo.png"), app.read("public/images/logo.png")], ["png", "newer"]);
}

#[apply(test!)]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let app = apps::on_wheels_1();
    app.write("config/routes.cfm", utf16(&app.read("config/routes.cfm").replace('\n', "\r\n")));
    apply(&app);
    let clean = apps::on_wheels_1();
    apply(&clean);
    let wanted = utf16(&clean.read("config/routes.cfm").replace('\n', "\r\n"));
    assert!(fs::read(app.root.join("config/routes.cfm")).unwrap() == wanted);
}
