//! A model's attribute, as typed: `name[:type[{size}]][:modifier...]`.

mod parse;
mod split;
#[cfg(test)]
mod tests;

pub use parse::parse_all;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    String,
    Email,
    Url,
    Enum,
    Uuid,
    Text,
    Integer,
    BigInteger,
    Decimal,
    Float,
    Boolean,
    Date,
    Time,
    DateTime,
    Binary,
    References,
}

const TYPE_NAMES: &[(&str, Type)] = &[
    ("string", Type::String),
    ("varchar", Type::String),
    ("email", Type::Email),
    ("url", Type::Url),
    ("enum", Type::Enum),
    ("uuid", Type::Uuid),
    ("text", Type::Text),
    ("longtext", Type::Text),
    ("integer", Type::Integer),
    ("int", Type::Integer),
    ("biginteger", Type::BigInteger),
    ("bigint", Type::BigInteger),
    ("decimal", Type::Decimal),
    ("numeric", Type::Decimal),
    ("float", Type::Float),
    ("double", Type::Float),
    ("boolean", Type::Boolean),
    ("bool", Type::Boolean),
    ("date", Type::Date),
    ("time", Type::Time),
    ("datetime", Type::DateTime),
    ("timestamp", Type::DateTime),
    ("binary", Type::Binary),
    ("blob", Type::Binary),
    ("references", Type::References),
];

impl Type {
    /// The usual name of each.
    pub fn names() -> Vec<&'static str> {
        TYPE_NAMES.chunk_by(|(_, one), (_, other)| one == other).map(|same| same[0].0).collect()
    }

    pub fn named(name: &str) -> Option<Self> {
        TYPE_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, kind)| *kind)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attribute {
    /// For a reference, the association's name.
    pub name: String,
    pub kind: Type,
    /// A string's limit, or a decimal's precision and scale.
    pub size: Vec<u32>,
    /// Of an enum.
    pub values: Vec<String>,
    pub required: bool,
    pub unique: bool,
    pub index: bool,
    pub default: Option<String>,
}

impl Attribute {
    pub fn is_password(&self) -> bool {
        matches!(self.kind, Type::String | Type::Text) && crate::secrets::is_password(&self.name)
    }

    pub fn new(name: &str, kind: Type) -> Self {
        Self {
            name: name.into(),
            kind,
            size: Vec::new(),
            values: Vec::new(),
            required: false,
            unique: false,
            index: false,
            default: None,
        }
    }
}
