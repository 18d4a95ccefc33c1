//! One open block of the mapper. A block inherits all that its parent has.

use std::sync::Arc;

use project::inflect::capitalize;

use super::{pattern::normalize, route::Origin};
use crate::{Located, Place};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Block {
    #[default]
    Scope,
    Resource,
    Resources,
    Member,
    Collection,
    New,
}

#[derive(Debug, Clone)]
pub struct Resource {
    pub member: String,
    pub collection: String,
    pub member_path: String,
    pub collection_path: String,
    pub nested_path: String,
    pub actions: Vec<String>,
    pub map_format: bool,
    pub origin: Arc<Origin>,
}

#[derive(Debug, Clone, Default)]
pub struct Frame {
    pub block: Block,
    pub opened: Option<Place>,
    pub uncertain: bool,
    pub name: Option<String>,
    pub path: Option<String>,
    pub package: Option<String>,
    pub controller: Option<String>,
    pub shallow: Option<bool>,
    pub shallow_path: Option<String>,
    pub shallow_name: Option<String>,
    pub binding: Option<String>,
    pub middleware: Vec<Located>,
    /// The first entry for a variable wins.
    pub constraints: Vec<(String, String)>,
    pub resource: Option<Arc<Resource>>,
    pub parent_resource: Option<Arc<Resource>>,
}

impl Frame {
    /// The block that results from opening `own` inside this one.
    pub fn open(&self, mut own: Frame) -> Frame {
        if !matches!(self.block, Block::Resource | Block::Resources) {
            own.shallow_path = own.shallow_path.or(own.path.clone());
            own.shallow_name = own.shallow_name.or(own.name.clone());
        }
        let path = |outer: &str, inner: &str| normalize(&format!("{outer}/{inner}"));
        own.constraints.extend(self.constraints.iter().cloned());
        own.middleware.splice(..0, self.middleware.iter().cloned());
        Frame {
            uncertain: own.uncertain || self.uncertain,
            name: joined(&self.name, own.name, |outer, inner| format!("{outer}{}", capitalize(inner))),
            path: joined(&self.path, own.path, path),
            package: joined(&self.package, own.package, |outer, inner| format!("{outer}.{inner}")),
            controller: own.controller.or(self.controller.clone()),
            shallow: own.shallow.or(self.shallow),
            shallow_path: joined(&self.shallow_path, own.shallow_path, path),
            shallow_name: own.shallow_name.or(self.shallow_name.clone()),
            binding: own.binding.or(self.binding.clone()),
            resource: own.resource.or(self.resource.clone()),
            parent_resource: own.parent_resource.or(self.parent_resource.clone()),
            ..own
        }
    }

    /// The parent resource, where a shallow route still names it.
    fn shallow_parent(&self) -> Option<&Resource> {
        self.parent_resource.as_deref().filter(|_| matches!(self.block, Block::Collection | Block::New))
    }

    pub fn full_pattern(&self, pattern: &str) -> String {
        if self.shallow != Some(true) {
            return self.path.as_ref().map_or_else(|| pattern.into(), |path| format!("{path}/{pattern}"));
        }
        let own = match (self.block, &self.resource) {
            (Block::Member, Some(resource)) => &resource.member_path,
            (Block::Collection | Block::New, Some(resource)) => &resource.collection_path,
            _ => "",
        };
        let parent = self.shallow_parent().map_or("", |parent| &parent.nested_path);
        format!("{}/{parent}/{own}/{pattern}", self.shallow_path.as_deref().unwrap_or_default())
    }

    pub fn full_name(&self, name: &str) -> String {
        let own = self.name.as_deref().unwrap_or_default();
        let (scope, parent) = match self.shallow {
            Some(true) => (
                self.shallow_name.as_deref().unwrap_or_default(),
                self.shallow_parent().map_or("", |parent| &parent.member),
            ),
            _ => (own, ""),
        };
        let (member, collection) =
            self.resource.as_ref().map_or(("", ""), |resource| (&resource.member, &resource.collection));
        let parts = match self.block {
            Block::Resource | Block::Resources | Block::Collection => [name, scope, parent, collection],
            Block::Member | Block::New => [name, scope, parent, member],
            Block::Scope => [own, collection, name, ""],
        };
        let mut parts = parts.into_iter().flat_map(|part| part.split(',')).filter(|part| !part.is_empty());
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |name, part| name + &capitalize(part))
    }
}

fn joined(outer: &Option<String>, inner: Option<String>, join: impl Fn(&str, &str) -> String) -> Option<String> {
    match (outer, inner) {
        (Some(outer), Some(inner)) => Some(join(outer, &inner)),
        (outer, inner) => inner.or(outer.clone()),
    }
}
