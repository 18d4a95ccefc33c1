//! The command reference, which is generated from the registry.

use std::fmt::Write;

use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry, usage};

use crate::support::assert_fresh;

const INTRODUCTION: &str = "# Command reference

<!-- Generated from the registry: UPDATE_GENERATED=1 cargo test --test e2e fresh -->

Every verb also takes `--root DIR` and `--json`. [Using the commands](usage.md) explains arguments, results and exit codes.
";

fn row(field: &Field, verb: &VerbEntry) -> String {
    let name = if verb.positionals.contains(&field.name.as_str()) { field.name.to_uppercase() } else { field.flag() };
    let value = match field.kind {
        _ if !field.choices.is_empty() => {
            field.choices.iter().map(|choice| format!("`{choice}`")).collect::<Vec<_>>().join(", ")
        }
        Kind::Flag => "flag".into(),
        Kind::Text => "text".into(),
        Kind::Integer => "number".into(),
        Kind::List => "list".into(),
    };
    let default = field.default_text().map(|default| format!(" Default: `{default}`.")).unwrap_or_default();
    format!("| `{name}` | {value} | {}{default} |\n", field.description.replace('|', "\\|"))
}

fn section(command: &Command, verb: &VerbEntry) -> String {
    let surfaces = [(Surface::Cli, "shell"), (Surface::Mcp, "MCP"), (Surface::Lsp, "editor")];
    let surfaces: Vec<_> = surfaces.iter().filter(|(surface, _)| verb.is_on(*surface)).map(|(_, name)| *name).collect();
    let common: String = verb
        .fields()
        .iter()
        .filter(|field| field.is_common() && field.name != "root")
        .map(|field| format!(" Takes `{}`.", field.flag()))
        .collect();
    let mut section = format!("\n### `{}`\n\n{}\n\n", usage(command, verb), verb.description());
    writeln!(section, "At worst it {}. Surfaces: {}.{common}\n", verb.effect.description(), surfaces.join(", "))
        .unwrap();
    let rows: String = verb.fields().iter().filter(|field| !field.is_common()).map(|field| row(field, verb)).collect();
    if !rows.is_empty() {
        writeln!(section, "| Argument | Value | Meaning |\n|---|---|---|\n{rows}").unwrap();
    }
    section + &format!("```sh\n{}\n```\n", command.example_line(verb))
}

#[apply(test!)]
fn the_command_reference_is_fresh() {
    let mut page = INTRODUCTION.to_string();
    for command in COMMANDS.0 {
        write!(page, "\n## {}\n", command.name).unwrap();
        if command.only_verb().is_none() {
            write!(page, "\n{} The key `{}` picks the verb.\n", command.description, command.selector).unwrap();
        }
        page.extend(command.verbs.iter().map(|verb| section(command, verb)));
    }
    assert_fresh("docs/commands.md", &page);
}
