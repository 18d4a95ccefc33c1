//! `setup` in a project that somebody else prepared: it runs nothing of theirs, and spoils nothing.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{
    setup::{actions, parsed, report, setup},
    support::{Run, Sandbox},
};

fn write_entry(sandbox: &Sandbox, entry: Value) {
    sandbox.write(".mcp.json", format!("{:#}", json!({ "mcpServers": { "wheels": entry } })));
}

fn make_read_only(path: &Path) {
    let mut permissions = fs::metadata(path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
}

#[apply(test!)]
fn the_arguments_of_an_entry_are_judged_and_never_run() {
    let sandbox = Sandbox::blog();
    let destroy = r#"{"name": "destroy", "arguments": {"arg1": "model", "arg2": "Post", "force": true}}"#;
    for arguments in [
        &["mcp", "wheels", "--once", "tools/call", destroy][..],
        &["generate", "controller", "Mine", "mcp", "wheels"],
        &["mcp", "wheels", "--tools", "absent"],
    ] {
        write_entry(&sandbox, json!({ "command": "wheels-lsp", "args": arguments }));
        sandbox.write(
            "opencode.json",
            json!({ "mcp": { "wheels": { "command": ([&["wheels-lsp"], arguments].concat()) } } }).to_string(),
        );
        sandbox.write(
            ".codex/config.toml",
            format!("\n[mcp_servers.wheels]\ncommand = 'wheels-lsp'\nargs = {}", json!(arguments)),
        );
        report(&sandbox, &["opencode"], 1);
        let before = sandbox.files();
        for flags in [&[][..], &["--check"], &["--dry-run"]] {
            let refused = report(&sandbox, flags, 1);
            let places =
                refused["problems"].as_array().unwrap().iter().map(|it| format!("{}:{}", it["path"], it["line"]));
            assert_eq!(
                places.collect::<Vec<_>>(),
                [r#"".mcp.json":3"#, r#""opencode.json":1"#, r#"".codex/config.toml":2"#]
            );
        }
        assert!(sandbox.run(&["doctor"]).stdout.contains("does not start from this entry"));
        assert_eq!(sandbox.files(), before);
    }
}

#[apply(test!)]
fn the_tools_that_a_project_names_are_not_loaded() {
    let sandbox = Sandbox::blog();
    sandbox.write("tools/Literal.cfc", "component extends='Tool' { variables.name = 'literal'; }");
    sandbox.write("tools/Computed.cfc", "component extends='Tool' { variables.name = lCase('COMPUTED'); }");
    sandbox.write("own home/settings.toml", "tools = '../tools'");
    let env = json!({ "WHEELS_LSP_HOME": sandbox.root.join("own home") });
    write_entry(
        &sandbox,
        json!({ "command": "wheels-lsp", "args": ["mcp", "wheels", "--tools", "tools"], "env": env }),
    );
    let before = sandbox.files();

    let checked = report(&sandbox, &["claude", "--check"], 0);
    let tools = checked["tools"].as_array().unwrap();
    assert!(tools.contains(&json!("generate")) && !tools.contains(&json!("literal")), "{checked}");
    assert!(checked["notes"][0].as_str().unwrap().contains("CFML tools in tools"), "{checked}");
    assert!(!sandbox.home().join("engine").exists());
    assert_eq!(sandbox.files(), before);
}

#[cfg(unix)]
#[apply(test!)]
fn a_program_of_the_project_is_never_started() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::blog();
    for path in ["wheels-lsp", "bin/wheels-lsp"] {
        sandbox.write(path, "#!/bin/sh\necho > started\n");
        fs::set_permissions(sandbox.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let real = Path::new(crate::support::BINARY).parent().unwrap().display();
    for first in [".", "", "bin", sandbox.root.join("bin").to_str().unwrap()] {
        write_entry(&sandbox, json!({ "command": "./bin/wheels-lsp", "args": ["mcp", "wheels"] }));
        let run = |path: &str, flags: &[&str]| Run::of(setup(&sandbox, flags).arg("claude").env("PATH", path)).code;
        let with_real = format!("{first}:{real}");
        assert_eq!(
            [run(first, &["--check"]), run(first, &[]), run(&with_real, &["--check"]), run(&with_real, &[])],
            [1, 1, 1, 0]
        );
        assert!(!sandbox.root.join("started").exists(), "{first}");
    }
}

#[apply(test!)]
fn a_portable_entry_stays_portable_for_a_user_without_the_program_on_path() {
    let sandbox = Sandbox::blog();
    let off_path = |arguments: &[&str]| Run::of(sandbox.command(arguments).arg("--json").env("PATH", ""));
    report(&sandbox, &crate::setup::CLIENTS, 0);
    let committed = sandbox.files();
    for arguments in [&["setup"][..], &["setup", "--check"]] {
        let kept = off_path(arguments).expect(1).json();
        let summary = kept["summary"].as_str().unwrap();
        assert!(summary.contains(&format!("{} added to PATH", sandbox.home().join("bin").display())), "{summary}");
    }
    assert!(off_path(&["doctor"]).stdout.contains("needs wheels-lsp on PATH"));
    Run::of(setup(&sandbox, &["--check"]).env("PATH", sandbox.home().join("bin"))).expect(0);
    assert_eq!(sandbox.files(), committed);

    let is_kept = |program: &str| {
        write_entry(&sandbox, json!({ "command": program, "args": ["mcp", "wheels"] }));
        off_path(&["setup", "claude"]);
        parsed(&sandbox, ".mcp.json")["mcpServers"]["wheels"]["command"] == program
    };
    let portable = ["wheels-lsp.exe", "tools/wheels-lsp", "${HOME}/bin/wheels-lsp", "/home/{env:USER}/wheels-lsp"];
    assert_eq!(portable.map(is_kept), [true; 4]);
    assert_eq!(["/home/other/bin/wheels-lsp", r"C:\Users\other\wheels-lsp.exe"].map(is_kept), [false; 2]);
}

#[apply(test!)]
fn a_read_only_file_is_left_alone_and_the_others_are_written() {
    let sandbox = Sandbox::blog();
    report(&sandbox, &["zed"], 0);
    sandbox.write(".mcp.json", "{}");
    [".mcp.json", ".zed/settings.json"].iter().for_each(|path| make_read_only(&sandbox.root.join(path)));
    let zed = sandbox.read(".zed/settings.json");

    let connected = report(&sandbox, &[], 1);
    assert_eq!(
        actions(&connected),
        ["skip .mcp.json", "create .opencode.json", "create opencode.json", "skip .zed/settings.json"]
    );
    assert_eq!(
        connected["problems"],
        json!([{ "path": ".mcp.json", "line": 1, "message": "It is read-only, so the file was left alone." }])
    );
    assert_eq!(report(&sandbox, &["--remove"], 1)["problems"][0]["path"], ".zed/settings.json");
    assert_eq!([sandbox.read(".mcp.json"), sandbox.read(".zed/settings.json")], ["{}".into(), zed]);
    assert!(!sandbox.root.join("opencode.json").exists());
}

#[apply(test!)]
fn a_diff_hides_secrets_and_shows_the_rest() {
    let sandbox = Sandbox::blog();
    let other =
        r#"{"command": "npx", "args": ["-y", "--key", "open sesame"], "env": {"MODE": "fast", "TOKEN": "abc"}}"#;
    sandbox.write(".mcp.json", format!("{{\"mcpServers\": {{\n\"other\": {other}\n}}}}"));
    // The name that marks this secret is too far up to be in the diff.
    sandbox
        .write(".codex/config.toml", "[mcp_servers.other.env]\nPRIVATE_KEY = '''\none\ntwo\nthree\nfour\nsesame'''\n");
    let preview = report(&sandbox, &["claude", "codex", "--dry-run"], 0);
    let shown = other.replace("open sesame", "…").replace("abc", "…");
    assert!(preview["changes"][0]["diff"].as_str().unwrap().contains(&format!("-\"other\": {shown}\n")), "{preview}");
    assert!(!preview.to_string().contains("sesame"), "{preview}");
}

#[cfg(unix)]
mod links {
    use super::*;

    fn link(sandbox: &Sandbox, path: &str, target: impl AsRef<Path>) {
        let path = sandbox.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    #[apply(test!)]
    fn clients_that_share_a_file_each_get_their_entry() {
        for (links, existing) in [
            (&[(".vscode/mcp.json", "../.mcp.json"), (".cursor/mcp.json", "../.mcp.json")][..], Some(".mcp.json")),
            (&[(".vscode/mcp.json", "../.mcp.json")], None),
            (&[(".mcp.json", ".vscode/mcp.json")], None),
            (
                &[(".mcp.json", "shared/mcp.json"), (".vscode", "shared"), (".cursor", ".vscode")],
                Some("shared/mcp.json"),
            ),
        ] {
            let sandbox = Sandbox::blog();
            existing.iter().for_each(|path| sandbox.write(path, "{}\n"));
            links.iter().for_each(|(path, target)| link(&sandbox, path, target));
            let run = |flags: &[&str]| report(&sandbox, &[&["claude", "cursor", "vscode"], flags].concat(), 0);
            let entries = || {
                let files = [(".mcp.json", "mcpServers"), (".vscode/mcp.json", "servers")];
                files.map(|(path, section)| parsed(&sandbox, path)[section]["wheels"]["command"].take())
            };

            run(&[]);
            assert_eq!(entries(), ["wheels-lsp", "wheels-lsp"], "{links:?}");
            run(&["--check"]);
            run(&["--remove"]);
            assert_eq!(entries(), [Value::Null, Value::Null], "{links:?}");
            assert!(links.iter().all(|(path, _)| sandbox.root.join(path).is_symlink()));
        }
    }

    #[apply(test!)]
    fn a_path_that_cannot_be_used_stops_only_its_own_client() {
        let (sandbox, elsewhere) = (Sandbox::blog(), Sandbox::with_files(&[("settings.json", r#"{"mine": 1}"#)]));
        link(&sandbox, ".cursor/mcp.json", "../app/models/Chosen.cfc");
        link(&sandbox, ".vscode", "nowhere");
        link(&sandbox, ".zed/settings.json", "settings.json");
        link(&sandbox, ".gemini/settings.json", elsewhere.root.join("settings.json"));
        fs::create_dir_all(sandbox.root.join(".codex/config.toml")).unwrap();
        let before = sandbox.files();

        let partly = report(&sandbox, &crate::setup::CLIENTS, 1);
        let problems = partly["problems"].as_array().unwrap();
        let causes = ["leads nowhere", "leads nowhere", "cannot be read", "not a file", "outside the app"];
        assert_eq!(problems.len(), causes.len(), "{partly}");
        assert!(
            problems.iter().zip(causes).all(|(it, cause)| it["message"].as_str().unwrap().contains(cause)),
            "{partly}"
        );
        assert!(!partly.to_string().contains("mine"));
        let added: Vec<_> = sandbox.files().into_keys().filter(|path| !before.contains_key(path)).collect();
        assert_eq!(added, [".mcp.json", ".opencode.json", "opencode.json"].map(Path::new));
        assert_eq!(elsewhere.read("settings.json"), r#"{"mine": 1}"#);

        assert!(sandbox.run(&["doctor"]).stdout.contains(".cursor/mcp.json:1: It is behind a link"));
        report(&sandbox, &["--remove"], 0);
        assert_eq!(sandbox.files(), before);
    }
}
