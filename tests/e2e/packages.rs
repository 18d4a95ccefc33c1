//! `packages`, against a registry on loopback that has the real one's format.

use std::collections::BTreeMap;

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Run, Sandbox, file_server, files_in};

const NAME: &str = "wheels-greeter";
const GREETER: &str =
    "component { function init() { return this; } function greet() { return 'Hello from VERSION'; } }";

/// A path that ends in `@` is a link. The names go in unchecked, as a careless packer would write them.
fn tarball(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, text) in files {
        let mut header = tar::Header::new_gnu();
        let name = path.trim_end_matches('@');
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(text.len() as u64);
        if path.ends_with('@') {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name("../../config").unwrap();
        }
        header.set_cksum();
        archive.append(&header, text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn release(version: &str, extra: (&str, &str)) -> Vec<u8> {
    let manifest = json!({"name": NAME, "version": version, "provides": {"mixins": "controller"}}).to_string();
    let code = GREETER.replace("VERSION", version);
    tarball(&[("wheels-greeter/package.json", &manifest), ("wheels-greeter/Greeter.cfc", &code), extra])
}

/// 0.x are broken, each in its own way.
fn registry() -> String {
    file_server::serve(|url| {
        let releases = [
            ("0.1.0", ">=4.0", release("0.1.0", ("wheels-greeter/../../config/routes.cfm", "lost"))),
            ("0.2.0", ">=4.0", release("0.2.0", ("wheels/Model.cfc", "lost"))),
            ("0.3.0", ">=4.0", release("0.3.0", ("wheels-greeter/tampered", ""))),
            ("0.4.0", ">=4.0", b"not an archive".to_vec()),
            ("1.9.0", ">=3.0 <5.0", release("1.9.0", ("wheels-greeter/old/.notes", "old"))),
            ("1.10.0", ">=4.0", release("1.10.0", ("wheels-greeter/settings@", ""))),
            ("1.11.0-beta.1", ">=4.0", release("1.11.0-beta.1", ("wheels-greeter/new", ""))),
            ("2.0.0", ">=5.0", release("2.0.0", ("wheels-greeter/new", ""))),
        ];
        let entry = |(version, range, bytes): &(&str, &str, Vec<u8>)| {
            let hashed: &[u8] = if *version == "0.3.0" { b"something else" } else { bytes };
            let hash = hex::encode(Sha256::digest(hashed));
            json!({"version": version, "wheelsVersion": range, "tarball": format!("{url}/{version}.tar.gz"), "sha256": hash})
        };
        let mut versions: Vec<_> = releases.iter().map(entry).collect();
        versions.push(json!({"version": "1.12.0", "wheelsVersion": ">=4.0", "tarball": null, "sha256": null}));
        let manifest = json!({"name": NAME, "description": "Says hello", "tags": ["Polite"], "versions": versions});
        let index = json!([
            {"name": NAME, "type": "dir"}, {"name": "wheels-garbled", "type": "dir"}, {"name": "README.md", "type": "file"}
        ]);
        let documents = [
            ("/repos/wheels-dev/wheels-packages/contents/packages?ref=main", index),
            ("/wheels-dev/wheels-packages/main/packages/wheels-greeter/manifest.json", manifest),
            ("/wheels-dev/wheels-packages/main/packages/wheels-garbled/manifest.json", json!([])),
        ];
        let documents = documents.map(|(path, json)| (path.to_owned(), json.to_string().into_bytes()));
        releases.map(|(version, _, bytes)| (format!("/{version}.tar.gz"), bytes)).into_iter().chain(documents).collect()
    })
}

#[track_caller]
fn packages(app: &Sandbox, registry: &str, line: &str, exit: i32) -> Value {
    let mut command = app.command(&["packages", "--json"]);
    Run::of(command.args(line.split(' ')).env("WHEELS_LSP_PACKAGES_URL", registry)).expect(exit).json()
}

#[apply(test!)]
fn browses_the_registry() {
    let (app, registry) = (Sandbox::blog(), registry());
    let run = |line, exit| packages(&app, &registry, line, exit);
    let listed = run("list --tag polite", 0);
    assert_eq!(
        (&listed["packages"][0]["latest"], &listed["packages"][0]["compatible"]),
        (&json!("2.0.0"), &json!("1.10.0"))
    );
    assert!(listed["warnings"][0].as_str().unwrap().starts_with("wheels-garbled is left out"), "{listed}");
    assert_eq!(run("search HELLO", 0)["packages"][0]["name"], NAME);
    assert_eq!(run("search goodbye", 0)["packages"], json!([]));
    assert_eq!(run("show wheels-greeter", 0)["versions"].as_array().unwrap().len(), 9);
    assert_eq!(run("show wheels-greter", 2)["error"]["hint"], "Did you mean `wheels-greeter`?");
    assert_eq!(run("registry refresh", 0)["cached"], 1);
    assert_eq!(app.json(&["packages"], 3)["error"]["code"], "no_network");
}

#[apply(test!)]
fn swaps_a_package_only_for_one_that_is_whole_and_suits_the_app() {
    let (app, registry) = (Sandbox::blog(), registry());
    let run = |line: &str, exit| packages(&app, &registry, line, exit);
    let code = || app.read("vendor/wheels-greeter/Greeter.cfc");
    let set_wheels = |version: &str| app.write("vendor/wheels/wheels.json", json!({"version": version}).to_string());
    app.write("vendor/wheels/Model.cfc", "component {}");
    app.write("vendor/wheels/package.json", "{}");

    set_wheels("2.5.0");
    assert_eq!(run("add wheels-greeter", 2)["error"]["code"], "conflict");
    set_wheels("3.0.0");
    assert_eq!(run("add wheels-greeter --dry-run", 0)["applied"], false);
    assert!(!app.root.join("vendor/wheels-greeter").exists());
    assert_eq!(run("install wheels-greeter", 0)["packages"][0]["to"], "1.9.0");
    assert_eq!(run("update --all --yes", 0)["packages"], json!([]));

    set_wheels("4.0.5");
    let before = app.files();
    for (version, cause) in [("0.1.0", "outside"), ("0.2.0", "outside"), ("0.3.0", "SHA-256"), ("0.4.0", "gzip")] {
        let failed = run(&format!("add wheels-greeter@{version} --force"), 1);
        assert!(failed["summary"].as_str().unwrap().contains(cause), "{failed}");
    }
    for refused in ["add wheels-greeter", "update wheels-greeter", "remove wheels-greeter"] {
        assert_eq!(run(refused, 2)["error"]["code"], "needs_consent");
    }
    for refused in ["remove wheels", "remove ../config", "remove wheels-other", "add wheels-greeter@new", "update"] {
        run(&format!("{refused} --yes"), 2);
    }
    assert!(code().contains("1.9.0") && app.files() == before && app.read("vendor/wheels/Model.cfc") == "component {}");

    let updated = run("update wheels-greeter --yes", 0);
    assert!(code().contains("1.10.0"));
    for gone in ["old", "settings"] {
        assert!(app.root.join("vendor/wheels-greeter").join(gone).symlink_metadata().is_err(), "{gone}");
    }
    let trash = std::path::Path::new(updated["trash"].as_str().unwrap());
    assert!(trash.join("vendor/wheels-greeter/old/.notes").exists());
    run("remove wheels-greeter --yes", 0);
    assert!(!app.root.join("vendor/wheels-greeter").exists());
}

#[apply(test!)]
fn wheels_loads_what_was_added() {
    let app = Sandbox::blog_on_wheels();
    packages(&app, &registry(), "add wheels-greeter", 0);
    app.write(
        "app/controllers/Hello.cfc",
        "component extends='Controller' { function index() { renderText(greet()); } }",
    );
    assert_eq!(app.json(&["request", "GET", "/hello"], 0)["body"].as_str().unwrap().trim(), "Hello from 1.10.0");
}

/// A registry of these `package.json` files. A release's `wheelsVersion` there is its `listedFor`, if it has one.
fn registry_of(manifests: &[Value]) -> String {
    file_server::serve(|url| {
        let (mut files, mut releases) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for manifest in manifests {
            let (name, version) = (manifest["name"].as_str().unwrap(), manifest["version"].as_str().unwrap());
            let code = "component { function init() { return this; } }";
            let bytes = tarball(&[
                (&format!("{name}/package.json"), &manifest.to_string()),
                (&format!("{name}/Main.cfc"), code),
            ]);
            let hash = hex::encode(Sha256::digest(&bytes));
            let (path, range) =
                (format!("/{name}-{version}.tar.gz"), manifest.get("listedFor").unwrap_or(&manifest["wheelsVersion"]));
            let release =
                json!({"version": version, "wheelsVersion": range, "tarball": format!("{url}{path}"), "sha256": hash});
            releases.entry(name).or_default().push(release);
            files.push((path, bytes));
        }
        let index: Value = releases.keys().map(|name| json!({"name": name, "type": "dir"})).collect();
        files.push(("/repos/wheels-dev/wheels-packages/contents/packages?ref=main".into(), index.to_string().into()));
        for (name, versions) in releases {
            let path = format!("/wheels-dev/wheels-packages/main/packages/{name}/manifest.json");
            files.push((path, json!({"name": name, "versions": versions}).to_string().into()));
        }
        files
    })
}

fn related_packages() -> Vec<Value> {
    vec![
        json!({"name": "base", "version": "1.4.0"}),
        json!({"name": "base", "version": "2.0.0"}),
        json!({"name": "addon", "version": "1.0.0", "requires": {"Base": "^1.2"}}),
        json!({"name": "loose", "version": "1.0.0", "requires": {"base": "1.x"}}),
        json!({"name": "fork", "version": "1.0.0", "replaces": {"base": "*"}}),
        json!({"name": "future", "version": "1.0.0", "listedFor": ">=4.0", "wheelsVersion": ">=5.0"}),
        json!({"name": "hen", "version": "1.0", "suggests": {"egg": "*"}}),
        json!({"name": "egg", "version": "1.0", "requires": {"hen": "1"}}),
    ]
}

#[apply(test!)]
fn nothing_is_swapped_that_would_keep_wheels_from_loading_a_package() {
    let (app, registry) = (Sandbox::blog(), registry_of(&related_packages()));
    app.write("vendor/wheels/Model.cfc", "component {}");
    app.write("vendor/wheels/wheels.json", r#"{"version": "4.0.5"}"#);
    let run = |line: &str| packages(&app, &registry, &format!("{line} --yes"), 0);
    let refused = |line: &str, cause: &str| {
        let before = files_in(&app.root);
        let error = packages(&app, &registry, &format!("{line} --yes"), 2)["error"].take();
        assert!(error["code"] == "conflict" && error.to_string().contains(cause), "{line}: {error}");
        assert_eq!(files_in(&app.root), before);
    };

    refused("add addon", "packages add \\\"Base@^1.2");
    refused("add addon --dry-run", "would be missing");
    refused("add future", "is for Wheels >=5.0");
    run("add base");
    refused("add addon", "not 2.0.0");
    run("add base@^1");
    run("add addon");
    refused("add loose", "requires base 1.x, not 1.4.0");
    for line in ["remove base", "update base", "update --all", "add fork"] {
        refused(line, "no longer load addon");
    }
    run("remove addon");
    assert_eq!(run("add fork")["warnings"][0], "Wheels will no longer load base: fork replaces it.");
    refused("update base", "fork replaces it");
    run("add hen");
    refused("add egg", "each other");
}

/// The answer of the installed Wheels to `code`, a CFML expression.
fn ask_wheels(app: &Sandbox, code: &str) -> Value {
    let action = format!("function index() {{ renderText(serializeJSON({code})); }}");
    app.write("app/controllers/Ask.cfc", format!("component extends='Controller' {{ {action} }}"));
    serde_json::from_str(app.json(&["request", "GET", "/ask"], 0)["body"].as_str().unwrap()).unwrap()
}

#[apply(test!)]
fn ranges_and_refusals_agree_with_wheels_own_loader() {
    let app = Sandbox::blog_on_wheels();
    app.write("vendor/wheels/wheels.json", r#"{"version": "4.0.5"}"#);
    let targets = ["4", "4.0", "4.x", "4.0.*", "v4.0.5", "4.0.5-rc.1", "4.0.6+2", "4.1", "3.9.9", "5", "0", "4..5", ""];
    let operators = ["", "=", ">", ">=", ">= ", "<", "<=", "^", "~ "];
    let single = operators.iter().flat_map(|operator| targets.map(|target| format!("{operator}{target}")));
    let several = ["*", ">=3.0 <5.0", ">=3.0, <4", "^3 || ^4", "3.0 - 5.0", "* <5", ">=4 <"].map(String::from);
    let ranges: Vec<_> = single.chain(several).collect();
    let numbered = |(index, range)| json!({"name": format!("p{index:03}"), "version": "1.0.0", "wheelsVersion": range});
    let listed = packages(&app, &registry_of(&Vec::from_iter(ranges.iter().enumerate().map(numbered))), "list", 0);
    let theirs = ask_wheels(
        &app,
        &format!("{}.map((range) => new wheels.SemVer().satisfiesAll('4.0.5', range))", json!(ranges)),
    );
    for (index, range) in ranges.iter().enumerate() {
        assert_eq!(json!(listed["packages"][index]["compatible"].is_string()), theirs[index], "`{range}`");
    }

    // Each package in turn is added, or put there by hand if it is refused.
    let (manifests, mut refused) = (related_packages(), Vec::new());
    let registry = registry_of(&manifests);
    for manifest in [0, 2, 3, 5].map(|index| &manifests[index]) {
        let (name, version) = (manifest["name"].as_str().unwrap(), manifest["version"].as_str().unwrap());
        let mut add = app.command(&["packages", "add", &format!("{name}@{version}")]);
        if Run::of(add.env("WHEELS_LSP_PACKAGES_URL", &registry)).code != 0 {
            app.write(&format!("vendor/{name}/package.json"), manifest.to_string());
            app.write(&format!("vendor/{name}/Main.cfc"), "component { function init() { return this; } }");
            refused.push(name);
        }
    }
    let loader = "new wheels.PackageLoader(vendorPath=expandPath('/vendor'), wheelsVersion='4.0.5')";
    assert_eq!(ask_wheels(&app, &format!("{loader}.getFailedPackages().map((failed) => failed.name)")), json!(refused));
    assert_eq!(refused, ["loose", "future"]);
}
