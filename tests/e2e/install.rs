//! `install`, with copies and releases of Wheels that are stand-ins, and on Wheels' own starter app.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    process::Command,
};

use serde_json::{Value, json};
use sha2::{Digest, Sha512};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Run, Sandbox, agent::Agent, editor::Editor, file_server, files_in, framework};

/// Enough of Wheels to be taken for this version.
fn stand_in(version: &str) -> Vec<(String, String)> {
    let start_up = format!("application.$wheels.version = \"{version}\";");
    let own = format!("only-in-{version}/File.cfc");
    let files =
        [("Model.cfc", version), ("Dispatch.cfc", ""), ("events/onapplicationstart.cfm", &start_up), (&own, "")];
    files.map(|(path, text)| (path.into(), text.into())).into()
}

fn put_wheels(app: &Sandbox, folder: &str, version: &str) {
    stand_in(version).iter().for_each(|(path, text)| app.write(&format!("{folder}/{path}"), text));
}

fn zip(folder: &str, version: &str) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in stand_in(version) {
        writer.start_file(format!("{folder}/{path}"), SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Each release has the names that Wheels gave its files then. 4.0.1 holds another version, and 4.0.2 has no checksum.
fn releases() -> String {
    file_server::serve(|_| {
        let mut files = vec![("/archive/refs/tags/v2.5.1.zip".into(), zip("wheels-2.5.1/wheels", "2.5.0"))];
        for (name, version, checksum) in [
            ("4.0.5", "4.0.5", "zip.sha512"),
            ("4.0.0", "4.0.0", "sha512"),
            ("4.0.1", "4.0.3", "sha512"),
            ("4.0.2", "4.0.2", "md5"),
            ("4.7.0", "4.7.0", "zip.sha512"),
            ("3.0.0%2B33", "3.0.0", "sha512"),
        ] {
            let (stem, zip) = (format!("/v{name}/wheels-core-{name}"), zip("wheels", version));
            let digest = hex::encode(Sha512::digest(&zip));
            files.extend([(format!("{stem}.{checksum}"), digest.into()), (format!("{stem}.zip"), zip)]);
        }
        files
    })
}

/// On a machine with no Wheels.
fn command(app: &Sandbox, line: &str) -> Command {
    let mut command = app.command(&["install", "--json"]);
    command.args(line.split_whitespace()).env_remove("WHEELS_FRAMEWORK_PATH").env_remove("LUCLI_HOME");
    command.env("HOME", app.home()).env("USERPROFILE", app.home());
    command
}

#[track_caller]
fn install(app: &Sandbox, line: &str, exit_code: i32) -> Value {
    Run::of(command(app, line).env("WHEELS_LSP_RELEASES_URL", releases())).expect(exit_code).json()
}

fn nested(box_json: Value) -> Sandbox {
    let app = Sandbox::blog();
    app.write("box.json", box_json.to_string());
    app
}

fn asking_for(range: &str) -> Sandbox {
    nested(json!({"dependencies": {"wheels-core": range}, "installPaths": {"wheels-core": "vendor/wheels/"}}))
}

fn flat(extra: (&str, &str)) -> Sandbox {
    Sandbox::with_files(&[("config/routes.cfm", "<cfset mapper().end()>"), ("models/Model.cfc", ""), extra])
}

#[apply(test!)]
fn each_kind_of_app_gets_the_version_that_it_asks_for_and_only_once() {
    let wheels_2 = r#"{"dependencies": {"cfwheels": "^2.5.1"}, "installPaths": {"cfwheels": "wheels/"}}"#;
    let on_wirebox = Sandbox::blog();
    on_wirebox.write("public/Application.cfc", "component { a = new wirebox.system.ioc.Injector('wheels.Wirebox'); }");
    let in_utf_16 = Sandbox::blog();
    let json = "\u{feff}{\r\n// Pinned.\r\n\"DevDependencies\": {\"Wheels-Core\": \"4.0.0\",}}";
    in_utf_16.write("Box.json", json.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (app, folder, version) in [
        (asking_for("^4.0.0"), "vendor/wheels", "4.0.5"),
        (asking_for("^3.0.0-SNAPSHOT+824"), "vendor/wheels", "3.0.0"),
        (asking_for("forgebox:wheels-core@3.x"), "vendor/wheels", "3.0.0"),
        (asking_for("~4.7"), "vendor/wheels", "4.7.0"),
        (asking_for("^@build.version@"), "vendor/wheels", "4.0.5"),
        (Sandbox::blog(), "vendor/wheels", "4.0.5"),
        (on_wirebox, "vendor/wheels", "3.0.0"),
        (in_utf_16, "vendor/wheels", "4.0.0"),
        (flat(("box.json", wheels_2)), "wheels", "2.5.0"),
        (flat(("box.json", r#"{"dependencies": {"cfwheels": "*"}}"#)), "wheels", "2.5.0"),
        (flat(("wheels/.gitkeep", "")), "wheels", "2.5.0"),
        (nested(json!({"dependencies": {"wheels": "4"}, "installPaths": {"wheels": ".\\lib\\w"}})), "lib/w", "4.0.5"),
    ] {
        let before = files_in(&app.root);
        assert_eq!(install(&app, "--dry-run", 0)["applied"], false);
        assert_eq!(files_in(&app.root), before);

        let report = install(&app, "", 0);
        assert_eq!(app.read(&format!("{folder}/Model.cfc")), version, "{report}");
        assert!(before.iter().all(|path| app.root.join(path).exists()));
        assert_eq!(Run::of(&mut command(&app, "")).expect(0).json()["changes"], json!([]), "{report}");
    }
}

#[apply(test!)]
fn another_version_is_replaced_only_with_consent() {
    let app = asking_for("^4.0.0");
    put_wheels(&app, "vendor/wheels", "3.0.0");
    let question = install(&app, "", 2)["error"].take();
    assert_eq!(question["code"], "needs_consent");
    assert!(question["message"].as_str().unwrap().contains("replace Wheels 3.0.0 in vendor/wheels"), "{question}");
    install(&app, "--dry-run", 0);
    assert_eq!(app.read("vendor/wheels/Model.cfc"), "3.0.0");

    let report = install(&app, "--yes", 0);
    let mut files = files_in(&app.root.join("vendor/wheels"));
    files.retain(|path| !stand_in("4.0.5").iter().any(|(own, _)| path == Path::new(own)));
    assert!(files.is_empty() && !app.root.join("vendor/wheels/only-in-3.0.0").exists(), "{files:?}");
    let trash = Path::new(report["trash"].as_str().unwrap());
    assert_eq!(fs::read_to_string(trash.join("vendor/wheels/Model.cfc")).unwrap(), "3.0.0");

    assert_eq!(install(&app, "--wheels=3.0.0", 2)["error"]["code"], "needs_consent");
    let report = install(&app, "--wheels=3.0.0 --yes", 0);
    assert!(report["warnings"][0].as_str().unwrap().starts_with("box.json still asks for ^4.0.0"), "{report}");

    // An app that names no version is content with the one that it has.
    fs::remove_file(app.root.join("box.json")).unwrap();
    assert_eq!(install(&app, "--yes", 0)["changes"], json!([]));
}

#[apply(test!)]
fn a_copy_on_this_machine_is_used_if_it_may_fit() {
    let app = asking_for("^4.0.1");
    let named = |folder: &str, code| {
        Run::of(command(&app, "").env("WHEELS_FRAMEWORK_PATH", app.root.join(folder))).expect(code).json()
    };
    put_wheels(&app, "../old", "4.0.0");
    put_wheels(&app, "../checkout-of-2", "@build.version@");
    for (folder, cause) in
        [("../old", "holds Wheels 4.0.0"), ("../checkout-of-2", "Wheels 2 with"), ("app/models", "not hold")]
    {
        let error = named(folder, 3)["error"].take();
        assert!(error["code"] == "no_framework" && error["message"].as_str().unwrap().contains(cause), "{error}");
    }
    assert!(!app.root.join("vendor").exists());
    app.write("../checkout-of-2/BuildInfo.cfc", "");
    named("../checkout-of-2", 0);
    assert_eq!(app.read("vendor/wheels/Model.cfc"), "@build.version@");

    for (official, installed) in [("4.0.3", "4.0.3"), ("4.0.0", "4.0.5")] {
        let app = asking_for("^4.0.1");
        put_wheels(&app, "../home/.wheels/modules/wheels/vendor/wheels", official);
        install(&app, "", 0);
        assert_eq!(app.read("vendor/wheels/Model.cfc"), installed);
    }
}

#[apply(test!)]
fn what_cannot_be_done_is_refused_with_its_cause_and_changes_nothing() {
    let into =
        |folder: &str| nested(json!({"dependencies": {"wheels-core": "4"}, "installPaths": {"wheels-core": folder}}));
    let with = |path: &str, text: &str| {
        let app = Sandbox::blog();
        app.write(path, text);
        app
    };
    for (app, line, exit_code, cause) in [
        (Sandbox::blog(), "--wheels=newest", 2, "not a version"),
        (Sandbox::blog(), "--wheels=../4", 2, "not a version"),
        (Sandbox::blog(), "--wheels=<1", 2, "No release"),
        (Sandbox::blog(), "--wheels=4.0.1", 3, "holds Wheels 4.0.3"),
        (Sandbox::blog(), "--wheels=4.0.2", 3, "no checksum"),
        (asking_for("^3.0.1-snapshot+1151"), "", 3, "3.0.1 is not among the releases"),
        (asking_for("someone/wheels#fork"), "", 3, "gives an address"),
        (into("../wheels"), "", 2, "outside the app"),
        (into("C:\\wheels"), "", 2, "outside the app"),
        (into("app/models/"), "--yes", 2, "in the way"),
        (with("vendor/wheels/notes.txt", "mine"), "--yes", 2, "in the way"),
        (with(".gitmodules", "[submodule \"w\"]\r\n\tpath = vendor/wheels\r\n"), "", 2, "submodule"),
        (with("box.json", "{\"dependencies\": "), "", 2, "box.json cannot be read"),
    ] {
        let before = files_in(&app.root);
        let error = install(&app, line, exit_code)["error"].take();
        assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
        assert_eq!(files_in(&app.root), before, "{error}");
    }
}

#[apply(test!)]
#[cfg(unix)]
fn a_linked_copy_is_never_written_through() {
    let app = asking_for("^4.0.0");
    put_wheels(&app, "../shared", "3.0.0");
    fs::create_dir(app.root.join("vendor")).unwrap();
    std::os::unix::fs::symlink("../../shared", app.root.join("vendor/wheels")).unwrap();
    assert_eq!(install(&app, "--yes", 2)["error"]["code"], "conflict");
    assert_eq!(app.read("../shared/Model.cfc"), "3.0.0");
}

#[apply(test!)]
fn the_dependencies_that_are_still_missing_are_named() {
    let app = nested(json!({
        "dependencies": {"wirebox": "^7", "wheels-core": "^3.0.0", "cfwheels-bcrypt": "^1.0.2", "zipped": "1"},
        "devDependencies": {"commandbox-dotenv": "*", "testbox": "^5"},
        "installPaths": {"wirebox": "vendor/wirebox/", "cfwheels-bcrypt": "plugins/bcrypt/", "zipped": "plugins/Z"},
    }));
    app.write("plugins/bcrypt/bcrypt.cfc", "");
    app.write("plugins/z-1.0.zip", "");
    for _ in ["installs", "has nothing to do"] {
        assert_eq!(
            install(&app, "", 0)["notes"][1],
            "box.json also lists wirebox, testbox, which only `box install` installs."
        );
    }
}

#[apply(test!)]
fn the_starter_app_gets_real_wheels_on_every_surface() {
    let surfaces: [fn(&Sandbox) -> Value; 3] = [
        |app| app.json(&["install", "--wheels=4"], 0),
        |app| Agent::start(app).call("install", json!({}))["structuredContent"].take(),
        |app| Editor::start(app).execute("wheels.install", json!({})),
    ];
    for install in surfaces {
        let app = Sandbox::starter_app();
        let before = app.files();
        assert!(app.json(&["test"], 3)["error"]["hint"].as_str().unwrap().contains("wheels-lsp install"));
        assert_eq!(install(&app)["summary"], "Created vendor/wheels.");
        assert_eq!(files_in(&app.root.join("vendor/wheels")).len(), files_in(&framework()).len());
        assert!(app.files() == before);
        assert_eq!(app.json(&["install"], 0)["changes"], json!([]));
    }
}
