//! The functions that a component or a template has, through its includes and its parents.

use std::sync::Arc;

use project::{Folder, Layout};
use syntax::{Access, Function, Kind, Name, NodeId, Role};

use super::{Cause, Gap, Located, Place, Snapshot, Source, folder_of};

/// Includes and partials are followed this many levels deep. Each file of a longer chain would follow all of it.
pub const DEEPEST_INCLUDE: usize = 32;

/// A function that the app declares.
#[derive(Debug, Clone)]
pub struct Definition {
    pub source: Arc<Source>,
    node: NodeId,
    key: Name,
    /// 0 in the component itself or its includes, 1 in its parent, and so on.
    pub level: usize,
}

impl Definition {
    pub(super) fn all_in(source: &Arc<Source>, level: usize) -> impl Iterator<Item = Self> {
        source.functions().map(move |function| Self {
            source: source.clone(),
            node: function.id(),
            key: function.key(),
            level,
        })
    }

    pub fn function(&self) -> Function<'_> {
        self.source.node(self.node).and_then(|node| node.as_function()).expect("made from a function of this source")
    }

    pub fn name(&self) -> &str {
        self.function().name()
    }

    pub fn is_public(&self) -> bool {
        matches!(self.function().access(), Access::Public | Access::Remote)
    }

    /// Whether it hands all its arguments to the function that it replaces, as `core.linkTo` or `superLinkTo`.
    pub fn is_wrapper(&self) -> bool {
        let name = self.key.as_str();
        self.function().calls().any(|call| {
            let is_original = match call.receiver() {
                Some(_) => call.key() == self.key && !call.is_on_self(),
                None => call.key().as_str().strip_prefix("super") == Some(name),
            };
            is_original && call.named("argumentCollection").is_some_and(|value| value.is_identifier("arguments"))
        })
    }

    /// Whether it is a wrapper through which this argument arrives as its caller wrote it.
    pub fn passes_on(&self, argument: &str) -> bool {
        let is_changed = |node: syntax::Node| match node.kind() {
            Kind::Member | Kind::Identifier => node.role() == Role::Target && node.is_named(argument),
            Kind::Pair => node.is_named(argument),
            Kind::String => node.constant().is_some_and(|text| text.eq_ignore_ascii_case(argument)),
            _ => false,
        };
        self.is_wrapper() && !self.function().descendants().any(is_changed)
    }

    /// The place of its name.
    pub fn place(&self) -> Place {
        self.source.place(self.function().name_span())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Class {
    /// The file and then its parents in the app.
    pub lineage: Vec<Arc<str>>,
    /// Overridden ones too, after what overrides them.
    pub definitions: Vec<Definition>,
    /// The framework component that the lineage ends in, such as `wheels.Model`.
    pub base: Option<String>,
    /// An `extends` that names no file, or one that is already in the lineage.
    pub missing_parent: Option<Located>,
    /// Whether every file was found and shows all its functions, so that a function which is not listed does not exist.
    pub complete: bool,
    /// Why it is not complete.
    pub gaps: Vec<Gap>,
    /// Whether it includes a file of Wheels, as the `Application.cfc` of older versions does.
    pub includes_framework: bool,
}

impl Class {
    pub(super) fn empty() -> Self {
        Self { complete: true, ..Self::default() }
    }

    pub fn function(&self, name: &str) -> Option<&Definition> {
        let key = Name::new(name);
        self.definitions.iter().find(|definition| definition.key == key)
    }

    /// False for a plain component, whose parents are all known and lead to nothing of Wheels.
    pub fn may_be_of_wheels(&self) -> bool {
        self.base.is_some() || self.missing_parent.is_some() || self.includes_framework
    }

    /// Whether a part that cannot be read could have a function of this name.
    pub fn may_hide(&self, name: &str) -> bool {
        self.gaps.iter().any(|gap| gap.may_hold(name))
    }

    /// The functions that are not overridden.
    pub fn functions(&self) -> impl Iterator<Item = &Definition> {
        let mut seen = std::collections::HashSet::new();
        self.definitions.iter().filter(move |definition| seen.insert(definition.key))
    }
}

/// Where a path or a component's name leads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Resolved {
    File(String),
    Framework,
    Missing,
}

impl Snapshot {
    /// The functions of a `.cfc` or `.cfm` file.
    pub fn class(&self, path: &str) -> Arc<Class> {
        self.derive(path, |snapshot| {
            let mut class = Class::empty();
            let mut next = Some(path.to_owned());
            while let Some(path) = next.take() {
                snapshot.add_with_includes(&path, &mut class);
                class.lineage.push(path.as_str().into());
                let Some(source) = snapshot.source(&path) else { break };
                let Some(extends) = source.component().and_then(|component| component.extends()) else { break };
                let name = extends.word().unwrap_or_default().trim().to_owned();
                match snapshot.resolve_component(&path, &name) {
                    Resolved::File(parent) if !class.lineage.iter().any(|seen| **seen == parent) => next = Some(parent),
                    Resolved::Framework => class.base = Some(name),
                    _ => {
                        let place = source.place(extends.span());
                        class.gaps.push(Gap { cause: Cause::MissingParent(name.clone()), place: place.clone() });
                        class.missing_parent = Some(Located { text: name, place });
                    }
                }
            }
            class.complete = class.gaps.is_empty();
            class
        })
    }

    fn add_with_includes(&self, path: &str, class: &mut Class) {
        let (mut paths, mut depths) = (vec![path.to_owned()], vec![0]);
        let mut done = 0;
        while let Some(path) = paths.get(done).cloned() {
            let depth = depths[done];
            done += 1;
            let Some(source) = self.source(&path).filter(|_| depth <= DEEPEST_INCLUDE) else {
                class.gaps.push(Gap::in_file(Cause::NotFollowed, &path));
                continue;
            };
            if source.may_hide_declarations() {
                class.gaps.push(Gap::unparsed(&source));
            }
            class.definitions.extend(Definition::all_in(&source, class.lineage.len()));
            for template in source.includes().filter(|template| template.enclosing_function().is_none()) {
                match template.constant().map_or(Resolved::Missing, |template| self.resolve_path(&path, &template)) {
                    Resolved::File(included) if !paths.contains(&included) => {
                        paths.push(included);
                        depths.push(depth + 1);
                    }
                    Resolved::File(_) => {}
                    Resolved::Framework => class.includes_framework = true,
                    Resolved::Missing => {
                        class.gaps.push(Gap { cause: Cause::UnknownInclude, place: source.place(template.span()) });
                    }
                }
            }
        }
    }

    /// Follows an include's `template`, written in the file `from`, through Wheels' standard mappings.
    pub fn resolve_path(&self, from: &str, template: &str) -> Resolved {
        let Some(mapped) = template.strip_prefix('/') else {
            return self.resolved(&format!("{}/{template}", folder_of(from)));
        };
        let (mapping, rest) = mapped.split_once('/').unwrap_or((mapped, ""));
        match (mapping.to_lowercase().as_str(), self.app().layout()) {
            ("wheels", _) => Resolved::Framework,
            ("config", _) => self.resolved(&self.app().path_in(Folder::Config, rest)),
            ("app", Layout::Flat) => self.resolved(rest),
            ("app" | "vendor" | "tests" | "plugins", _) | (_, Layout::Flat) => self.resolved(mapped),
            (_, Layout::Nested) => self.resolved(&format!("public/{mapped}")),
        }
    }

    /// Follows a dotted name, as in `extends` or `new`, written in the file `from`.
    pub fn resolve_component(&self, from: &str, name: &str) -> Resolved {
        // Wheels 2 took this plugin in as its migrator, with the same functions.
        if name.eq_ignore_ascii_case("plugins.dbmigrate.Migration") {
            return Resolved::Framework;
        }
        let is_path = name.contains('/');
        let path = format!("{}.cfc", if is_path { name.to_owned() } else { name.replace('.', "/") });
        match self.resolve_path(from, &path) {
            Resolved::File(found) if found != from => Resolved::File(found),
            Resolved::Framework => Resolved::Framework,
            _ => self.resolve_path(from, &format!("/{}", path.trim_start_matches('/'))),
        }
    }

    fn resolved(&self, path: &str) -> Resolved {
        match self.find(path) {
            Some(found) if found.starts_with("wheels/") || found.starts_with("vendor/wheels/") => Resolved::Framework,
            Some(found) => Resolved::File(found),
            // Wheels 2 gives every app two views that include its own pages, which a clone need not have.
            None if path.contains("views/wheels/../../wheels/") => Resolved::Framework,
            None => Resolved::Missing,
        }
    }

    /// The components under these folders, as dotted names with their paths.
    pub(super) fn components_under(&self, folders: &[String]) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for folder in folders {
            for path in self.files_under(folder).into_iter().filter(|path| path.to_lowercase().ends_with(".cfc")) {
                found.extend(dotted_name(folder, &path).map(|name| (name, path)));
            }
        }
        found
    }

    /// The file of the component `a.B` in the first of these folders that has it, with the name as the file spells it.
    pub(super) fn component_in(&self, folders: &[String], name: &str) -> Option<(String, String)> {
        folders.iter().find_map(|folder| {
            let path = self.find(&format!("{folder}/{}.cfc", name.replace('.', "/")))?;
            Some((dotted_name(folder, &path)?, path))
        })
    }
}

/// `app/models/billing/Invoice.cfc` under `app/models` is `billing.Invoice`.
pub(super) fn dotted_name(folder: &str, path: &str) -> Option<String> {
    Some(path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?.0.replace('/', "."))
}
