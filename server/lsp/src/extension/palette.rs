//! The registry as a command palette: an entry for each verb, with what to ask for.

use commands::{COMMANDS, Command, Field, Kind, Surface, VerbEntry, editor};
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
    /// Whether unsaved edits bear on it, because it changes files or runs them.
    needs_saved_files: bool,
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
    let fields = fields.filter(|field| !editor::is_for_shells(&name, &field.name));
    let (mut prompts, mut options): (Vec<_>, Vec<_>) =
        fields.partition(|field| field.required || position(field).is_some());
    prompts.sort_by_key(|field| position(field).unwrap_or(usize::MAX));
    // A preview alone is worth a step only where files would change with no question before.
    if !verb.effect.changes_files() || verb.asks_consent {
        let is_alone = options.len() == 1;
        options.pop_if(|field| is_alone && field.name == "dry_run");
    }
    let selector = command.only_verb().is_none().then(|| (command.selector.into(), verb.name.into()));
    PaletteEntry {
        id: id(&name),
        title: title(&name, command),
        command: convert::command_id(command.name),
        arguments: selector.into_iter().collect(),
        needs_saved_files: verb.effect.changes_files() || verb.effect.runs_cfml(),
        prompts: prompts.into_iter().map(Prompt::from).collect(),
        options: options.into_iter().map(Prompt::from).collect(),
    }
}

/// `name` is like `generate model`.
pub fn id(name: &str) -> String {
    convert::command_id(&format!("palette.{}", name.replace(' ', ".")))
}

/// The reverse of [`id`].
pub fn name_of(id: &str) -> String {
    id.trim_start_matches(&self::id("")).replace('.', " ")
}

/// `Generate Model`.
pub fn short_title(name: &str) -> String {
    name.split([' ', '_', '-']).map(capitalize).collect::<Vec<_>>().join(" ")
}

/// One word says too little, so it gets the command's description.
fn title(name: &str, command: &Command) -> String {
    match short_title(name) {
        title if title.contains(' ') => title,
        word => format!("{word} ({})", first_clause(command.description)),
    }
}

/// A comma within a list, as in "a route, action or view", ends no clause.
fn first_clause(description: &str) -> &str {
    let sentence = description.split([':', '.']).next().unwrap_or_default();
    let ends =
        [", and ", ", or ", ", by ", ", with ", ", for ", ", which ", ", such "].map(|joint| sentence.find(joint));
    &sentence[..ends.into_iter().flatten().min().unwrap_or(sentence.len())]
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
        Self { name, kind, description: description.brief(), required, choices, default, pattern }
    }
}
