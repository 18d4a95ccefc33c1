//! What the app's source says: routes, schema, models, controllers, views and the framework's API.
//!
//! An [`Index`] follows changes and hands out [`Snapshot`]s. A snapshot reads and derives only what it is asked for.
//! Every fact has its [`Place`], and every list of facts says whether it is `complete`: only then does a name that is
//! missing from it surely not exist. A [`Gap`] says why a list is not complete, and which names it could lack.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod api;
mod class;
mod config;
mod controllers;
mod database;
mod engines;
mod eval;
mod file_kind;
mod gap;
mod index;
mod intent;
mod mixins;
mod models;
mod options;
mod routes;
mod schema;
mod settings;
mod snapshot;
pub mod specs;
#[cfg(test)]
mod tests;
mod views;

pub use api::{Api, ApiFiles, ApiFunction, ApiParameter, ApiScope, ApiSetting};
pub use class::{Class, DEEPEST_INCLUDE, Definition, Resolved};
pub use config::Config;
pub use controllers::{ActionList, Controller, Filter, LayoutChoice, LayoutRule, Verification};
pub use database::Database;
pub use db::{Db, Located, LookupTable, Place, Source, folder_of, in_zipped_plugin};
pub use engines::{Engine, Engines, Vendor};
pub use file_kind::FileKind;
pub use gap::{Cause, Gap};
pub use index::Index;
pub use intent::{Intent, Subject};
pub use mixins::{Mixin, Mixins, Plugin};
pub use models::{
    Association, AssociationKind, Callback, DynamicMethod, Enum, MethodKind, Model, Property, Scope, Validation,
};
pub use options::{BackendChoice, Exclusions, InvalidFile, Level, Options};
pub use routes::{
    Bypass, Miss, Origin, Route, RouteMatch, RouteProblem, RouteProblemKind, Routes, dispatched_action,
    dispatched_controller,
};
pub use schema::{
    Column, Difference, Schema, SchemaFile, SchemaProblem, SchemaProblemKind, SqlType, Table, TableOrigin,
};
pub use settings::{Setting, Settings};
pub use snapshot::Snapshot;
pub use views::{TemplateKind, TemplateUse};

type FastMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
