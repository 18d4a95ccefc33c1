//! The shapes of Lucee's `getFunctionData` and `getTagData`. Keys that no code reads pass through in `other`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const MANUAL: &str = "https://docs.lucee.org/reference";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Function {
    /// In lower case.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_with_case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    status: String,
    pub return_type: String,
    argument_type: String,
    pub arguments: Vec<Argument>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Argument {
    pub name: String,
    #[serde(flatten)]
    pub facts: Parameter,
}

/// An attribute, or an argument without its name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parameter {
    #[serde(rename = "type")]
    pub type_name: String,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

/// How a function is called on a value, as in `names.sort()`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tag {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    status: String,
    pub attributes: BTreeMap<String, Parameter>,
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Debug, Clone, Copy)]
pub enum Entry<'a> {
    Function(&'a Function),
    Tag(&'a Tag),
}

impl Function {
    pub fn spelling(&self) -> &str {
        self.name_with_case.as_deref().unwrap_or(&self.name)
    }

    /// `left(string, count)`, with `?` after what is optional.
    pub fn usage(&self) -> String {
        let names = self.arguments.iter().map(|argument| optional(&argument.name, argument.facts.required));
        let names = if self.argument_type == "dynamic" { vec!["...".into()] } else { names.collect() };
        format!("{}({})", self.spelling(), names.join(", "))
    }
}

impl Tag {
    /// In lower case, without `cf`.
    pub fn name(&self) -> String {
        self.name.to_lowercase()
    }

    /// `<cfmail from to ...>`, with the required attributes.
    pub fn usage(&self) -> String {
        let required = self.attributes.iter().filter(|(_, attribute)| attribute.required);
        let names: String = required.map(|(key, attribute)| format!(" {}", attribute.spelling(key))).collect();
        let more = if self.attributes.values().any(|attribute| !attribute.required) { " ..." } else { "" };
        format!("<cf{}{names}{more}>", self.name())
    }
}

impl<'a> Entry<'a> {
    /// `arraySort`, or `cfquery`.
    pub fn title(self) -> String {
        match self {
            Self::Function(function) => function.spelling().into(),
            Self::Tag(tag) => format!("cf{}", tag.name()),
        }
    }

    pub fn usage(self) -> String {
        match self {
            Self::Function(function) => function.usage(),
            Self::Tag(tag) => tag.usage(),
        }
    }

    pub fn description(self) -> Option<&'a str> {
        match self {
            Self::Function(function) => function.description.as_deref(),
            Self::Tag(tag) => tag.description.as_deref(),
        }
    }

    pub fn url(self) -> String {
        match self {
            Self::Function(function) => format!("{MANUAL}/functions/{}.html", function.name),
            Self::Tag(tag) => format!("{MANUAL}/tags/{}.html", tag.name()),
        }
    }

    pub fn is_deprecated(self) -> bool {
        let (Self::Function(Function { status, .. }) | Self::Tag(Tag { status, .. })) = self;
        status == "deprecated"
    }
}

impl Parameter {
    /// `key` is the name that it is listed under.
    pub fn spelling<'a>(&'a self, key: &'a str) -> &'a str {
        self.text("nameWithCase").unwrap_or(key)
    }

    /// Whether `name` is its `key` or one of its aliases.
    pub fn answers_to(&self, key: &str, name: &str) -> bool {
        self.aliases().chain([key]).any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.text("alias").into_iter().flat_map(|aliases| aliases.split(',')).map(str::trim)
    }

    pub fn default(&self) -> Option<&str> {
        self.text("defaultValue")
    }

    /// The values that Lucee lists for it, if any.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.other.get("values").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// False when it is deprecated, hidden or not implemented.
    pub fn is_current(&self) -> bool {
        self.text("status") == Some("implemented")
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.other.get(key)?.as_str().filter(|text| !text.is_empty())
    }
}

fn optional(name: &str, required: bool) -> String {
    format!("{name}{}", if required { "" } else { "?" })
}
