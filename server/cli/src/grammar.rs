//! The command line as `clap` sees it, for help and shell completions. Registry commands are parsed by the binder.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ValueHint, builder::PossibleValuesParser, value_parser};
use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry};

const FIRST_STEPS: [&str; 4] = [
    "wheels-lsp new blog",
    "wheels-lsp generate scaffold Post title body:text",
    "wheels-lsp migrate",
    "wheels-lsp serve",
];
const MORE_HELP: &str = "Add --help to a command to see its arguments and an example.

Exit codes:
  0  It is done.
  1  It ran, and failed.
  2  It was refused, and nothing changed.
  3  Something is missing, such as the app, Wheels or Java.";
const MCP_WHEELS_EXAMPLE: &str = "wheels-lsp mcp wheels --once tools/list";
const MCP_LUCEE_EXAMPLE: &str = "wheels-lsp mcp lucee --http 8765";

pub fn whole() -> clap::Command {
    let commands = COMMANDS.on(Surface::Cli).map(from_command);
    top().subcommands(commands).subcommands(built_in_commands())
}

/// Only the commands that are not in the registry.
pub fn built_in() -> clap::Command {
    top().subcommands(built_in_commands())
}

fn top() -> clap::Command {
    clap::Command::new("wheels-lsp")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Language server, MCP server and command line for Wheels applications")
        .disable_help_subcommand(true)
        .after_help(format!("{}\n\n{MORE_HELP}", examples(FIRST_STEPS.map(String::from))))
}

/// What ends a command's help.
fn examples(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = lines.into_iter().collect();
    match lines.as_slice() {
        [line] => format!("Example: {line}"),
        _ => format!("Examples:\n  {}", lines.join("\n  ")),
    }
}

fn built_in_commands() -> [clap::Command; 3] {
    let shell = Arg::new("shell")
        .help("The shell that you use.")
        .required(true)
        .value_parser(value_parser!(clap_complete::Shell));
    [
        clap::Command::new("lsp")
            .about("Start the language server, which an editor talks to over standard input and output")
            .after_help(examples(["wheels-lsp lsp".into()])),
        mcp_command(),
        clap::Command::new("completions")
            .about("Print a script that lets your shell complete these commands")
            .arg(shell)
            .after_help(examples(["wheels-lsp completions bash > wheels-lsp.bash".into()])),
    ]
}

fn mcp_command() -> clap::Command {
    let root = Arg::new("root").long("root").value_name("DIR").value_parser(value_parser!(PathBuf));
    let once = Arg::new("once").long("once").value_names(["METHOD", "PARAMS_JSON"]).num_args(1..=2);
    let tools = Arg::new("tools").long("tools").value_name("DIR").value_parser(value_parser!(PathBuf));
    let tools =
        tools.value_hint(ValueHint::DirPath).help("Also offer your own tools, written in CFML, from this folder.");
    let http = Arg::new("http").long("http").value_name("ADDR").help(
        "Listen for HTTP on this port of 127.0.0.1, or on HOST:PORT. The path is /lucee/mcp/. \
         To offer your own tools there, set a token in WHEELS_LSP_TOKEN.",
    );
    let allow_host = Arg::new("allow-host").long("allow-host").value_name("HOST").action(ArgAction::Append);
    clap::Command::new("mcp")
        .about("Start an MCP server for coding agents, or show how to connect one")
        .after_help(examples(["wheels-lsp mcp", MCP_WHEELS_EXAMPLE, MCP_LUCEE_EXAMPLE].map(String::from)))
        .arg(root.global(true).value_hint(ValueHint::DirPath).help("The app's folder."))
        .subcommand(
            clap::Command::new("wheels")
                .about("Offer the commands as MCP tools, over standard input and output")
                .after_help(examples([MCP_WHEELS_EXAMPLE.into()]))
                .arg(once.help("Answer this one request, print the response and exit."))
                .arg(tools.clone()),
        )
        .subcommand(
            clap::Command::new("lucee")
                .about("Offer only Lucee's function and tag reference, over standard input and output or HTTP")
                .after_help(examples([MCP_LUCEE_EXAMPLE.into()]))
                .arg(http)
                .arg(allow_host.requires("http").help("Also accept requests for this host name, besides localhost."))
                .arg(tools),
        )
}

fn from_command(command: &Command) -> clap::Command {
    let aliases = command.aliases.iter().map(|alias| alias.split('=').next().unwrap_or(alias));
    let about = command.description.trim_end_matches('.');
    let grammar = clap::Command::new(command.name).about(about).visible_aliases(aliases);
    if let Some(verb) = command.only_verb() {
        return with_verb(grammar, command, verb);
    }
    let verbs = command.verbs_on(Surface::Cli).map(|verb| {
        let default = if command.default_verb == Some(verb.name) { " (the default)" } else { "" };
        let grammar = clap::Command::new(verb.name).about(verb.headline() + default).visible_aliases(verb.aliases);
        with_verb(grammar, command, verb)
    });
    let examples = examples(command.verbs_on(Surface::Cli).map(|verb| command.example_line(verb)));
    let grammar = grammar.subcommand_value_name(command.selector.to_uppercase()).after_help(examples);
    grammar.subcommand_required(command.default_verb.is_none()).subcommands(verbs)
}

fn with_verb(grammar: clap::Command, command: &Command, verb: &VerbEntry) -> clap::Command {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the result as one JSON object.");
    let arguments = verb.fields().into_iter().map(|field| from_field(&field, verb));
    let example = examples([command.example_line(verb)]);
    grammar.long_about(verb.description().whole()).disable_help_flag(true).args(arguments).arg(json).after_help(example)
}

fn from_field(field: &Field, verb: &VerbEntry) -> Arg {
    let mut argument = Arg::new(&field.name).help(field.description.whole());
    argument = match verb.positionals.iter().position(|name| *name == field.name) {
        Some(position) => argument.index(position + 1).required(field.required),
        None => argument.long(field.name.replace('_', "-")),
    };
    if field.kind == Kind::Flag {
        return argument.action(ArgAction::SetTrue);
    }
    if !field.choices.is_empty() {
        argument = argument.value_parser(PossibleValuesParser::new(&field.choices));
    }
    let hint = if field.name == "root" { ValueHint::DirPath } else { ValueHint::Unknown };
    let action = if field.kind == Kind::List { ArgAction::Append } else { ArgAction::Set };
    argument.action(action).value_name(field.name.to_uppercase()).value_hint(hint).default_values(field.default_text())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_registry_makes_a_sound_grammar() {
        super::whole().debug_assert();
    }
}
