//! The command line: runs a registry command, or says which server to start.

mod grammar;
mod launch;
mod output;

use std::{
    env,
    ffi::OsString,
    io::{self, IsTerminal},
    sync::{Arc, atomic::AtomicBool},
};

use commands::{Arguments, COMMANDS, Caller, Code, Effect, Error, Report, Surface, Workspace};
pub use launch::{Launch, McpChannel};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

/// `arguments` are those after the program's name.
pub fn run(arguments: impl Iterator<Item = OsString>) -> Launch {
    let mut tokens: Vec<String> = arguments.map(|argument| argument.to_string_lossy().into()).collect();
    let json = take_flag(&mut tokens, &["--json"]);
    let asks_for_help = take_flag(&mut tokens, &["--help", "-h"]);
    if tokens.is_empty() && !asks_for_help && !json && !io::stdin().is_terminal() {
        return Launch::LanguageServer;
    }
    // The command may come after `--root DIR`.
    let position = match tokens.first().map(String::as_str) {
        Some("--root") => 2,
        Some(first) if first.starts_with("--root=") => 1,
        _ => 0,
    };
    let name = if position < tokens.len() { tokens.remove(position) } else { "help".into() };

    Launch::Finished(match name.as_str() {
        "help" => output::print_help(&tokens),
        _ if tokens == ["help"] => output::print_help(&[name]),
        _ if asks_for_help => output::print_help(&[vec![name], tokens].concat()),
        "--version" | "-V" | "version" => output::print(concat!("wheels-lsp ", env!("CARGO_PKG_VERSION"), "\n")),
        "lsp" | "--stdio" => {
            return with_matches("lsp", tokens.into_iter().filter(|token| token != "--stdio"), |_| {
                Launch::LanguageServer
            });
        }
        "mcp" => return with_matches("mcp", tokens, launch::mcp),
        "completions" => {
            return with_matches("completions", tokens, |it| Launch::Finished(output::print_completions(it)));
        }
        _ => output::print_report(&call(&name, tokens, json).unwrap_or_else(Report::from), json),
    })
}

/// Removes `spellings` from the tokens before any `--`, and says whether there were any.
fn take_flag(tokens: &mut Vec<String>, spellings: &[&str]) -> bool {
    let end = tokens.iter().position(|token| token == "--").unwrap_or(tokens.len());
    tokens.extract_if(..end, |token| spellings.contains(&token.as_str())).count() > 0
}

/// Parses the arguments of a command that is not in the registry.
fn with_matches(name: &str, tokens: impl IntoIterator<Item = String>, then: fn(&clap::ArgMatches) -> Launch) -> Launch {
    let line = ["wheels-lsp".into(), name.into()].into_iter().chain(tokens);
    match grammar::built_in().try_get_matches_from(line) {
        Ok(matches) => then(matches.subcommand().map_or(&matches, |(_, matches)| matches)),
        Err(error) => {
            _ = error.print();
            Launch::Finished(Code::BadInput.exit_code())
        }
    }
}

fn call(name: &str, tokens: Vec<String>, json: bool) -> Result<Report, Error> {
    let names = || grammar::whole().get_subcommands().map(|command| command.get_name().to_owned()).collect::<Vec<_>>();
    if ["browser", "jobs"].contains(&name) {
        let hint = format!("Run `wheels {name}`.");
        return Err(Error::bad_input(format!("`{name}` is a command of the official CLI only."), hint));
    }
    let (command, verb) = COMMANDS.find(name, Surface::Cli).map_err(|_| Error::unknown("command", name, names()))?;
    let directory = env::current_dir().map_err(|error| {
        Error::new(
            Code::NoApp,
            format!("The working directory cannot be read: {error}."),
            "Change to the app's folder.",
        )
    })?;
    let mut caller = Caller::new(Surface::Cli, directory);
    caller.on_progress = output::progress(json);
    // Not for what changes a database: the engine gives a migration far longer to finish if its client just dies.
    if command.worst_effect(Surface::Cli) == Effect::RunsApp {
        cancel_on_signal(&caller.cancelled);
    }
    let implied = verb.into_iter().flat_map(|verb| verb.split(' ')).map(String::from);
    let arguments = Arguments::from_tokens(implied.chain(tokens));
    // The process ends next, which frees a large index far faster than dropping it.
    Ok(std::mem::ManuallyDrop::new(Workspace::new(COMMANDS)).call(command, arguments, &caller))
}

/// Lets an interrupted run report where it was. A second signal ends the process at once.
fn cancel_on_signal(cancelled: &Arc<AtomicBool>) {
    for signal in [SIGINT, SIGTERM] {
        _ = flag::register_conditional_default(signal, cancelled.clone());
        _ = flag::register(signal, cancelled.clone());
    }
}
