//! What is known of one model.

use std::sync::Arc;

use super::associations::Association;
use crate::{Cause, Class, Column, Gap, Located, Place};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Property {
    pub name: String,
    /// `None` for a calculated property.
    pub column: Option<Column>,
    pub sql: Option<String>,
    /// The name in its `property()` call, if it has one.
    pub declared: Option<Place>,
    /// Its declaration if that gives it its name, or else its column's.
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    pub name: Located,
    pub handler: Option<Located>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Enum {
    pub property: Located,
    pub names: Vec<Located>,
}

/// A method named by `beforeSave`, `validate` or their like.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Callback {
    pub event: &'static str,
    pub method: Located,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Validation {
    /// Such as `validatesPresenceOf`.
    pub kind: &'static str,
    pub property: Located,
}

#[derive(Debug, Clone, Default)]
pub struct Model {
    /// As its file spells it.
    pub name: String,
    /// `None` when Wheels uses the base model and conventions alone.
    pub path: Option<String>,
    pub class: Arc<Class>,
    /// With its prefix. `None` after `table(false)`, and when it is computed.
    pub table: Option<String>,
    /// The argument of `table()`.
    pub table_place: Option<Place>,
    /// Property names. Empty when the table's key is not known.
    pub primary_key: Vec<String>,
    /// Those of columns in the table's order, then the calculated ones by name.
    pub properties: Vec<Property>,
    /// Names given to `property()` that have no known column.
    pub virtual_properties: Vec<Located>,
    /// By name.
    pub associations: Vec<Association>,
    pub scopes: Vec<Scope>,
    pub enums: Vec<Enum>,
    pub callbacks: Vec<Callback>,
    pub validations: Vec<Validation>,
    /// Whether all of `config()` is known: associations, scopes, enums, callbacks and validations.
    pub declarations_complete: bool,
    /// Whether the properties are known too.
    pub complete: bool,
    /// What may hide some of its names. A declaration that is only conditional is listed, and is no gap.
    pub gaps: Vec<Gap>,
}

impl Model {
    pub fn lists_all_properties(&self) -> bool {
        self.gaps.iter().all(|gap| is_computed(gap) && !is_computed_call(gap, &["property", "ignoredColumns"]))
    }

    pub fn lists_all_associations(&self) -> bool {
        let is_association = |gap| is_computed_call(gap, &["belongsTo", "hasOne", "hasMany"]);
        self.gaps.iter().all(|gap| gap.is_about_table() || (is_computed(gap) && !is_association(gap)))
    }

    /// Whether the methods that associations, scopes and enums give are all known.
    pub fn lists_all_declared_methods(&self) -> bool {
        self.lists_all_associations() && !self.gaps.iter().any(|gap| is_computed_call(gap, &["scope", "enum"]))
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name.eq_ignore_ascii_case(name))
    }

    pub fn association(&self, name: &str) -> Option<&Association> {
        self.associations.iter().find(|association| association.name.is(name))
    }
}

fn is_computed(gap: &Gap) -> bool {
    matches!(gap.cause, Cause::Computed(_))
}

fn is_computed_call(gap: &Gap, functions: &[&str]) -> bool {
    matches!(&gap.cause, Cause::Computed(function) if syntax::is_one_of(function, functions))
}
