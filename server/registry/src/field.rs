//! A verb's argument, read from the JSON schema of its input.

use serde_json::{Value, json};

use crate::Description;

pub(crate) const DRY_RUN: &str = "dry_run";
pub(crate) const CONSENT: &str = "yes";
pub(crate) const BACKEND: &str = "backend";
pub(crate) const ROOT: &str = "root";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Text,
    Integer,
    /// A list of strings.
    List,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub aliases: Vec<&'static str>,
    pub kind: Kind,
    pub description: Description,
    pub required: bool,
    /// The only values allowed, unless empty.
    pub choices: Vec<String>,
    pub default: Option<Value>,
    /// A regular expression for editors to check input with. The verb still does its own checking.
    pub pattern: Option<String>,
}

impl Field {
    pub(crate) fn new(name: &str, kind: Kind, description: &str) -> Self {
        Self {
            name: name.into(),
            aliases: Vec::new(),
            kind,
            description: Description::new(description),
            required: false,
            choices: Vec::new(),
            default: None,
            pattern: None,
        }
    }

    pub(crate) fn dry_run() -> Self {
        Self::new(DRY_RUN, Kind::Flag, "Preview only.\n\nThe command shows what it would do, and changes nothing.")
    }

    pub(crate) fn consent() -> Self {
        let description =
            "Give consent, even if data is lost.\n\nWithout it, a step that needs consent is only described.";
        Self { aliases: vec!["force", "y"], ..Self::new(CONSENT, Kind::Flag, description) }
    }

    pub(crate) fn backend() -> Self {
        let choices = ["private", "server"].map(String::from).into();
        let description = "Where the app runs.\n\n`private`, the default, is a Lucee that wheels-lsp starts for you. \
            `server` is your own dev server, which must be running.";
        Self { choices, ..Self::new(BACKEND, Kind::Text, description) }
    }

    pub(crate) fn root() -> Self {
        Self::new(ROOT, Kind::Text, "The app's folder.\n\nBy default, the app is found from the current folder.")
    }

    pub(crate) fn all_in(schema: &Value) -> Vec<Self> {
        let is_required = |name: &String| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let properties = schema["properties"].as_object().into_iter().flatten();
        properties
            .map(|(name, schema)| Self { required: is_required(name), ..Self::from_schema(name, schema) })
            .collect()
    }

    fn from_schema(name: &str, schema: &Value) -> Self {
        // An optional field lists its type first, then "null".
        let kind = match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
            Some("boolean") => Kind::Flag,
            Some("integer") => Kind::Integer,
            Some("array") => Kind::List,
            _ => Kind::Text,
        };
        let is_empty = |value: &&Value| [json!(null), json!(false), json!(""), json!([])].contains(value);
        Self {
            choices: choices(schema),
            default: schema.get("default").filter(|value| !is_empty(value)).cloned(),
            pattern: schema["pattern"].as_str().map(String::from),
            description: Description::in_schema(schema),
            ..Self::new(name, kind, "")
        }
    }

    /// Whether the registry handles it, rather than the verb.
    pub fn is_common(&self) -> bool {
        [DRY_RUN, CONSENT, BACKEND, ROOT].contains(&self.name.as_str())
    }

    /// `--dry-run`.
    pub fn flag(&self) -> String {
        format!("--{}", self.name.replace('_', "-"))
    }

    /// The default, as typed in a shell.
    pub fn default_text(&self) -> Option<String> {
        self.default.as_ref().map(token)
    }

    pub(crate) fn answers_to(&self, key: &str) -> bool {
        same_word(&self.name, key) || self.aliases.iter().any(|alias| same_word(alias, key))
    }

    pub(crate) fn schema(&self) -> Value {
        let mut value = json!({ "type": "string" });
        if !self.choices.is_empty() {
            value["enum"] = json!(self.choices);
        }
        let mut schema = match self.kind {
            Kind::Flag => json!({ "type": "boolean" }),
            Kind::Integer => json!({ "type": "integer" }),
            Kind::Text => value,
            Kind::List => json!({ "type": "array", "items": value }),
        };
        let description = self.description.brief();
        if !description.is_empty() {
            schema["description"] = json!(description);
        }
        if let Some(default) = &self.default {
            schema["default"] = default.clone();
        }
        schema
    }
}

/// `value` as a shell token.
pub(crate) fn token(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Keys, verbs and choices ignore letter case, `-` and `_`.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        word.chars().filter(|letter| !matches!(letter, '-' | '_')).map(|letter| letter.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

fn choices(schema: &Value) -> Vec<String> {
    let listed = |key: &str| schema[key].as_array().into_iter().flatten();
    let own = listed("enum").chain(schema.get("const")).filter_map(Value::as_str).map(String::from);
    own.chain(listed("oneOf").chain(listed("anyOf")).chain(schema.get("items")).flat_map(choices)).collect()
}
