//! The install script, and what it puts on the machine.

use std::{fs, process::Command};

use super::Machine;
use crate::support::{Run, file_server, files_in};

fn install(machine: &Machine, arguments: &[&str]) -> Run {
    let mut script = Command::new("sh");
    Run::of(script.arg(machine.path("downloads/install.sh")).args(arguments).env("HOME", machine.path("home")))
}

/// Serves the downloads as a release does, after `change` has had the archive.
fn publish(machine: &Machine, change: impl Fn(&mut Vec<u8>)) -> String {
    let folder = machine.path("downloads");
    let mut files = Vec::new();
    for name in files_in(&folder) {
        let mut bytes = fs::read(folder.join(&name)).unwrap();
        if name.extension().is_some_and(|extension| extension == "gz") {
            change(&mut bytes);
        }
        files.push((format!("/{}", name.display()), bytes));
    }
    file_server::serve(|_| files)
}

pub fn a_changed_archive_is_refused(machine: &Machine) {
    let address = publish(machine, |archive| archive.truncate(1000));
    let refusal = install(machine, &["--from", &address]).expect(1).stderr;
    assert!(refusal.contains("does not have the checksum"), "{refusal}");
    assert!(files_in(&machine.path("home")).is_empty());
}

pub fn the_script_installs_from_an_address(machine: &Machine) {
    install(machine, &["--from", &publish(machine, |_| {})]).expect(0);
    let status = machine.json(&["engine", "status"], 0);
    assert_eq!(status["java"], machine.bundle().join("java/bin/java").to_str().unwrap());
    assert_eq!(status["installed"], true);
}

pub fn each_part_has_its_licence(machine: &Machine) {
    let read = |path: &str| fs::read_to_string(machine.bundle().join(path)).unwrap();
    let (jars, crates) = (read("licenses/jars.txt"), read("licenses/crates.txt"));
    for jar in files_in(&machine.bundle().join("jars")) {
        assert!(jars.contains(&format!("\n{} (", jar.display())), "{jar:?}");
    }
    assert!(jars.contains("GNU LESSER GENERAL PUBLIC LICENSE") && jars.contains("Eclipse Public License - v 2.0"));
    assert!(crates.contains("\nserde ") && crates.contains("Permission is hereby granted"));
    assert!(!crates.contains("\nproptest "), "only the tests use it");
    assert!(read("java/legal/java.base/LICENSE").contains("CLASSPATH"));
    assert!(read("../LICENSE").contains("Apache License"));
}
