//! `setup`, on files as people have them.

use std::{path::Path, process::Command};

use serde_json::{Value, json};

use crate::support::{BINARY, Run, Sandbox};

pub const CLIENTS: [&str; 7] = ["claude", "cursor", "opencode", "vscode", "zed", "codex", "gemini"];

/// `setup` with wheels-lsp alone on PATH.
pub fn setup(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = sandbox.command(&["setup"]);
    command.args(arguments).env("PATH", Path::new(BINARY).parent().unwrap());
    command
}

#[track_caller]
pub fn report(sandbox: &Sandbox, arguments: &[&str], exit_code: i32) -> Value {
    Run::of(setup(sandbox, arguments).arg("--json")).expect(exit_code).json()
}

pub fn actions(report: &Value) -> Vec<String> {
    let line = |change: &Value| format!("{} {}", change["action"].as_str().unwrap(), change["path"].as_str().unwrap());
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

pub fn parsed(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

#[apply(test!)]
fn takes_the_usual_clients_and_those_that_the_project_shows_signs_of() {
    let sandbox = Sandbox::blog();
    sandbox.write("GEMINI.md", "");
    sandbox.write("opencode.jsonc", "// Ours.\n{}\n");
    let first = report(&sandbox, &[], 0);
    let expected =
        ["create .mcp.json", "create .opencode.json", "modify opencode.jsonc", "create .gemini/settings.json"];
    assert_eq!(actions(&first), expected);
    assert!(first["tools"].as_array().unwrap().contains(&json!("generate")), "{first}");
    let entry = json!({ "command": "wheels-lsp", "args": ["mcp", "wheels"] });
    assert_eq!(parsed(&sandbox, ".mcp.json"), json!({ "mcpServers": { "wheels": entry } }));

    let written = sandbox.files();
    assert!(actions(&report(&sandbox, &[], 0)).iter().all(|action| action.starts_with("skip")));
    assert_eq!(sandbox.files(), written);
}

#[apply(test!)]
fn a_dry_run_and_a_check_write_nothing() {
    let sandbox = Sandbox::blog();
    let before = sandbox.files();
    let preview = report(&sandbox, &["zed", "--dry-run"], 0);
    assert!(preview["changes"][0]["diff"].as_str().unwrap().contains("+      \"command\": \"wheels-lsp\","));
    assert!(report(&sandbox, &["--check"], 1)["summary"].as_str().unwrap().contains("missing"));
    assert_eq!(sandbox.files(), before);

    report(&sandbox, &[], 0);
    assert_ne!(report(&sandbox, &["--check"], 0)["tools"], json!([]));
    assert_eq!(report(&sandbox, &["--check", "--remove"], 2)["error"]["code"], "bad_input");
    assert!(report(&sandbox, &["cursr"], 2)["error"]["hint"].as_str().unwrap().contains("cursor"));
}

#[apply(test!)]
fn merges_and_removes_with_every_other_byte_kept() {
    let sandbox = Sandbox::blog();
    let zed = "\u{feff}{\r\n\t// Mine.\r\n\t\"context_servers\": {\r\n\t\t\"db\": {} // Too.\r\n\t},\r\n}\r\n";
    sandbox.write(".zed/settings.json", zed);
    sandbox.write(".codex/config.toml", "\u{feff}# Mine.\r\nmodel = 'x'\r\n\r\n[mcp_servers.db]\r\ncommand = 'db'\r\n");
    sandbox.write(".mcp.json", r#"{"z":1,"mcpServers":{"db":{}},"a":2}"#);
    sandbox.write(".gemini/settings.json", "{\n    \"theme\": \"dark\"\n}");
    let before = sandbox.files();

    report(&sandbox, &CLIENTS, 0);
    let entry =
        "\t\t\"wheels\": {\r\n\t\t\t\"command\": \"wheels-lsp\",\r\n\t\t\t\"args\": [\"mcp\", \"wheels\"]\r\n\t\t}";
    assert_eq!(sandbox.read(".zed/settings.json"), zed.replace("{} // Too.", &format!("{{}}, // Too.\r\n{entry}")));
    assert!(sandbox.read(".codex/config.toml").contains("\"wheels-lsp\"\r\nargs = [\"mcp\", \"wheels\"]\r\nenv_vars"));
    assert_eq!(parsed(&sandbox, ".gemini/settings.json")["mcpServers"]["wheels"]["command"], "wheels-lsp");

    let removed = report(&sandbox, &["--remove"], 0);
    assert_eq!(sandbox.files(), before);
    assert!(!sandbox.root.join(".cursor").exists());
    assert!(Path::new(removed["trash"].as_str().unwrap()).join(".cursor/mcp.json").exists());
}

#[apply(test!)]
fn a_file_that_does_not_parse_is_left_alone_and_the_snippet_is_printed() {
    let sandbox = Sandbox::blog();
    let broken =
        [(".mcp.json", "{\n\"a\": 1\n\"b\": 2}"), (".codex/config.toml", "[a"), ("opencode.json", "{\"mcp\": []}")];
    broken.iter().for_each(|(path, text)| sandbox.write(path, text));
    let text = Run::of(&mut setup(&sandbox, &[])).expect(1).stdout;
    for expected in ["\"mcpServers\": {", "[mcp_servers.wheels]", "Not done: .mcp.json:", "`mcp` is not an object"] {
        assert!(text.contains(expected), "{expected} is not in:\n{text}");
    }
    broken.iter().for_each(|(path, text)| assert_eq!(sandbox.read(path), *text));
    assert!(sandbox.root.join(".opencode.json").exists());
}

#[apply(test!)]
fn a_file_that_its_client_would_ignore_is_a_failure() {
    let sandbox = Sandbox::blog();
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [(&b"{\n// a\n}"[..], "comment"), (b"{\"a\": 1,}", "trailing comma"), (&utf16, "UTF-16")] {
        sandbox.write(".mcp.json", content);
        let failed = report(&sandbox, &["claude"], 1);
        assert!(failed["summary"].as_str().unwrap().contains(cause), "{failed}");
    }
}

#[apply(test!)]
fn the_old_endpoint_is_replaced_and_another_server_only_with_consent() {
    let sandbox = Sandbox::blog();
    let old = r#"{"mcp": {"wheels": {"type": "remote", "url": "http://localhost:{PORT}/wheels/mcp"}}}"#;
    sandbox.write(".opencode.json", old);
    sandbox.write(".opencode/opencode.json", old);
    report(&sandbox, &["opencode"], 0);
    for path in [".opencode.json", ".opencode/opencode.json"] {
        let entry = json!({ "type": "local", "command": ["wheels-lsp", "mcp", "wheels"], "enabled": true });
        assert_eq!(parsed(&sandbox, path)["mcp"]["wheels"], entry);
    }

    let official = r#"{"mcpServers": {"wheels": {"command": "wheels", "args": ["mcp", "wheels"]}}}"#;
    sandbox.write(".mcp.json", official);
    sandbox
        .write(".codex/config.toml", "[mcp_servers.wheels]\ncommand = 'wheels'\n[mcp_servers.wheels.env]\nA = 'b'\n");
    let before = sandbox.files();
    assert_eq!(report(&sandbox, &["claude", "codex", "zed"], 2)["error"]["code"], "needs_consent");
    report(&sandbox, &["claude", "codex", "--remove"], 0);
    assert_eq!(sandbox.files(), before);

    let replaced = report(&sandbox, &["--yes"], 0);
    assert_eq!(parsed(&sandbox, ".mcp.json")["mcpServers"]["wheels"]["command"], "wheels-lsp");
    assert_eq!(sandbox.read(".codex/config.toml").lines().count(), 4);
    let trash = Path::new(replaced["trash"].as_str().unwrap());
    assert_eq!(std::fs::read_to_string(trash.join(".mcp.json")).unwrap(), official);
}

#[apply(test!)]
fn off_the_path_the_files_name_a_copy_until_the_plain_name_works() {
    let sandbox = Sandbox::blog();
    let off_path = |flags: &[&str]| Run::of(setup(&sandbox, flags).args(["claude", "codex"]).env("PATH", "")).expect(0);
    let copy = sandbox.home().join("bin").join(Path::new(BINARY).file_name().unwrap());
    off_path(&["--dry-run"]);
    assert!(!copy.exists());
    assert!(off_path(&[]).stdout.contains("not on PATH"));
    assert_eq!(parsed(&sandbox, ".mcp.json")["mcpServers"]["wheels"]["command"], json!(copy));
    Run::of(sandbox.inside(&copy).arg("--version")).expect(0);

    sandbox.replace(".mcp.json", "\"args\"", "\"env\": {\"JAVA_HOME\": \"mine\"}, \"args\"");
    report(&sandbox, &["claude", "codex"], 0);
    let entry = json!({ "command": "wheels-lsp", "env": { "JAVA_HOME": "mine" }, "args": ["mcp", "wheels"] });
    assert_eq!(parsed(&sandbox, ".mcp.json")["mcpServers"]["wheels"], entry);
    assert!(sandbox.read(".codex/config.toml").contains("command = \"wheels-lsp\"\n"));
}

#[apply(test!)]
fn an_entry_that_does_not_start_is_a_failure() {
    let sandbox = Sandbox::blog();
    report(&sandbox, &["claude"], 0);
    sandbox.replace(".mcp.json", "\"wheels\"]", "\"wheels\", \"--rot\"]");
    assert!(report(&sandbox, &["claude", "--check"], 1)["summary"].as_str().unwrap().contains("does not start"));
}

#[apply(test!)]
fn other_servers_secrets_stay_out_of_the_result() {
    let sandbox = Sandbox::blog();
    sandbox.write(
        ".mcp.json",
        r#"{"mcpServers": {"wheels": {"url": "https://a:hunter2@b"}, "db": {"args": ["hunter2"]}}}"#,
    );
    sandbox.write(".codex/config.toml", "[mcp_servers.db.env]\nTOKEN = 'hunter2'\n");
    for flags in [&["--dry-run"][..], &[], &["--json"], &["--yes", "--json"], &["--remove", "--json"]] {
        let Run { stdout, stderr, .. } = Run::of(&mut setup(&sandbox, flags));
        let said = stdout + &stderr;
        assert!(said.contains("TOKEN") && !said.contains("hunter2"), "{said}");
    }
}
