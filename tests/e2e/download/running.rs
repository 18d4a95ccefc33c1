//! The installed program at work.

use std::{fs, path::Path};

use serde_json::{Value, json};

use super::Machine;
use crate::support::{Run, agent::Agent, files_in, http::get, java, listeners::Listener};

pub fn the_main_job_runs(machine: &Machine) {
    Run::of(machine.command(&["new", "blog"]).current_dir(&machine.root)).expect(0);
    machine.json(&["generate", "scaffold", "Post", "title:required", "body:text"], 0);
    assert_eq!(machine.json(&["migrate"], 0)["migrated"].as_array().unwrap().len(), 1);
    assert!(machine.json(&["test"], 0)["passed"].as_u64().unwrap() > 0);
    let address = machine.json(&["serve", "--detach", "--port=0"], 0)["url"].as_str().unwrap().replace("http://", "");
    assert!(get(&address, "/posts", "").contains("<h1>Posts</h1>"));
    machine.json(&["serve", "stop"], 0);
}

/// The archive was packed elsewhere, and is run through a link.
pub fn nothing_is_prepared_twice(machine: &Machine) {
    let has = |folder: &Path, name: &str| files_in(folder).iter().any(|file| file.ends_with(name));
    let (own, bundled) =
        (machine.path("home/.local/share/wheels-lsp/engine/prepared"), machine.bundle().join("prepared"));
    for name in ["agent.jar", "lucee.zip"] {
        assert!(has(&bundled, name) && !has(&own, name), "{name}");
    }
    let pages_in = |folder| files_in(folder).iter().filter(|file| file.extension() == Some("page".as_ref())).count();
    assert!(pages_in(&bundled) > 100 && pages_in(&own) < 10, "{} and {}", pages_in(&bundled), pages_in(&own));
    let code = "[createObject('java', 'java.lang.Runtime').version().feature(), \
                createObject('java', 'java.lang.management.ManagementFactory').getRuntimeMXBean().getInputArguments().toString()]";
    let facts = &machine.json(&["eval", code], 0)["value"];
    let uses_bundled_classes = facts[1].as_str().unwrap().contains("classes.jsa");
    assert_eq!(uses_bundled_classes, facts[0].as_f64().unwrap() >= 25.0, "{facts}");
}

pub fn the_runtime_has_what_apps_use(machine: &Machine) {
    assert_eq!(machine.json(&["eval", include_str!("java_features.cfs")], 0)["value"], json!([]));
}

pub fn only_its_own_variable_chooses_another_java(machine: &Machine) {
    let with = |variable: &str, folder: &Path, exit_code| {
        let mut command = machine.command(&["eval", "server.system.properties['java.home']"]);
        Run::of(command.env(variable, folder)).expect(exit_code).json()
    };
    let other = java().canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned();
    assert_eq!(with("JAVA_HOME", &other, 0)["value"], json!(machine.bundle().join("java")));
    assert_eq!(with("WHEELS_LSP_JAVA_HOME", &other, 0)["value"], json!(other));

    let error = &with("WHEELS_LSP_JAVA_HOME", &machine.path("blog"), 3)["error"];
    assert!(error["code"] == "no_java" && error["message"].as_str().unwrap().contains("WHEELS_LSP_JAVA_HOME"));
}

pub fn the_lack_of_oracles_driver_says_where_to_put_it(machine: &Machine) {
    assert!(machine.json(&["engine", "install"], 0)["notes"][0].as_str().unwrap().contains("Oracle"));

    let (file, server) = (machine.path("blog/config/app.cfm"), Listener::oracle());
    let original = fs::read_to_string(&file).unwrap();
    let source =
        json!({ "dbdriver": "Oracle", "host": "127.0.0.1", "port": server.port, "SID": "XE", "username": "a" });
    fs::write(&file, format!("{original}<cfset this.datasources.blog = {source}>")).unwrap();
    let error = machine.json(&["migrate"], 3)["error"].to_string();

    let jars = engine::install_all(&machine.path("elsewhere"), engine::Monitor::NONE).unwrap();
    let driver = jars.all().find(|jar| jar.to_string_lossy().contains("ojdbc")).unwrap();
    let place = machine.path("home/.local/share/wheels-lsp/engine/jars").join(driver.file_name().unwrap());
    assert!(error.contains("licence") && error.contains(place.to_str().unwrap()), "{error}");
    fs::copy(driver, place).unwrap();
    let error = machine.json(&["migrate"], 3)["error"].to_string();
    assert!(error.contains("ORA-"), "only the driver says that: {error}");
    fs::write(file, original).unwrap();
}

/// An editor deletes an extension's folder after an update, and an engine that it started may still be running.
pub fn an_agent_outlasts_the_installation_that_connected_it(machine: &Machine) {
    machine.json(&["setup", "claude"], 0);
    let entry: Value = serde_json::from_slice(&fs::read(machine.path("blog/.mcp.json")).unwrap()).unwrap();
    assert_eq!(entry["mcpServers"]["wheels"]["command"], json!(machine.copy()));

    for update in ["second", "third"] {
        fs::write(machine.bundle().join(update), "").unwrap();
        machine.json(&["setup", "claude"], 0);
    }
    let kept = fs::read_dir(machine.copy().with_file_name("bundles")).unwrap();
    assert_eq!(kept.count(), 2, "the current one and the one before");
    let current = engine::Bundle::beside(&machine.copy()).unwrap().folder;
    assert!(current.join("third").exists());

    let jar = machine.bundle().join("jars/asm-9.8.jar");
    let size = fs::read(&jar).unwrap().len();
    fs::remove_file(&jar).and_then(|()| fs::write(&jar, vec![0; size])).unwrap();
    assert!(machine.json(&["engine", "install"], 3)["error"].to_string().contains("asm-9.8.jar"));

    fs::remove_dir_all(machine.bundle().join("jars")).unwrap();
    let error = Run::of(machine.command(&["engine", "install"]).env("WHEELS_LSP_HOME", machine.path("new"))).expect(3);
    assert!(error.stdout.contains("Install wheels-lsp again"), "{}", error.stdout);

    fs::remove_dir_all(machine.path("home/.local/lib")).unwrap();
    let mut agent = Agent::of(machine.start(&machine.copy()).args(["mcp", "wheels"]));
    let report = &agent.call("eval", json!({ "code": include_str!("java_features.cfs") }))["structuredContent"];
    assert_eq!(report["value"], json!([]), "{report}");
    assert_eq!(agent.call("test", json!({}))["structuredContent"]["ok"], true);
}
