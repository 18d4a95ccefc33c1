//! What the app's source says: routes, schema, models, controllers, views and the framework's API.
//!
//! An [`Index`] follows changes and hands out [`Snapshot`]s. A snapshot reads and derives only what it is asked for.
//! Every fact has its [`Place`], and every list of facts says whether it is `complete`: only then does a name that is
//! missing from it not exist.

mod api;
mod buffer;
mod class;
mod config;
mod controllers;
mod derived;
mod disk;
mod eval;
mod file_kind;
mod live;
mod mixins;
mod models;
mod routes;
mod schema;
mod snapshot;
mod source;
#[cfg(test)]
mod tests;
mod views;

pub use api::{Api, ApiFunction, ApiParameter, ApiScope, ApiSetting};
pub use class::{Class, Definition, Resolved};
pub use config::Config;
pub use controllers::{ActionList, Controller, Filter, LayoutChoice, LayoutRule, Verification};
pub use file_kind::FileKind;
pub use live::Index;
pub use mixins::{Mixin, Mixins};
pub use models::{
    Association, AssociationKind, Callback, DynamicMethod, Enum, MethodKind, Model, Property, Scope, Validation,
};
pub use routes::{
    Miss, Origin, Route, RouteMatch, RouteProblem, RouteProblemKind, Routes, dispatched_action, dispatched_controller,
};
pub use schema::{Column, Schema, SchemaProblem, SchemaProblemKind, Table};
pub use snapshot::Snapshot;
pub use source::{Located, Place, Source};
pub use views::{TemplateKind, TemplateUse};
