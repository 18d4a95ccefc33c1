//! The command reference, which is generated from the registry.

use std::fmt::Write;

use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry, usage};
use serde_json::Value;

use crate::support::assert_fresh;

const INTRODUCTION: &str = "# Command reference

<!-- Generated from the registry: UPDATE_GENERATED=1 cargo test --test e2e fresh -->

`wheels-lsp --help` lists the commands, and `--help` after a command shows its arguments and an example.
[Using the commands](usage.md) explains arguments, consent and exit codes.

Every command also takes `--root DIR`, which names the app's folder, and `--json`, which prints the result as one object.
That object has [the keys of every result](usage.md#results), such as `ok` and `summary`, and the command's own, which are
listed here. A key with `?` is there only when it applies. `[{a, b}]` is a list of objects with the keys `a` and `b`.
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
    format!("| `{name}` | {value} | {}{default} |\n", field.description.whole().replace('|', "\\|"))
}

fn section(command: &Command, verb: &VerbEntry) -> String {
    let surfaces = [(Surface::Cli, "shell"), (Surface::Mcp, "MCP"), (Surface::Lsp, "editor")];
    let surfaces: Vec<_> = surfaces.iter().filter(|(surface, _)| verb.is_on(*surface)).map(|(_, name)| *name).collect();
    let common = verb.fields().into_iter().filter(|field| field.is_common() && field.name != "root");
    let common: Vec<_> = common.map(|field| format!("`{}`", field.flag())).collect();
    let common = if common.is_empty() { String::new() } else { format!(" Also takes: {}.", common.join(", ")) };
    let mut section = format!("\n### `{}`\n\n{}\n\n", usage(command, verb), verb.description().whole());
    writeln!(section, "Effect: it {}. Available in: {}.{common}\n", verb.effect.description(), surfaces.join(", "))
        .unwrap();
    let rows: String = verb.fields().iter().filter(|field| !field.is_common()).map(|field| row(field, verb)).collect();
    if !rows.is_empty() {
        writeln!(section, "| Argument | Value | Meaning |\n|---|---|---|\n{rows}").unwrap();
    }
    let keys: Vec<_> = keys_of((verb.output_schema)().as_value()).iter().map(|key| format!("`{key}`")).collect();
    let keys = if keys.is_empty() { "none of its own".into() } else { keys.join(", ") };
    section + &format!("```sh\n{}\n```\n\nJSON keys: {keys}.\n", command.example_line(verb))
}

/// Each key of an object, with the keys below it.
fn keys_of(schema: &Value) -> Vec<String> {
    let is_required = |name: &str| schema["required"].as_array().is_some_and(|all| all.contains(&name.into()));
    let describe = |(name, value): (&String, &Value)| {
        let mark = if is_required(name) { "" } else { "?" };
        format!("{name}{mark}{}", shape_of(value).map(|shape| format!(": {shape}")).unwrap_or_default())
    };
    schema["properties"].as_object().into_iter().flatten().map(describe).collect()
}

/// Nothing for a plain value.
fn shape_of(schema: &Value) -> Option<String> {
    if let Some(items) = schema.get("items") {
        return Some(format!("[{}]", shape_of(items).unwrap_or("…".into())));
    }
    if schema.get("additionalProperties").is_some() {
        return Some("{…}".into());
    }
    schema.get("properties").map(|_| format!("{{{}}}", keys_of(schema).join(", ")))
}

#[apply(test!)]
fn the_command_reference_is_fresh() {
    let mut page = INTRODUCTION.to_string();
    for command in COMMANDS.0 {
        write!(page, "\n## {}\n", command.name).unwrap();
        if command.only_verb().is_none() {
            write!(
                page,
                "\n{} Over MCP and LSP, the argument `{}` holds the word after `{}`.\n",
                command.description, command.selector, command.name
            )
            .unwrap();
        }
        page.extend(command.verbs.iter().map(|verb| section(command, verb)));
    }
    assert_fresh("docs/commands.md", &page);
}
