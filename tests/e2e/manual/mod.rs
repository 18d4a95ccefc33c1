//! The manual, taken from its Markdown: each command takes its arguments and runs, and each link leads somewhere.

mod links;
mod page;
#[cfg(unix)]
mod reader;

use commands::{Arguments, COMMANDS, Surface, check_arguments};
use page::{Line, Page};

/// The commands that a test cannot run as they are written, each with the reason. Their arguments are still checked.
const NOT_RUN: &[(&str, &str)] = &[
    ("wheels-lsp serve", "It runs until Ctrl-C. `serve --detach` is run."),
    ("wheels-lsp lsp", "It needs an editor, as in lsp.rs."),
    ("wheels-lsp console", "It needs a terminal."),
    ("wheels-lsp mcp lucee --http 8765", "It never ends, and the port may be taken. lucee/http.rs uses a free one."),
    ("WHEELS_LSP_TOKEN=... wheels-lsp mcp lucee --http 8765 --allow-host docs.example.com", "The same."),
    ("wheels-lsp deploy config", "It needs the official CLI. deploy.rs has a stand-in for that."),
    ("wheels-lsp deploy deploy --dry-run", "The same."),
    ("wheels-lsp analyze --root APP", "APP stands for a public app, which is not in this repository."),
    ("wheels-lsp fix --to=VERSION", "VERSION stands for a version. The same page runs it with one."),
];

/// Whether a sentence only names a command that needs arguments, as in "an app from `wheels-lsp new`".
fn only_names_a_command(line: &Line) -> bool {
    line.is_inline
        && matches!(line.calls().as_slice(), [call] if call.len() == 1 && !only_prints(call) && bind(call).is_err())
}

fn bind(call: &[String]) -> Result<(), String> {
    let mut tokens = call.iter().filter(|token| *token != "--json").cloned();
    let name = tokens.next().unwrap_or_default();
    let Ok((command, implied)) = COMMANDS.find(&name, Surface::Cli) else {
        // The command line reads the others itself. It only says which server to start.
        return match cli::run(call.iter().map(Into::into)) {
            cli::Launch::Finished(code) if code != 0 => Err(format!("exit code {code}")),
            _ => Ok(()),
        };
    };
    let implied = implied.into_iter().flat_map(str::split_whitespace).map(String::from);
    check_arguments(command, Arguments::from_tokens(implied.chain(tokens)), Surface::Cli).map_err(|error| error.message)
}

/// These print at once, so there is nothing to check without running them.
fn only_prints(call: &[String]) -> bool {
    call.iter().any(|token| ["--help", "--version", "completions"].contains(&token.as_str())) || call == ["mcp"]
}

#[apply(test!)]
fn every_command_takes_its_arguments() {
    let (pages, mut refused) = (Page::all(), Vec::new());
    for page in &pages {
        for line in page.lines().filter(|line| !only_names_a_command(line)) {
            let errors =
                line.calls().into_iter().filter(|call| !only_prints(call)).filter_map(|call| bind(&call).err());
            refused.extend(errors.map(|error| format!("{}: {}: {error}", page.path, line.command)));
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
    for (command, _) in NOT_RUN {
        assert!(pages.iter().flat_map(Page::lines).any(|line| line.command == *command), "no page has `{command}`");
    }
}
