//! Real Claude Code and OpenCode, on the files that `setup` wrote. They need no account for this.

use std::{env, fs, path::Path};

use crate::{
    setup::setup,
    support::{BINARY, Run, Sandbox, program},
};

const STAY_OFFLINE: [&str; 6] = [
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_MODELS_FETCH",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS",
];

/// Both agents exit with 0 when a server fails, so only their words tell.
fn check(agent: &str, arguments: &[&str], connected: &str) {
    let agent = program(agent);
    let system = ["/usr/bin", "/bin"].map(Path::new);
    for with_binary in [Path::new(BINARY).parent(), None] {
        let sandbox = Sandbox::blog();
        let path = env::join_paths(with_binary.into_iter().chain(system)).unwrap();
        Run::of(setup(&sandbox, &[]).env("PATH", &path)).expect(0);
        let (written, home) = (sandbox.files(), sandbox.home().join("user"));
        fs::create_dir_all(&home).unwrap();
        for folder in ["", "app/models"] {
            let mut list = sandbox.inside(&agent);
            list.env_clear().env("HOME", &home).env("PATH", &path).envs(STAY_OFFLINE.map(|name| (name, "1")));
            let run = Run::of(list.args(arguments).args(["mcp", "list"]).current_dir(sandbox.root.join(folder)));
            let said = run.stdout + &run.stderr;
            assert!(said.lines().any(|line| line.contains("wheels") && line.ends_with(connected)), "{said}");
        }
        assert_eq!(sandbox.files(), written, "the agent had to change a file");
    }
}

#[apply(test!)]
fn claude_code_connects_from_the_root_and_from_a_subfolder() {
    // The setting stands for the approval that a user gives at the first start.
    check("claude", &["--settings", r#"{"enabledMcpjsonServers":["wheels"]}"#], "✔ Connected");
}

#[apply(test!)]
fn opencode_connects_from_the_root_and_from_a_subfolder() {
    // After a colour code, which also tells it from "disconnected".
    check("opencode", &[], "mconnected");
}
