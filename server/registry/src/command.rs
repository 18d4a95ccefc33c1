//! A group of verbs under one name: one shell command, one MCP tool, one LSP command.

use serde_json::{Map, Value, json};

use crate::{
    Description, Effect, Error, Result, Surface, VerbEntry,
    field::{Field, Kind, ROOT},
};

/// Commands, in the order that help and tool lists show them.
#[derive(Clone, Copy)]
pub struct CommandList(pub &'static [Command]);

impl CommandList {
    pub fn on(self, surface: Surface) -> impl Iterator<Item = &'static Command> {
        self.0.iter().filter(move |command| command.verbs_on(surface).next().is_some())
    }

    /// The command that `name` means on `surface`. A shell alias may imply a verb too, as `new` means `create app`.
    pub fn find(self, name: &str, surface: Surface) -> Result<(&'static Command, Option<&'static str>)> {
        let found = self.on(surface).find_map(|command| {
            let aliases = command.aliases.iter().filter(|_| surface == Surface::Cli);
            let mut spellings = aliases.chain([&command.name]).map(|spelling| match spelling.split_once('=') {
                Some((alias, verb)) => (alias, Some(verb)),
                None => (*spelling, None),
            });
            spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(name)).map(|(_, verb)| (command, verb))
        });
        found.ok_or_else(|| Error::unknown("command", name, self.on(surface).map(|command| command.name)))
    }
}

pub struct Command {
    pub name: &'static str,
    /// Accepted in the shell only. `new=app` also picks the verb `app`, and flags may follow that.
    pub aliases: &'static [&'static str],
    /// One sentence.
    pub description: &'static str,
    /// The key that picks the verb.
    pub selector: &'static str,
    pub selector_aliases: &'static [&'static str],
    pub default_verb: Option<&'static str>,
    pub verbs: &'static [VerbEntry],
}

impl Command {
    pub const fn new(name: &'static str, description: &'static str, verbs: &'static [VerbEntry]) -> Self {
        Self { name, aliases: &[], description, selector: "action", selector_aliases: &[], default_verb: None, verbs }
    }

    pub fn verbs_on(&self, surface: Surface) -> impl Iterator<Item = &'static VerbEntry> + Clone + use<> {
        self.verbs.iter().filter(move |verb| verb.is_on(surface))
    }

    /// The verb of a command that has no selector.
    pub fn only_verb(&self) -> Option<&'static VerbEntry> {
        self.verbs.first().filter(|verb| verb.name.is_empty())
    }

    /// `migrate down`, or `test`.
    pub fn name_with(&self, verb: &VerbEntry) -> String {
        format!("{} {}", self.name, verb.name).trim_end().into()
    }

    /// The verb's example, as typed in a shell.
    pub fn example_line(&self, verb: &VerbEntry) -> String {
        let quoted = |token: &&str| {
            if token.contains([' ', '{', '#', '(', '^']) { format!(" '{token}'") } else { format!(" {token}") }
        };
        format!("wheels-lsp {}{}", self.name_with(verb), verb.example.iter().map(quoted).collect::<String>())
    }

    pub fn worst_effect(&self, surface: Surface) -> Effect {
        self.verbs_on(surface).map(|verb| verb.effect).max().unwrap_or(Effect::Reads)
    }

    /// The description, then a line for each verb with the keys that it takes.
    pub fn long_description(&self, surface: Surface) -> String {
        if let Some(verb) = self.only_verb() {
            return verb.description().brief();
        }
        let line = |verb: &VerbEntry| {
            let own = verb.fields().into_iter().filter(|field| !field.is_common());
            let keys: Vec<_> = own.map(|field| field.name + if field.required { "" } else { "?" }).collect();
            let keys = if keys.is_empty() { String::new() } else { format!("({})", keys.join(", ")) };
            format!("\n- {}{keys}: {}", verb.name, verb.headline())
        };
        self.verbs_on(surface).map(line).fold(self.description.to_string(), |text, line| text + &line)
    }

    /// The selector and every field of any verb. Where verbs share a key, the first describes it.
    pub fn fields(&self, surface: Surface) -> Vec<Field> {
        if let Some(verb) = self.only_verb() {
            return verb.fields();
        }
        let mut fields = vec![Field {
            choices: self.verbs_on(surface).map(|verb| verb.name.into()).collect(),
            default: self.default_verb.map(Value::from),
            ..Field::new(self.selector, Kind::Text, "")
        }];
        for field in self.verbs_on(surface).flat_map(VerbEntry::fields) {
            match fields.iter_mut().find(|known| known.name == field.name) {
                Some(known) => known.aliases.extend(field.aliases),
                None => fields.push(Field { required: false, ..field }),
            }
        }
        fields.sort_by_key(Field::is_common);
        fields
    }

    /// One flat object, because several MCP clients drop or reject combinators and references.
    pub fn input_schema(&self, surface: Surface) -> Map<String, Value> {
        let mut fields = self.fields(surface);
        fields.retain(|field| !self.verbs.iter().any(|verb| verb.shell_fields.contains(&field.name.as_str())));
        for field in &mut fields {
            if self.verbs.iter().any(|verb| verb.self_evident_fields.contains(&field.name.as_str())) {
                field.description = Description::new("");
            }
        }
        if self.verbs.iter().all(|verb| verb.is_on(Surface::LuceeMcp)) {
            // What is served without an app has no use for one.
            fields.retain(|field| field.name != ROOT);
        }
        let properties: Map<_, _> = fields.iter().map(|field| (field.name.clone(), field.schema())).collect();
        let required: Vec<_> = fields.iter().filter(|field| field.required).map(|field| &field.name).collect();
        let mut schema = Map::from_iter([("type".into(), json!("object")), ("properties".into(), properties.into())]);
        if !required.is_empty() {
            schema.insert("required".into(), json!(required));
        }
        schema
    }
}
