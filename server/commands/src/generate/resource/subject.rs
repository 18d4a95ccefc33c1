//! The resource that is being written, and the names that its files share.

use std::sync::Arc;

use codegen::{
    conventions::Conventions,
    names::{ComponentName, humanized},
};
use wheels::Model;

use super::{field::Field, routes};
use crate::generate::access;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResourceKind {
    Pages,
    Admin,
    Api,
}

impl ResourceKind {
    /// The folders of the controller, from those that were typed.
    pub fn folders(self, mut typed: Vec<String>) -> Vec<String> {
        let own = match self {
            Self::Pages => return typed,
            Self::Admin => "admin",
            Self::Api => "api",
        };
        if typed.first().is_none_or(|first| first != own) {
            typed.insert(0, own.into());
        }
        typed
    }

    pub(super) fn actions(self) -> &'static [&'static str] {
        if self == Self::Api { routes::API_ACTIONS } else { routes::PAGE_ACTIONS }
    }
}

pub struct Resource {
    pub(super) kind: ResourceKind,
    /// Of the app with the model and the routes in place.
    pub(super) conventions: Conventions,
    pub(super) model: Arc<Model>,
    pub(super) controller: ComponentName,
    pub(super) fields: Vec<Field>,
    /// The variables for one record and for a query of them.
    pub(super) record: String,
    pub(super) records: String,
    pub(super) force: bool,
}

impl Resource {
    pub(super) fn key(&self) -> &str {
        &self.model.primary_key[0]
    }

    pub(super) fn heading(&self) -> String {
        humanized(&self.conventions.config.inflector.pluralize(&humanized(&self.model.name)))
    }

    pub(super) fn list_title(&self) -> String {
        if self.kind == ResourceKind::Admin { access::list_title(&self.heading()) } else { self.heading() }
    }

    pub(super) fn noun(&self) -> String {
        humanized(&self.model.name).to_lowercase()
    }

    /// Empty for an action that this kind does not have.
    pub(super) fn route_name(&self, action: &str) -> String {
        let routes = self.conventions.snapshot.routes();
        routes::find(&routes, &self.controller, action).map(|route| route.name.clone()).unwrap_or_default()
    }
}
