//! Every verb is on each surface that it declares, and gives the same result there.

use commands::{COMMANDS, Command, Surface, VerbEntry};
use serde_json::{Map, Value, json};

use crate::support::{Run, Sandbox, agent::Agent, editor::Editor};

/// The verb's example as `arg1..argN`, with consent where it may be asked for.
fn tokens(verb: &VerbEntry) -> Vec<&'static str> {
    let name = Some(verb.name).filter(|name| !name.is_empty());
    name.into_iter().chain(verb.example.iter().copied()).chain(verb.asks_consent.then_some("--yes")).collect()
}

/// The report, or its text for a verb that answers with text alone over MCP.
fn call(sandbox: &Sandbox, command: &Command, verb: &VerbEntry, surface: Surface) -> Value {
    let numbered =
        tokens(verb).into_iter().enumerate().map(|(index, token)| (format!("arg{}", index + 1), token.into()));
    let arguments = Value::Object(Map::from_iter(numbered));
    match surface {
        Surface::Mcp => {
            let result = Agent::start(sandbox).call(command.name, arguments);
            result.get("structuredContent").unwrap_or(&result["content"][0]["text"]).clone()
        }
        Surface::Lsp => Editor::start(sandbox).execute(&format!("wheels.{}", command.name), arguments),
        _ => Run::of(sandbox.command(&[command.name, "--json"]).args(tokens(verb))).json(),
    }
}

/// Hides what differs from run to run: numbers, such as a new migration's version, durations, and a request's tokens.
fn comparable(value: &Value) -> Value {
    match value {
        Value::Object(entries) => {
            let stable = entries.iter().filter(|(key, _)| !key.to_lowercase().contains("duration"));
            stable.map(|(key, value)| (key.clone(), comparable(value))).collect()
        }
        Value::Array(items) => items.iter().map(comparable).collect(),
        Value::String(text) => {
            let stable =
                text.split_inclusive('\n').filter(|line| !line.contains("cfid=") && !line.contains("csrf-token"));
            stable.flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).collect::<String>().into()
        }
        other => other.clone(),
    }
}

fn paths(report: &Value) -> Value {
    report["changes"].as_array().unwrap().iter().map(|change| change["path"].clone()).collect()
}

/// The reference lists the keys of the verb's output type, so a real result must have no others.
fn assert_keys_are_in_the_reference(name: &str, verb: &VerbEntry, report: &Value) {
    const OF_EVERY_RESULT: [&str; 6] = ["ok", "summary", "problems", "warnings", "database", "mail"];
    if report.get("error").is_some() {
        return;
    }
    let schema = (verb.output_schema)();
    for key in report.as_object().unwrap().keys().filter(|key| !OF_EVERY_RESULT.contains(&key.as_str())) {
        assert!(schema.as_value()["properties"].get(key).is_some(), "{name} has the key {key}");
    }
}

fn check(sandbox: &Sandbox, is_included: impl Fn(&VerbEntry) -> bool) {
    let pristine = sandbox.files();
    let has_wheels = sandbox.root.join("vendor").exists();
    let reset = || {
        let entries = std::fs::read_dir(&sandbox.root).unwrap().flatten();
        for entry in entries.filter(|entry| !has_wheels || entry.file_name() != "vendor") {
            std::fs::remove_dir_all(entry.path()).or_else(|_| std::fs::remove_file(entry.path())).unwrap();
        }
        pristine.iter().for_each(|(path, bytes)| sandbox.write(path.to_str().unwrap(), bytes));
    };
    for command in COMMANDS.0 {
        for verb in command.verbs.iter().filter(|verb| is_included(verb)) {
            let others: Vec<_> =
                [Surface::Mcp, Surface::Lsp].into_iter().filter(|surface| verb.is_on(*surface)).collect();
            if others.is_empty() {
                continue;
            }
            reset();
            let (name, in_shell) = (command.name_with(verb), call(sandbox, command, verb, Surface::Cli));
            assert!(in_shell["summary"].is_string(), "{name}: {in_shell}");
            assert!(
                !["internal", "bad_input"].iter().any(|code| in_shell["error"]["code"] == *code)
                    || verb.effect.runs_cfml(),
                "{name}: {in_shell}"
            );
            assert_keys_are_in_the_reference(&name, verb, &in_shell);
            for surface in others {
                reset();
                match call(sandbox, command, verb, surface) {
                    Value::String(text) => {
                        assert_eq!(text, sandbox.run(&[&[command.name], &*tokens(verb)].concat()).stdout.trim_end())
                    }
                    // A report that is too long for an agent loses its diffs, as a first scaffold does.
                    report if surface == Surface::Mcp && report["changes"][0]["diff"] == "" => {
                        assert_eq!(comparable(&paths(&report)), comparable(&paths(&in_shell)), "{name}")
                    }
                    report => assert_eq!(comparable(&report), comparable(&in_shell), "{name} over {surface:?}"),
                }
            }
        }
    }
}

#[apply(test!)]
fn every_verb_is_advertised_where_it_declares_and_nowhere_else() {
    let sandbox = Sandbox::empty();
    let tools = Agent::start(&sandbox).request("tools/list", json!({}))["result"]["tools"].clone();
    let ids = Editor::start(&sandbox).initialized["capabilities"]["executeCommandProvider"]["commands"].clone();
    for command in COMMANDS.0 {
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == command.name);
        let help = sandbox.run(&[command.name, "--help"]).expect(0).stdout;
        for verb in command.verbs {
            let choices = tool.map(|tool| &tool["inputSchema"]["properties"][command.selector]["enum"]);
            let in_tool =
                choices.is_some_and(|all| verb.name.is_empty() || all.as_array().unwrap().contains(&verb.name.into()));
            assert_eq!(in_tool, verb.is_on(Surface::Mcp), "{}", command.name_with(verb));
            assert!(help.contains(verb.name) && !verb.headline().is_empty(), "{}", command.name_with(verb));
        }
        let has_id = ids.as_array().unwrap().contains(&format!("wheels.{}", command.name).into());
        assert_eq!(has_id, command.verbs_on(Surface::Lsp).next().is_some(), "{}", command.name);
    }
}

#[apply(test!)]
fn verbs_of_one_command_agree_on_the_type_of_a_key() {
    for command in COMMANDS.0 {
        let shared = command.fields(Surface::Cli);
        for field in command.verbs_on(Surface::Cli).flat_map(VerbEntry::fields) {
            let first = shared.iter().find(|first| first.name == field.name).unwrap();
            assert_eq!((first.kind, &first.choices), (field.kind, &field.choices), "{} {}", command.name, field.name);
        }
    }
}

#[apply(test!)]
fn every_verb_gives_the_same_result_without_wheels() {
    let sandbox = Sandbox::blog();
    // The example of `generate many-to-many` joins two models.
    sandbox.write("app/models/Label.cfc", "component extends='Model' {\n\tfunction config() {\n\t}\n}");
    check(&sandbox, |_| true);
}

#[apply(test!)]
fn verbs_that_run_the_app_give_the_same_result_on_wheels() {
    let sandbox = Sandbox::blog_on_wheels();
    sandbox.run(&["migrate"]).expect(0);
    check(&sandbox, |verb| verb.effect.runs_cfml());
}
