//! The one binder: shell tokens or JSON to a verb's input.

mod tokens;
mod values;

use std::{collections::VecDeque, path::PathBuf};

use serde_json::{Map, Value};

use crate::{
    Command, Effect, Error, Result, Surface, VerbEntry,
    field::{BACKEND, CONSENT, DRY_RUN, Field, Kind, ROOT, same_word, token},
};

#[derive(Debug, Clone, Default)]
pub struct Arguments {
    tokens: Vec<String>,
    named: Vec<(String, Value)>,
}

impl Arguments {
    pub fn from_tokens(tokens: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tokens: tokens.into_iter().map(Into::into).collect(), named: Vec::new() }
    }

    /// `arg1`..`argN` are shell tokens, in numeric order. A null counts as absent.
    pub fn from_json(object: Map<String, Value>) -> Self {
        let (mut tokens, mut named) = (Vec::new(), Vec::new());
        for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
            match key.to_ascii_lowercase().strip_prefix("arg").and_then(|number| number.parse::<u32>().ok()) {
                Some(position) => tokens.push((position, token(&value))),
                None => named.push((key, value)),
            }
        }
        tokens.sort_by_key(|(position, _)| *position);
        Self { tokens: tokens.into_iter().map(|(_, token)| token).collect(), named }
    }
}

pub(super) struct Invocation {
    pub verb: &'static VerbEntry,
    pub input: Value,
    pub root: Option<PathBuf>,
    pub dry_run: bool,
    pub consented: bool,
    pub backend: Option<wheels::BackendChoice>,
}

pub(super) fn bind(command: &Command, arguments: Arguments, surface: Surface) -> Result<Invocation> {
    let (mut positionals, mut named) = tokens::sort(arguments.tokens, &command.fields(surface))?;
    named.extend(arguments.named);
    let verb = select_verb(command, surface, &mut positionals, &mut named)?;
    let (name, fields) = (command.name_with(verb), verb.fields());

    // In a script, an empty value is usually a variable that is not set. Leaving it out would widen what was agreed to.
    let refuses_empty = surface == Surface::Cli && verb.effect.is_destructive();
    let picks_target = |field: &Field| {
        verb.positionals.contains(&field.name.as_str()) || (verb.effect == Effect::ActsOnHosts && !field.is_common())
    };
    let empty = |what: &str| {
        Error::bad_input(format!("`{name}` was given an empty {what}."), "Give it a value, or leave it out.")
    };
    if refuses_empty && positionals.iter().any(String::is_empty) {
        return Err(empty("argument"));
    }

    let mut input = Map::new();
    for (key, value) in named {
        match fields.iter().find(|field| field.answers_to(&key)) {
            Some(field) if refuses_empty && value == "" && picks_target(field) => return Err(empty(&field.flag())),
            Some(field) => values::assign(&mut input, field, value)?,
            // Models fill in every key of a tool's schema, also those of its other verbs.
            None if values::is_blank(&value) && command.fields(surface).iter().any(|field| field.answers_to(&key)) => {}
            None if same_word(&key, DRY_RUN) && value == false => {}
            None => return Err(unknown_key(&name, &key, &fields, surface)),
        }
    }

    for field in verb.positionals.iter().filter_map(|name| fields.iter().find(|field| field.name == *name)) {
        if field.kind == Kind::List {
            values::assign(&mut input, field, positionals.drain(..).collect())?;
        } else if !input.contains_key(&field.name)
            && let Some(token) = positionals.pop_front()
        {
            values::assign(&mut input, field, token.into())?;
        }
    }

    let usage = || format!("Usage: {}", usage(command, verb));
    if let Some(unused) = positionals.front() {
        return Err(Error::bad_input(
            format!("`{name}` takes no further argument, but was given `{unused}`."),
            usage(),
        ));
    }
    if let Some(missing) = fields.iter().find(|field| field.required && !input.contains_key(&field.name)) {
        return Err(Error::bad_input(format!("`{name}` needs the argument `{}`.", missing.name), usage()));
    }
    Ok(Invocation {
        verb,
        root: input.shift_remove(ROOT).and_then(|root| root.as_str().map(PathBuf::from)),
        dry_run: input.shift_remove(DRY_RUN).is_some_and(|value| value == true),
        consented: input.shift_remove(CONSENT).is_some_and(|value| value == true),
        backend: input.shift_remove(BACKEND).and_then(|name| serde_json::from_value(name).ok()),
        input: input.into(),
    })
}

/// Says whether a command would take these arguments, without running it.
pub fn check_arguments(command: &Command, arguments: Arguments, surface: Surface) -> Result<()> {
    bind(command, arguments, surface).map(drop)
}

/// `generate model NAME [ATTRIBUTES...]`.
pub fn usage(command: &Command, verb: &VerbEntry) -> String {
    let fields = verb.fields();
    let positionals = verb.positionals.iter().filter_map(|name| fields.iter().find(|field| field.name == *name));
    positionals.fold(command.name_with(verb), |usage, field| {
        let name = field.name.to_uppercase() + if field.kind == Kind::List { "..." } else { "" };
        if field.required { format!("{usage} {name}") } else { format!("{usage} [{name}]") }
    })
}

fn select_verb(
    command: &Command,
    surface: Surface,
    positionals: &mut VecDeque<String>,
    named: &mut Vec<(String, Value)>,
) -> Result<&'static VerbEntry> {
    if let Some(verb) = command.only_verb() {
        return Ok(verb);
    }
    let selector = Field { aliases: command.selector_aliases.to_vec(), ..Field::new(command.selector, Kind::Text, "") };
    let mut selected = Map::new();
    for (_, value) in named.extract_if(.., |(key, _)| selector.answers_to(key)) {
        values::assign(&mut selected, &selector, value)?;
    }
    let names = command.verbs_on(surface).map(|verb| verb.name);
    let given = selected.values().find_map(Value::as_str).map(String::from).or_else(|| positionals.pop_front());
    let Some(name) = given.as_deref().or(command.default_verb) else {
        let hint = format!("Choose from: {}.", names.collect::<Vec<_>>().join(", "));
        return Err(Error::bad_input(
            format!("`{}` is missing its `{}`, which says what to do.", command.name, command.selector),
            hint,
        ));
    };
    let is_meant = |verb: &&VerbEntry| verb.aliases.iter().chain([&verb.name]).any(|known| same_word(known, name));
    let kind = format!("{} {}", command.name, command.selector);
    command.verbs_on(surface).find(is_meant).ok_or_else(|| Error::unknown(&kind, name, names))
}

fn unknown_key(verb: &str, key: &str, fields: &[Field], surface: Surface) -> Error {
    if same_word(key, DRY_RUN) {
        return Error::bad_input(format!("`{verb}` has no dry run."), "Run it without one.");
    }
    let in_shell = surface == Surface::Cli;
    let key = if in_shell { format!("--{key}") } else { key.into() };
    let known = fields.iter().map(|field| if in_shell { field.flag() } else { field.name.clone() });
    Error::bad_input(format!("`{verb}` has no argument `{key}`."), Error::unknown("argument", &key, known).hint)
}

#[cfg(test)]
mod tests;
