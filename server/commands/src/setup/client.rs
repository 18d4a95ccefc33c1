//! The MCP clients: where each keeps its servers, and how it spells one.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::variables;

pub const ARGUMENTS: [&str; 2] = ["mcp", "wheels"];
pub const PASSED_ON: &str = "env_vars";
pub const WORKSPACE_FOLDER: &str = "${workspaceFolder}";
pub const OPENCODE_SCHEMA: &str = "https://opencode.ai/config.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    Claude,
    Cursor,
    OpenCode,
    VsCode,
    Zed,
    Codex,
    Gemini,
}

use Client::*;

pub struct ConfigFile {
    pub path: &'static str,
    /// False for a file that matters only if it already names a `wheels` server, which would override ours.
    pub needs_entry: bool,
}

impl Client {
    const ALL: [Self; 7] = [Claude, Cursor, OpenCode, VsCode, Zed, Codex, Gemini];

    /// Those `named`, or else those that the project at `root` is taken to use.
    pub fn chosen(named: &[Self], root: &Path) -> Vec<Self> {
        let is_chosen = |client: &Self| if named.is_empty() { client.is_used_in(root) } else { named.contains(client) };
        Self::ALL.into_iter().filter(is_chosen).collect()
    }

    /// The path of every file that a client reads.
    pub fn all_paths(root: &Path) -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().flat_map(|client| client.files(root)).map(|file| file.path)
    }

    fn is_used_in(self, root: &Path) -> bool {
        let signs: &[&str] = match self {
            Claude | OpenCode => return true,
            Cursor => &[".cursor", ".cursorrules"],
            VsCode => &[".vscode"],
            Zed => &[".zed"],
            Codex => &[".codex"],
            Gemini => &[".gemini", "GEMINI.md"],
        };
        signs.iter().any(|sign| root.join(sign).exists())
    }

    pub fn title(self) -> &'static str {
        match self {
            Claude => "Claude Code",
            Cursor => "Cursor",
            OpenCode => "OpenCode",
            VsCode => "VS Code",
            Zed => "Zed",
            Codex => "Codex",
            Gemini => "Gemini CLI",
        }
    }

    pub fn files(self, root: &Path) -> Vec<ConfigFile> {
        let only = |path| vec![ConfigFile { path, needs_entry: true }];
        match self {
            Claude => only(".mcp.json"),
            Cursor => only(".cursor/mcp.json"),
            VsCode => only(".vscode/mcp.json"),
            Zed => only(".zed/settings.json"),
            Codex => only(".codex/config.toml"),
            Gemini => only(".gemini/settings.json"),
            OpenCode => {
                let has_jsonc = root.join("opencode.jsonc").exists();
                // The Wheels guides name `.opencode.json`. OpenCode itself ignores it, and merges the other four.
                let files = [
                    (".opencode.json", true),
                    ("opencode.json", !has_jsonc),
                    ("opencode.jsonc", has_jsonc),
                    (".opencode/opencode.json", false),
                    (".opencode/opencode.jsonc", false),
                ];
                files.map(|(path, needs_entry)| ConfigFile { path, needs_entry }).into()
            }
        }
    }

    /// The top-level key that holds the servers.
    pub fn section(self) -> &'static str {
        match self {
            Claude | Cursor | Gemini => "mcpServers",
            OpenCode => "mcp",
            VsCode => "servers",
            Zed => "context_servers",
            Codex => "mcp_servers",
        }
    }

    pub fn entry(self, program: &str, root: &Path) -> Value {
        let [mcp, wheels] = ARGUMENTS;
        match self {
            Claude | Zed | Gemini => json!({ "command": program, "args": ARGUMENTS }),
            // It passes a server only the variables that are named here, beside a few such as PATH.
            Codex => json!({ "command": program, "args": ARGUMENTS, PASSED_ON: needed_variables(root) }),
            // These two may start a server in any folder, and are the only ones to fill in the variable.
            Cursor | VsCode => {
                json!({ "type": "stdio", "command": program, "args": [mcp, wheels, "--root", WORKSPACE_FOLDER] })
            }
            OpenCode => json!({ "type": "local", "command": [program, mcp, wheels], "enabled": true }),
        }
    }

    /// What a new file starts from. OpenCode would add the schema itself, and so change a committed file.
    pub fn blank_file(self) -> String {
        if self == OpenCode { format!("{{\n  \"$schema\": \"{OPENCODE_SCHEMA}\"\n}}\n") } else { String::new() }
    }

    pub fn reads_comments(self) -> bool {
        self != Claude
    }

    pub fn reads_trailing_commas(self) -> bool {
        !matches!(self, Claude | Gemini)
    }

    /// What the user still has to do in the client.
    pub fn next_step(self) -> Option<&'static str> {
        match self {
            Claude => Some("Claude Code asks you to approve the server when it next starts here."),
            Codex => Some("Codex reads its file only in a project that you trust."),
            Gemini => Some("Gemini CLI reads its file only in a folder that you trust."),
            Cursor | OpenCode | VsCode | Zed => None,
        }
    }
}

fn needed_variables(root: &Path) -> Vec<String> {
    const OWN: [&str; 5] = ["JAVA_HOME", "WHEELS_ENV", "WHEELS_LSP_HOME", "WHEELS_LSP_HOSTS", engine::JAVA_VARIABLE];
    let of_app = project::App::at(root).into_iter().flat_map(|app| variables::names(&app));
    OWN.map(String::from).into_iter().chain(of_app.filter(|name| !OWN.contains(&name.as_str()))).collect()
}
