//! What the evaluator knows of values and of a call's arguments.

use std::sync::Arc;

use syntax::NodeId;

use crate::{Located, Place, Source};

/// Stands in [`Value::Partial`] for text that is not known.
pub const GAP: char = '\0';

/// A node that keeps its file alive.
#[derive(Debug, Clone)]
pub struct Site {
    pub source: Arc<Source>,
    pub node: NodeId,
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.node == other.node
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    /// A string, a number or a boolean.
    Text(String),
    /// A string with gaps.
    Partial(String),
    List(Arc<[Value]>),
    Struct(Arc<[(String, Value)]>),
    Closure(Site),
    /// The component that is running.
    This,
    /// An object of the host's, such as a table builder.
    Handle(usize),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        match self.text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            other => other.parse::<f64>().ok().map(|number| number != 0.0),
        }
    }

    pub fn from_truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, |truth| Self::Text(truth.to_string()))
    }

    pub fn joined(parts: impl IntoIterator<Item = Value>) -> Self {
        // Text that doubles at each step would otherwise fill the memory.
        const MAX_LENGTH: usize = 1 << 18;
        let mut text = String::new();
        for part in parts {
            match part {
                Self::Text(part) | Self::Partial(part) if text.len() + part.len() <= MAX_LENGTH => text.push_str(&part),
                _ => text.push(GAP),
            }
        }
        if text.contains(GAP) { Self::Partial(text) } else { Self::Text(text) }
    }

    /// The items of an array or of a comma list, or the keys of a struct.
    pub fn items(&self) -> Option<Vec<Value>> {
        match self {
            Self::List(items) => Some(items.to_vec()),
            Self::Struct(entries) => Some(entries.iter().map(|(key, _)| Self::Text(key.clone())).collect()),
            Self::Text(list) => {
                Some(list.split(',').filter(|item| !item.is_empty()).map(|item| Self::Text(item.into())).collect())
            }
            _ => None,
        }
    }

    pub fn member(&self, name: &str) -> Value {
        let found = match self {
            Self::Struct(entries) => {
                entries.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
            }
            Self::List(items) => name.parse::<usize>().ok().and_then(|position| items.get(position.checked_sub(1)?)),
            _ => None,
        };
        found.cloned().unwrap_or_default()
    }
}

#[derive(Debug, Clone)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Value,
    pub site: Site,
}

impl Argument {
    /// The inside of a string, or else the whole expression.
    pub fn place(&self) -> Place {
        let node = self.site.source.node(self.site.node);
        let span = node.map(|node| node.as_str().map_or(node.span(), |string| string.content_span()));
        self.site.source.place(span.unwrap_or_default())
    }

    pub fn located(&self) -> Option<Located> {
        Some(Located { text: self.value.text()?.into(), place: self.place() })
    }

    /// The trimmed items of a list, each with its own place where the source shows one.
    pub fn items(&self) -> Option<Vec<Located>> {
        let source = &self.site.source;
        if let Some(string) = source.node(self.site.node)?.as_str().filter(|string| string.is_literal()) {
            return Some(
                string
                    .list_items()
                    .into_iter()
                    .map(|(text, span)| Located { text, place: source.place(span) })
                    .collect(),
            );
        }
        let located = |item: &Value| Some(Located { text: item.text()?.trim().into(), place: self.place() });
        self.value.items()?.iter().map(located).collect()
    }
}

/// A call that the evaluator has reached.
#[derive(Debug, Clone)]
pub struct Invocation {
    /// In lower case.
    pub name: String,
    /// `None` for a call on the running component.
    pub receiver: Option<Value>,
    pub arguments: Vec<Argument>,
    /// Whether there may be arguments beside those listed.
    pub hidden: bool,
    /// Whether it runs for certain, and just once here.
    pub certain: bool,
    /// The place of the name.
    pub place: Place,
}

impl Invocation {
    /// Names the positional arguments after the parameters in this comma list.
    pub fn bind(&mut self, parameters: &str) {
        for (argument, name) in self.arguments.iter_mut().zip(parameters.split(',')) {
            argument.name.get_or_insert_with(|| name.into());
        }
    }

    /// The argument with the first of these names that is given. Aliases are separated by `/`.
    pub fn get(&self, names: &str) -> Option<&Argument> {
        let named = |name: &str| {
            self.arguments
                .iter()
                .find(|argument| argument.name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        names.split('/').find_map(named)
    }

    pub fn text(&self, names: &str) -> Option<&str> {
        self.get(names)?.value.text()
    }

    pub fn flag(&self, names: &str) -> Option<bool> {
        self.get(names)?.value.truth()
    }

    /// The text of an argument, unless it is empty.
    pub fn located(&self, names: &str) -> Option<Located> {
        self.get(names)?.located().filter(|located| !located.text.is_empty())
    }

    pub fn items(&self, names: &str) -> Vec<Located> {
        self.get(names).and_then(Argument::items).unwrap_or_default()
    }

    /// Whether each argument in this comma list is either absent or known.
    pub fn knows(&self, names: &str) -> bool {
        let is_known = |argument: &Argument| !matches!(argument.value, Value::Unknown | Value::Partial(_));
        !self.hidden && names.split(',').filter_map(|name| self.get(name)).all(is_known)
    }
}
