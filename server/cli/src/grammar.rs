//! The command line as `clap` sees it, for help and shell completions. Registry commands are parsed by the binder.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ValueHint, builder::PossibleValuesParser, value_parser};
use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry};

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
        .after_help("Exit codes: 0 done, 1 ran and failed, 2 refused with nothing changed, 3 something is missing.")
}

fn built_in_commands() -> [clap::Command; 3] {
    let shell = Arg::new("shell").required(true).value_parser(value_parser!(clap_complete::Shell));
    [
        clap::Command::new("lsp").about("Serve an editor over standard input and output"),
        mcp_command(),
        clap::Command::new("completions").about("Print a completion script for a shell").arg(shell),
    ]
}

fn mcp_command() -> clap::Command {
    let root = Arg::new("root").long("root").value_name("DIR").value_parser(value_parser!(PathBuf));
    let once = Arg::new("once").long("once").value_names(["METHOD", "PARAMS_JSON"]).num_args(1..=2);
    let tools = Arg::new("tools").long("tools").value_name("DIR").value_parser(value_parser!(PathBuf));
    let tools = tools.value_hint(ValueHint::DirPath).help("Also serve the CFML tools in this folder.");
    let http = Arg::new("http").long("http").value_name("ADDR");
    let allow_host = Arg::new("allow-host").long("allow-host").value_name("HOST").action(ArgAction::Append);
    clap::Command::new("mcp")
        .about("Serve an agent over MCP; alone, print how to connect one")
        .arg(root.global(true).value_hint(ValueHint::DirPath).help("The app's folder."))
        .subcommand(
            clap::Command::new("wheels")
                .about("Serve every tool over standard input and output")
                .arg(once.help("Answer one request, then exit."))
                .arg(tools.clone()),
        )
        .subcommand(
            clap::Command::new("lucee")
                .about("Serve Lucee's reference alone, over standard input and output or HTTP")
                .arg(http.help("Serve POST /lucee/mcp/ at this port of 127.0.0.1, or at HOST:PORT. Drop-in tools need WHEELS_LSP_TOKEN."))
                .arg(allow_host.requires("http").help("A name, besides localhost, that clients reach the server by."))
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
    let grammar = grammar.subcommand_value_name(command.selector.to_uppercase());
    grammar.subcommand_required(command.default_verb.is_none()).subcommands(verbs)
}

fn with_verb(grammar: clap::Command, command: &Command, verb: &VerbEntry) -> clap::Command {
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print the result as one JSON object.");
    let arguments = verb.fields().into_iter().map(|field| from_field(&field, verb));
    let example = format!("Example: {}", command.example_line(verb));
    grammar.long_about(verb.description()).disable_help_flag(true).args(arguments).arg(json).after_help(example)
}

fn from_field(field: &Field, verb: &VerbEntry) -> Arg {
    let mut argument = Arg::new(&field.name).help(&field.description);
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
