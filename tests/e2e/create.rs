//! `create app`.

use std::{
    io::{Cursor, Write},
    process::Command,
};

use serde_json::Value;
use sha2::{Digest, Sha512};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::support::{Run, Sandbox, checkout, file_server, framework, java};

const ARCHIVE: &str = "/v4.1.2/wheels-core-4.1.2.zip";
/// Enough of Wheels to be taken for it.
const MARKERS: [&str; 2] = ["wheels/Model.cfc", "wheels/BuildInfo.cfc"];

/// On a machine with no Wheels.
pub fn new_app(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(&["new", "--json"]);
    command.args(arguments).env_remove("WHEELS_FRAMEWORK_PATH").env_remove("LUCLI_HOME");
    command.env("HOME", sandbox.home()).env("USERPROFILE", sandbox.home());
    command
}

fn archive(paths: &[&str]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for path in paths {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(b"component {}").unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Serves `archive`, with the checksum of `published`.
fn release(archive: Vec<u8>, published: &[u8]) -> String {
    let digest = hex::encode(Sha512::digest(published));
    file_server::serve(|_| {
        vec![(ARCHIVE.into(), archive), (format!("{ARCHIVE}.sha512"), format!("{digest}  a.zip\n").into())]
    })
}

fn download(sandbox: &Sandbox, name: &str, url: &str, exit_code: i32) -> Value {
    Run::of(new_app(sandbox, &[name]).env("WHEELS_LSP_RELEASES_URL", url)).expect(exit_code).json()
}

/// An app from the skeleton, whose `vendor/wheels` is a stand-in.
pub fn skeleton(sandbox: &Sandbox, name: &str) {
    download(sandbox, name, &release(archive(&MARKERS), &archive(&MARKERS)), 0);
}

#[apply(test!)]
fn a_new_app_passes_its_spec_on_real_wheels() {
    framework();
    java();
    let mut sandbox = Sandbox::empty();
    let report = sandbox.json(&["create", "app", "my-shop", "--reload-password=s3cret", "--no-open-browser"], 0);
    assert!(!report.to_string().contains("s3cret"));

    sandbox.root.push("my-shop");
    assert_eq!(sandbox.read(".env"), "WHEELS_RELOAD_PASSWORD=s3cret\n");
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("lucee.json")).unwrap()["openBrowser"], false);
    assert_eq!(sandbox.json(&["test"], 0)["passed"], 1);
}

#[apply(test!)]
fn the_release_is_downloaded_once() {
    let sandbox = Sandbox::empty();
    skeleton(&sandbox, "first");
    download(&sandbox, "second", &file_server::serve(|_| Vec::new()), 0);
    assert_eq!(sandbox.read("second/vendor/wheels/Model.cfc"), "component {}");
}

#[apply(test!)]
fn the_official_install_is_used_before_any_download() {
    let sandbox = Sandbox::empty();
    MARKERS
        .iter()
        .for_each(|path| sandbox.write(&format!("../home/.wheels/modules/wheels/vendor/{path}"), "installed"));
    Run::of(&mut new_app(&sandbox, &["shop"])).expect(0);
    assert_eq!(sandbox.read("shop/vendor/wheels/Model.cfc"), "installed");
}

#[apply(test!)]
fn inside_an_app_its_wheels_is_copied() {
    let sandbox = Sandbox::blog();
    MARKERS.iter().for_each(|path| sandbox.write(&format!("vendor/{path}"), "the app's"));
    Run::of(&mut new_app(&sandbox, &["shop"])).expect(0);
    assert_eq!(sandbox.read("shop/vendor/wheels/Model.cfc"), "the app's");
}

#[apply(test!)]
fn without_a_sound_framework_nothing_is_created() {
    let sandbox = Sandbox::empty();
    let escaping = archive(&["../escaped.cfc", MARKERS[0], MARKERS[1]]);
    for (url, code) in [
        (file_server::serve(|_| Vec::new()), "no_network"),
        (release(archive(&MARKERS), b"another file"), "no_framework"),
        (release(b"no zip".to_vec(), b"no zip"), "no_framework"),
        (release(escaping.clone(), &escaping), "no_framework"),
    ] {
        let error = &download(&sandbox, "shop", &url, 3)["error"];
        assert!(error["code"] == code && error["hint"].as_str().unwrap().contains("WHEELS_FRAMEWORK_PATH"), "{error}");
    }
    Run::of(new_app(&sandbox, &["shop"]).env("WHEELS_FRAMEWORK_PATH", &sandbox.root)).expect(3);
    assert_eq!(Run::of(&mut new_app(&sandbox, &["shop", "--dry-run"])).expect(0).json()["applied"], false);
    assert_eq!(sandbox.root.read_dir().unwrap().count(), 0);
}

#[apply(test!)]
fn a_bad_name_or_a_used_folder_is_refused() {
    let sandbox = Sandbox::with_files(&[("shop/notes.txt", "mine")]);
    assert_eq!(Run::of(&mut new_app(&sandbox, &["../x"])).expect(2).json()["error"]["code"], "bad_input");
    assert_eq!(Run::of(&mut new_app(&sandbox, &["shop"])).expect(2).json()["error"]["code"], "conflict");
    assert_eq!(sandbox.files().len(), 1);
}

#[apply(test!)]
fn the_sample_app_starts_like_a_new_one() {
    let sandbox = Sandbox::empty();
    skeleton(&sandbox, "blog");
    for path in ["public/Application.cfc", "config/app.cfm", "config/settings.cfm"] {
        let sample = std::fs::read_to_string(checkout().join("tests/apps/blog").join(path)).unwrap();
        assert_eq!(sandbox.read(&format!("blog/{path}")), sample, "{path}");
    }
}
