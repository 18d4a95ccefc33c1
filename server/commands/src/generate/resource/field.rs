//! A model's columns, as pages and APIs need to know them.

use codegen::{
    attribute::Type,
    conventions::Conventions,
    declarations::{argument_text, column_kind, with_call},
    names::humanized,
};
use project::inflect::uncapitalize;
use syntax::{Call, Node};
use wheels::{AssociationKind, Column, Model, Property, Snapshot};

use super::naming::lower_camel;

const TIMESTAMPS: [(&str, &str); 3] = [
    ("timeStampOnCreateProperty", "createdAt"),
    ("timeStampOnUpdateProperty", "updatedAt"),
    ("softDeleteProperty", "deletedAt"),
];
const SECRET_WORDS: &[&str] = &["password", "passwd", "passphrase", "secret", "token", "salt"];
const TITLES: &[&str] = &["name", "title", "label", "fullname", "displayname", "subject"];

pub struct Field {
    pub name: String,
    /// What a form calls it, such as `product[price]`.
    pub input_name: String,
    pub label: String,
    pub kind: Type,
    /// A decimal's places.
    pub scale: usize,
    /// A decimal's digits, with its places.
    pub precision: Option<usize>,
    pub limit: Option<String>,
    pub default: Option<String>,
    /// An enum's stored values.
    pub choices: Vec<String>,
    pub parent: Option<Parent>,
    pub is_required: bool,
    /// A request may set it, but it is never shown.
    pub is_secret: bool,
    /// The database or Wheels fills it.
    pub is_automatic: bool,
}

pub struct Parent {
    pub association: String,
    pub model: String,
    pub key: String,
    /// The column that it is shown by.
    pub title: String,
}

impl Field {
    /// In the table's order, without the soft delete column.
    pub fn all_of(model: &Model, conventions: &Conventions) -> Vec<Self> {
        let [created, updated, deleted] =
            TIMESTAMPS.map(|(setting, default)| conventions.config.settings.text(setting).unwrap_or(default));
        let listed = model.properties.iter().filter(|property| !property.name.eq_ignore_ascii_case(deleted));
        let field = |property: &Property| {
            let column = property.column.as_ref().filter(|_| project::is_identifier(&property.name))?;
            let mut field = Self::of(model, property, column, &conventions.snapshot);
            field.is_automatic |= [created, updated].iter().any(|name| name.eq_ignore_ascii_case(&field.name));
            Some(field)
        };
        listed.filter_map(field).collect()
    }

    fn of(model: &Model, property: &Property, column: &Column, snapshot: &Snapshot) -> Self {
        let (choices, parent) = (choices(model, &property.name, snapshot), parent(model, &property.name, snapshot));
        let kind = if choices.is_empty() { kind(model, property, column, snapshot) } else { Type::Enum };
        let is_number = matches!(kind, Type::Integer | Type::BigInteger);
        let is_validated = rule(model, &property.name, "validatesPresenceOf", snapshot, |call| {
            ["when", "condition", "unless"].iter().all(|name| call.named(name).is_none()).then_some(())
        });
        let size = |name| {
            let text = argument_text(&column.place, name, snapshot)?;
            text.trim_matches(['"', '\'']).parse::<u8>().ok().map(usize::from)
        };
        Self {
            name: property.name.clone(),
            input_name: format!("{}[{}]", lower_camel(&model.name), property.name),
            label: humanized(parent.as_ref().map_or(&property.name, |parent| &parent.association)),
            scale: size("scale").unwrap_or(2),
            precision: size("precision"),
            limit: column.limit.clone().filter(|limit| limit.parse::<u32>().is_ok()),
            default: column.default.clone().filter(|default| !matches!(&**default, "" | "NULL" | "CURRENT_TIMESTAMP")),
            is_required: !column.nullable || is_validated.is_some(),
            is_secret: matches!(kind, Type::String | Type::Text) && is_secret(&property.name),
            is_automatic: column.primary_key && is_number,
            kind,
            choices,
            parent,
        }
    }

    pub fn is_editable(&self) -> bool {
        !self.is_automatic && self.kind != Type::Binary
    }

    pub fn is_visible(&self) -> bool {
        !self.is_secret && self.kind != Type::Binary
    }
}

/// The property that people know a record by, if it has one.
pub fn title_of(model: &Model, snapshot: &Snapshot) -> Option<String> {
    let of_kind = |kind: &'static str| {
        let is_title = move |property: &&Property| {
            property.column.as_ref().is_some_and(|column| column.kind == kind)
                && project::is_identifier(&property.name)
                && !is_secret(&property.name)
                && choices(model, &property.name, snapshot).is_empty()
        };
        model.properties.iter().filter(is_title)
    };
    let usual = TITLES.iter().find_map(|title| {
        of_kind("string").find(|property| property.name.replace('_', "").eq_ignore_ascii_case(title))
    });
    usual.or_else(|| of_kind("string").next()).map(|property| property.name.clone())
}

fn is_secret(name: &str) -> bool {
    let name = name.replace('_', "").to_lowercase();
    SECRET_WORDS.iter().any(|word| name.ends_with(word)) || name.contains("password") || name.ends_with("apikey")
}

fn kind(model: &Model, property: &Property, column: &Column, snapshot: &Snapshot) -> Type {
    let format = rule(model, &property.name, "validatesFormatOf", snapshot, |call| {
        Type::named(&call.named("type")?.constant()?).filter(|kind| matches!(kind, Type::Email | Type::Url))
    });
    format.or(Type::named(column_kind(column, snapshot))).unwrap_or(Type::String)
}

/// Reads the first validation of this kind that says something about `property`.
fn rule<T>(model: &Model, property: &str, kind: &str, snapshot: &Snapshot, read: fn(Call) -> Option<T>) -> Option<T> {
    let mut rules = model.validations.iter().filter(|rule| rule.kind == kind && rule.property.is(property));
    rules.find_map(|rule| with_call(&rule.property.place, snapshot, read))
}

fn choices(model: &Model, property: &str, snapshot: &Snapshot) -> Vec<String> {
    fn stored(values: Node) -> Option<Vec<String>> {
        match values.constant() {
            Some(list) => Some(list.split(',').map(String::from).collect()),
            None => values.entries().map(|entry| entry.value().word().map(String::from)).collect(),
        }
    }
    let declared = model.enums.iter().find(|declared| declared.property.is(property));
    declared
        .and_then(|declared| with_call(&declared.property.place, snapshot, |call| stored(call.argument("values", 1)?)))
        .or_else(|| rule(model, property, "validatesInclusionOf", snapshot, |call| stored(call.argument("list", 1)?)))
        .unwrap_or_default()
}

/// `None` too when the parent's table is not known, or its key is no whole number.
fn parent(model: &Model, property: &str, snapshot: &Snapshot) -> Option<Parent> {
    let association = model.associations.iter().find(|association| {
        let has_key = matches!(&*association.foreign_key, [key] if key.eq_ignore_ascii_case(property));
        association.kind == AssociationKind::BelongsTo && has_key && !association.polymorphic
    })?;
    let parent = snapshot.model(&project::inflect::capitalize(&association.model));
    let [key] = parent.primary_key.as_slice() else { return None };
    let is_number = parent.property(key)?.column.as_ref()?.kind.ends_with("integer");
    (is_number && association.join_key.iter().all(|joined| joined.eq_ignore_ascii_case(key))).then(|| Parent {
        association: uncapitalize(&association.name.text),
        model: parent.name.clone(),
        title: title_of(&parent, snapshot).unwrap_or_else(|| key.clone()),
        key: key.clone(),
    })
}
