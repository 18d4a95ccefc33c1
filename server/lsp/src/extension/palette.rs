//! The registry as a command palette: an entry for each verb, with what to ask for.

use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry};
use project::inflect::capitalize;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::convert;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PaletteEntry {
    /// Not `command`, which a language client registers by itself.
    id: String,
    title: String,
    command: String,
    /// Those that pick the verb.
    arguments: Map<String, Value>,
    /// Asked for one by one.
    prompts: Vec<Prompt>,
    /// Offered together, in one list.
    options: Vec<Prompt>,
}

#[derive(Serialize)]
struct Prompt {
    name: String,
    kind: &'static str,
    description: String,
    required: bool,
    choices: Vec<String>,
    default: Option<Value>,
    pattern: Option<String>,
}

pub fn palette() -> Vec<PaletteEntry> {
    let entries = |command: &'static Command| command.verbs_on(Surface::Palette).map(move |verb| entry(command, verb));
    COMMANDS.on(Surface::Palette).flat_map(entries).collect()
}

fn entry(command: &Command, verb: &VerbEntry) -> PaletteEntry {
    let name = command.name_with(verb);
    let position = |field: &Field| verb.positionals.iter().position(|name| *name == field.name);
    // The editor knows the app, and the server asks for consent when it needs it.
    let fields = verb.fields().into_iter().filter(|field| !field.is_common() || field.name == "dry_run");
    let (mut prompts, options): (Vec<_>, Vec<_>) =
        fields.partition(|field| field.required || position(field).is_some());
    prompts.sort_by_key(|field| position(field).unwrap_or(usize::MAX));
    let selector = command.only_verb().is_none().then(|| (command.selector.into(), verb.name.into()));
    PaletteEntry {
        id: convert::command_id(&format!("palette.{}", name.replace(' ', "."))),
        title: title(&name, command),
        command: convert::command_id(command.name),
        arguments: selector.into_iter().collect(),
        prompts: prompts.into_iter().map(Prompt::from).collect(),
        options: options.into_iter().map(Prompt::from).collect(),
    }
}

/// `Generate Model`. One word says too little, so it gets the command's description.
fn title(name: &str, command: &Command) -> String {
    let words: Vec<_> = name.split([' ', '_', '-']).map(capitalize).collect();
    match words.as_slice() {
        [word] => format!("{word} ({})", command.description.split([',', ':', '.']).next().unwrap_or_default()),
        _ => words.join(" "),
    }
}

impl From<Field> for Prompt {
    fn from(field: Field) -> Self {
        let Field { name, description, required, choices, default, pattern, .. } = field;
        let kind = match field.kind {
            Kind::Flag => "flag",
            Kind::Text => "text",
            Kind::Integer => "integer",
            Kind::List => "list",
        };
        Self { name, kind, description, required, choices, default, pattern }
    }
}
