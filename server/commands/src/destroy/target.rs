//! Reads `NAME`, `TYPE NAME` and `NAME TYPE`.

use codegen::names::{self, ComponentName};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Resource,
    Api,
    Admin,
    Model,
    Controller,
    View,
    Route,
    ModelSpec,
    ControllerSpec,
    Specs,
    Helper,
}

const KINDS: &[(&str, Kind)] = &[
    ("resource", Kind::Resource),
    ("scaffold", Kind::Resource),
    ("api-resource", Kind::Api),
    ("api", Kind::Api),
    ("admin", Kind::Admin),
    ("model", Kind::Model),
    ("controller", Kind::Controller),
    ("view", Kind::View),
    ("route", Kind::Route),
    ("test", Kind::Specs),
    ("helper", Kind::Helper),
];

pub struct Target {
    pub kind: Kind,
    /// As typed. That of a view ends in its action.
    pub name: String,
}

fn kind_of(word: &str) -> Option<Kind> {
    KINDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word.replace('_', "-"))).map(|(_, kind)| *kind)
}

impl Target {
    pub fn from_words(first: Option<String>, second: Option<String>, third: Option<String>) -> Result<Self> {
        // Types are written in lower case, so `Admin model` is the model Admin.
        let is_type = |word: &str| KINDS.iter().any(|(name, _)| *name == word);
        let (kind, name) = match (first, second) {
            (Some(name), Some(kind))
                if !is_type(&name) && (is_type(&kind) || kind_of(&name).is_none()) && kind_of(&kind).is_some() =>
            {
                (kind, name)
            }
            (Some(kind), Some(name)) => (kind, name),
            (Some(word), None) if !is_type(&word) => ("resource".into(), word),
            (None, Some(name)) => ("resource".into(), name),
            _ => return Err(Error::bad_input("`destroy` needs a name.", "Usage: destroy [TYPE] NAME")),
        };
        if ["migration", "property"].contains(&&*kind) {
            let message = format!("A {kind} cannot be destroyed, because a database may already have it.");
            return Err(Error::bad_input(
                message,
                "Undo it in a new migration, or run `migrate down` and delete the file.",
            ));
        }
        let kind =
            kind_of(&kind).ok_or_else(|| Error::unknown("destroy type", &kind, KINDS.iter().map(|(name, _)| name)))?;
        let (kind, name) = match (kind, kind_of(&name), third) {
            (_, _, None) => (kind, name),
            (Kind::View, _, Some(action)) => (kind, format!("{name}/{action}")),
            (Kind::Specs, Some(Kind::Model), Some(name)) => (Kind::ModelSpec, name),
            (Kind::Specs, Some(Kind::Controller), Some(name)) => (Kind::ControllerSpec, name),
            (_, _, Some(unused)) => {
                return Err(Error::bad_input(
                    format!("`destroy` takes no further argument, but was given `{unused}`."),
                    "Usage: destroy [TYPE] NAME",
                ));
            }
        };
        Ok(Self { kind, name })
    }

    /// Refuses what is no plain name, and the base components.
    pub fn component(&self) -> Result<ComponentName> {
        let name = ComponentName::parse("something to destroy", &self.name)?;
        if self.kind != Kind::Route && self.kind != Kind::Helper {
            let bases = ["Model", "Controller", "Wheels"];
            names::not_among("something to destroy", &name.name, &bases, "a base component that the app needs")?;
        }
        Ok(name)
    }
}
