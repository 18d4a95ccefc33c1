//! Which server a command line asks for.

use std::path::PathBuf;

use clap::ArgMatches;
use commands::{Error, Report, Surface};
use serde_json::{Map, Value};

use crate::output;

const SET_UP: &str = r#"An agent starts the MCP server with this command, and talks to it over standard input and output:

  wheels-lsp mcp wheels

To connect Claude Code, Cursor, OpenCode, VS Code, Zed, Codex or Gemini CLI, run this in your app:

  wheels-lsp setup [CLIENT...]

To connect Claude Code by hand, put this in .mcp.json. For Cursor, put it in .cursor/mcp.json:

  {"mcpServers": {"wheels": {"command": "wheels-lsp", "args": ["mcp", "wheels"]}}}

For OpenCode, put this in opencode.json:

  {"mcp": {"wheels": {"type": "local", "command": ["wheels-lsp", "mcp", "wheels"], "enabled": true}}}

To see the tools without a client:

  wheels-lsp mcp wheels --once tools/list
"#;

pub enum Launch {
    /// With this exit code.
    Finished(u8),
    LanguageServer,
    McpServer {
        surface: Surface,
        root: Option<PathBuf>,
        tools: Option<PathBuf>,
        channel: McpChannel,
    },
}

pub enum McpChannel {
    Stdio,
    Once { method: String, params: Value },
    Http { address: String, allowed_hosts: Vec<String> },
}

/// The `mcp` command.
pub fn mcp(matches: &ArgMatches) -> Launch {
    let Some((name, server)) = matches.subcommand() else { return Launch::Finished(output::print(SET_UP)) };
    let path = |key: &str| server.get_one::<PathBuf>(key).cloned();
    let (surface, channel) = match name {
        "lucee" => (Surface::LuceeMcp, Ok(lucee_channel(server))),
        _ => (Surface::Mcp, wheels_channel(server)),
    };
    match channel {
        Ok(channel) => Launch::McpServer { surface, root: path("root"), tools: path("tools"), channel },
        Err(error) => Launch::Finished(output::print_report(&Report::from(error), false)),
    }
}

fn lucee_channel(server: &ArgMatches) -> McpChannel {
    let Some(address) = server.get_one::<String>("http").cloned() else { return McpChannel::Stdio };
    McpChannel::Http { address, allowed_hosts: server.get_many("allow-host").into_iter().flatten().cloned().collect() }
}

fn wheels_channel(server: &ArgMatches) -> Result<McpChannel, Error> {
    let mut once = server.get_many::<String>("once").into_iter().flatten();
    let Some(method) = once.next().cloned() else { return Ok(McpChannel::Stdio) };
    let params = once.next().map_or(Ok(Map::new()), |params| serde_json::from_str(params)).map_err(|error| {
        let hint = r#"Quote it as one token, such as '{"name": "test", "arguments": {}}'."#;
        Error::bad_input(format!("PARAMS_JSON is not a JSON object: {error}."), hint)
    })?;
    Ok(McpChannel::Once { method, params: params.into() })
}
