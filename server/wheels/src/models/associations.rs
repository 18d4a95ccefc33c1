//! Associations, with the defaults that Wheels fills in.

use crate::{Config, Located, Place, eval::Invocation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AssociationKind {
    BelongsTo,
    HasOne,
    HasMany,
}

impl AssociationKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::BelongsTo => "belongsTo",
            Self::HasOne => "hasOne",
            Self::HasMany => "hasMany",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Association {
    pub kind: AssociationKind,
    pub name: Located,
    /// The name in the singular, as in `addComment`.
    pub singular: String,
    /// Empty for a polymorphic `belongsTo`.
    pub model: String,
    /// The argument `modelName`.
    pub model_place: Option<Place>,
    /// Properties of this model for `belongsTo`, else of the other. Empty when it joins through another association.
    pub foreign_key: Vec<String>,
    /// The argument `foreignKey`.
    pub foreign_key_place: Option<Place>,
    /// The properties that the foreign key refers to.
    pub join_key: Vec<String>,
    /// False when a default key had to be guessed as `id`.
    pub keys_known: bool,
    /// Whether it has `polymorphic` or `as`.
    pub polymorphic: bool,
    pub shortcut: Option<Located>,
    pub through: Vec<Located>,
    pub dependent: Option<Located>,
    /// The argument `joinType`.
    pub join_type: Option<Located>,
}

impl Association {
    pub(super) fn declared(call: &mut Invocation, config: &Config) -> Option<Self> {
        let (kind, more) = match call.name.as_str() {
            "belongsto" => (AssociationKind::BelongsTo, "polymorphic"),
            "hasone" => (AssociationKind::HasOne, "dependent,as"),
            _ => (AssociationKind::HasMany, "dependent,shortcut,through,as"),
        };
        call.bind(&format!("name,modelName,foreignKey,joinKey,joinType,{more}"));
        let name = call.located("name")?;
        let singular =
            if kind == AssociationKind::HasMany { config.inflector.singularize(&name.text) } else { name.text.clone() };
        let has_any_owner = kind == AssociationKind::BelongsTo && call.flag("polymorphic") == Some(true);
        let interface = if has_any_owner { Some(name.clone()) } else { call.located("as") };
        let list = |argument| call.items(argument).into_iter().map(|item| item.text).collect::<Vec<_>>();
        let (model, foreign_key) = (call.located("modelName"), call.located("foreignKey"));
        Some(Self {
            kind,
            model: if has_any_owner {
                String::new()
            } else {
                model.as_ref().map_or(&singular, |model| &model.text).clone()
            },
            model_place: model.map(|model| model.place),
            foreign_key: match (&foreign_key, &interface) {
                (None, Some(interface)) => vec![format!("{}id", interface.text)],
                _ => list("foreignKey"),
            },
            foreign_key_place: foreign_key.map(|key| key.place),
            join_key: list("joinKey"),
            keys_known: call.knows("modelName,foreignKey,joinKey"),
            polymorphic: interface.is_some(),
            shortcut: call.located("shortcut"),
            through: call.items("through"),
            dependent: call.located("dependent"),
            join_type: call.located("joinType"),
            name,
            singular,
        })
    }

    /// Whether `include` leaves out the rows that have no match.
    pub fn is_inner_join(&self) -> bool {
        let is_inner = |given: &Located| given.text.trim().eq_ignore_ascii_case("inner");
        self.join_type.as_ref().map_or(self.kind == AssociationKind::BelongsTo, is_inner)
    }
}
