//! The `mcp` command.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, ValueHint, value_parser};
use commands::{Error, Report};
use serde_json::{Map, Value};

use crate::{Launch, output};

const SET_UP: &str = r#"The MCP server speaks over standard input and output, and needs no dev server:

  wheels-lsp mcp wheels

Claude Code reads .mcp.json, and Cursor .cursor/mcp.json:

  {"mcpServers": {"wheels": {"command": "wheels-lsp", "args": ["mcp", "wheels"]}}}

OpenCode reads opencode.json:

  {"mcp": {"wheels": {"type": "local", "command": ["wheels-lsp", "mcp", "wheels"], "enabled": true}}}

To see the tools without a client:

  wheels-lsp mcp wheels --once tools/list
"#;

pub fn grammar() -> clap::Command {
    let root = Arg::new("root").long("root").value_name("DIR").value_parser(value_parser!(PathBuf));
    let once = Arg::new("once").long("once").value_names(["METHOD", "PARAMS_JSON"]).num_args(1..=2);
    clap::Command::new("mcp")
        .about("Serve an agent over MCP; alone, print how to connect one")
        .arg(root.global(true).value_hint(ValueHint::DirPath).help("The app's folder."))
        .subcommand(
            clap::Command::new("wheels")
                .about("Serve every tool over standard input and output")
                .arg(once.help("Answer one request, then exit.")),
        )
}

pub fn launch(matches: &ArgMatches) -> Launch {
    let Some((_, server)) = matches.subcommand() else { return Launch::Finished(output::print(SET_UP)) };
    let root = server.get_one::<PathBuf>("root").cloned();
    let mut once = server.get_many::<String>("once").into_iter().flatten();
    let Some(method) = once.next() else { return Launch::McpServer { root, once: None } };
    match once.next().map_or(Ok(Map::new()), |params| serde_json::from_str(params)) {
        Ok(params) => Launch::McpServer { root, once: Some((method.clone(), Value::Object(params))) },
        Err(error) => {
            let hint = r#"Quote it as one token, such as '{"name": "test", "arguments": {}}'."#;
            let error = Error::bad_input(format!("PARAMS_JSON is not a JSON object: {error}."), hint);
            Launch::Finished(output::print_report(&Report::from(error), false))
        }
    }
}
