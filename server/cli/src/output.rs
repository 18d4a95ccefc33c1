//! What the command line prints. Write errors are ignored, since a closed pipe is the reader's choice.

use std::{fmt::Write as _, io::Write, sync::Arc, time::Duration};

use anstyle::AnsiColor;
use commands::{COMMANDS, Error, Progress, Report, Style, Surface, Text};
use indicatif::{ProgressBar, ProgressFinish};

use crate::grammar;

pub fn print(text: &str) -> u8 {
    _ = anstream::stdout().write_all(text.as_bytes());
    0
}

/// Returns the exit code.
pub fn print_report(report: &Report, json: bool) -> u8 {
    if json {
        _ = writeln!(std::io::stdout(), "{:#}", report.json());
        return report.exit_code();
    }
    let (output, for_people) = match (&report.remarks, &report.error) {
        (None, Some(_)) => (None, Some(&report.text)),
        (remarks, _) => (Some(&report.text), remarks.as_ref()),
    };
    output.inspect(|text| _ = print(&styled(text)));
    for_people.inspect(|text| _ = anstream::stderr().write_all(styled(text).as_bytes()));
    report.exit_code()
}

fn styled(text: &Text) -> String {
    let mut styled = String::new();
    for (style, text) in text.spans() {
        let style = ansi(style);
        _ = write!(styled, "{style}{text}{style:#}");
    }
    styled
}

fn ansi(style: Style) -> anstyle::Style {
    match style {
        Style::Plain => anstyle::Style::new(),
        Style::Strong => anstyle::Style::new().bold(),
        Style::Faint => anstyle::Style::new().dimmed(),
        Style::Good => AnsiColor::Green.on_default(),
        Style::Warning => AnsiColor::Yellow.on_default(),
        Style::Bad => AnsiColor::Red.on_default().bold(),
    }
}

/// Help for the command, and then the verb, that `tokens` begin with.
pub fn print_help(tokens: &[String]) -> u8 {
    let mut grammar = grammar::whole();
    grammar.build();
    let mut words = tokens.iter().filter(|token| !token.starts_with('-'));
    if let Some(name) = words.next() {
        let Some(command) = grammar.find_subcommand(name) else {
            let names = grammar.get_subcommands().map(clap::Command::get_name);
            return print_report(&Error::unknown("command", name, names).into(), false);
        };
        let implied = COMMANDS.find(name, Surface::Cli).ok().and_then(|(_, verb)| verb?.split(' ').next());
        let verb = implied.or(words.next().map(String::as_str)).and_then(|verb| command.find_subcommand(verb));
        grammar = verb.unwrap_or(command).clone();
    }
    let is_verb = !grammar.has_subcommands();
    if let Some(description) = grammar.get_long_about().filter(|_| is_verb).cloned() {
        grammar = grammar.about(description).long_about(None);
    }
    print(&grammar.render_help().ansi().to_string())
}

pub fn print_completions(matches: &clap::ArgMatches) -> u8 {
    let mut script = Vec::new();
    if let Some(shell) = matches.get_one::<clap_complete::Shell>("shell") {
        clap_complete::generate(*shell, &mut grammar::whole(), "wheels-lsp", &mut script);
    }
    // For bash, clap_complete spells a program name with a hyphen in two ways, and so completes no subcommand.
    print(&String::from_utf8_lossy(&script).replace("wheels__subcmd__lsp", "wheels__lsp"))
}

/// A spinner appears at a terminal with the first progress, and goes when it is dropped. Another program's output is
/// printed, and so is a wait for another process where there is no spinner.
pub fn progress(json: bool) -> Arc<dyn Fn(Progress) + Send + Sync> {
    let spinner = if json { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
    let spinner = spinner.with_finish(ProgressFinish::AndClear);
    Arc::new(move |progress| {
        if spinner.is_hidden() && progress.is_blocked {
            _ = writeln!(std::io::stderr(), "{}", progress.message);
        }
        if json {
            return;
        }
        if let Some(line) = progress.as_output() {
            spinner.finish_and_clear();
            spinner.set_message("");
            print(&format!("{line}\n"));
            return;
        }
        if spinner.message().is_empty() {
            spinner.reset();
            spinner.enable_steady_tick(Duration::from_millis(80));
        }
        spinner.set_message(progress.message);
    })
}
