//! A model's columns, as pages and APIs need to know them.

use codegen::{
    attribute::Type,
    conventions::Conventions,
    declarations::{argument_text, column_kind, with_call},
    names::humanized,
    secrets,
};
use project::inflect::uncapitalize;
use syntax::{Call, Node};
use wheels::{Association, AssociationKind, Column, Model, Property, Snapshot};

use super::naming::lower_camel;

const TIMESTAMPS: [(&str, &str); 3] = [
    ("timeStampOnCreateProperty", "createdAt"),
    ("timeStampOnUpdateProperty", "updatedAt"),
    ("softDeleteProperty", "deletedAt"),
];
const HASHING_WORDS: &[&str] = &["hash", "crypt", "digest", "password"];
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
    /// It is never shown.
    pub is_secret: bool,
    /// No request may set it.
    pub is_read_only: bool,
    /// For a many-to-many association, whose field holds a list of the keys of `parent`.
    pub links: Option<Links>,
    /// The database or Wheels fills it.
    pub is_automatic: bool,
    /// A column or a join table holds it, so that `saveChecked()` can check it.
    pub is_stored: bool,
}

pub struct Links {
    /// The `hasMany` that leads to the join model, and that model.
    pub association: String,
    pub model: String,
    /// Its keys to this model and to the other.
    pub own: String,
    pub other: String,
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
        let links = model.associations.iter().filter_map(|one| Self::of_links(model, one, &conventions.snapshot));
        listed.filter_map(field).chain(links).collect()
    }

    /// A password that the model checks and hashes into another column.
    pub fn unstored_password(model: &Model) -> Self {
        Self {
            name: "password".into(),
            input_name: format!("{}[password]", lower_camel(&model.name)),
            label: "Password".into(),
            kind: Type::String,
            scale: 0,
            precision: None,
            limit: None,
            default: None,
            choices: Vec::new(),
            parent: None,
            is_required: false,
            is_secret: true,
            is_read_only: false,
            links: None,
            is_automatic: false,
            is_stored: false,
        }
    }

    /// `None` unless the join table holds nothing but the two keys, so that a check box says all there is to a row.
    fn of_links(model: &Model, association: &Association, snapshot: &Snapshot) -> Option<Self> {
        let [own] = association.foreign_key.as_slice() else { return None };
        let owns_rows =
            association.shortcut.is_some() || association.dependent.as_ref().is_some_and(|rule| rule.is("deleteAll"));
        (association.kind == AssociationKind::HasMany && owns_rows).then_some(())?;
        let join = snapshot.model(&project::inflect::capitalize(&association.model));
        let is_automatic = |name: &str| {
            name.eq_ignore_ascii_case("id") || TIMESTAMPS.iter().any(|(_, stamp)| stamp.eq_ignore_ascii_case(name))
        };
        let keys: Vec<_> = join.properties.iter().filter(|property| !is_automatic(&property.name)).collect();
        let other = keys.iter().find(|key| keys.len() == 2 && !key.name.eq_ignore_ascii_case(own))?;
        let mut field = Self::of(&join, other, other.column.as_ref()?, snapshot);
        let singular = field.parent.as_ref()?.association.clone();
        field.name = format!("{singular}Ids");
        field.input_name = format!("{}[{}]", lower_camel(&model.name), field.name);
        field.label = humanized(&snapshot.config().inflector.pluralize(&singular));
        field.is_required = false;
        field.links = Some(Links {
            association: association.name.text.to_string(),
            model: join.name.clone(),
            own: own.clone(),
            other: other.name.clone(),
        });
        Some(field)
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
        let written = column.sql_type.as_ref().map_or("", |sql| &sql.written);
        let declared: Vec<usize> = written.split(['(', ',', ')']).filter_map(|part| part.trim().parse().ok()).collect();
        let is_text = matches!(kind, Type::String | Type::Text | Type::Uuid);
        let is_secret = secrets::is_secret(&property.name, is_text);
        let is_hashed = is_text && secrets::is_password(&property.name) && hashes_passwords(model);
        Self {
            name: property.name.clone(),
            input_name: format!("{}[{}]", lower_camel(&model.name), property.name),
            label: humanized(parent.as_ref().map_or(&property.name, |parent| &parent.association)),
            scale: size("scale").or(declared.get(1).copied()).unwrap_or(2),
            precision: size("precision").or(declared.first().copied()),
            limit: column.limit.clone().filter(|limit| limit.parse::<u32>().is_ok()),
            default: column.default.clone().filter(|default| !matches!(&**default, "" | "NULL" | "CURRENT_TIMESTAMP")),
            is_required: !column.nullable || is_validated.is_some(),
            is_secret,
            is_read_only: (is_secret && !is_hashed) || is_protected(model, &property.name, snapshot),
            links: None,
            is_automatic: column.primary_key && is_number,
            is_stored: true,
            kind,
            choices,
            parent,
        }
    }

    pub fn is_editable(&self) -> bool {
        !self.is_automatic && !self.is_read_only && self.kind != Type::Binary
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
                && !secrets::is_secret(&property.name, true)
                && choices(model, &property.name, snapshot).is_empty()
        };
        model.properties.iter().filter(is_title)
    };
    let usual = TITLES.iter().find_map(|title| {
        of_kind("string").find(|property| property.name.replace('_', "").eq_ignore_ascii_case(title))
    });
    usual.or_else(|| of_kind("string").next()).map(|property| property.name.clone())
}

fn hashes_passwords(model: &Model) -> bool {
    let mut methods = model.callbacks.iter().map(|callback| callback.method.text.to_lowercase());
    methods.any(|method| HASHING_WORDS.iter().any(|word| method.contains(word)))
}

fn is_protected(model: &Model, property: &str, snapshot: &Snapshot) -> bool {
    let Some(source) = model.path.as_ref().and_then(|path| snapshot.source(path)) else { return false };
    let calls = source.calls().filter(|call| call.is_named("protectedProperties"));
    let mut lists = calls.filter_map(|call| call.argument("properties", 0)?.constant());
    lists.any(|list| list.split(',').any(|listed| listed.trim().eq_ignore_ascii_case(property)))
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
