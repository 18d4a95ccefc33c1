//! The places that set a variable or a key, for hover, completion and going to a definition.

use syntax::{Kind, Name, Node, Role, Span};
use wheels::{FileKind, Place};

use super::{Link, Point, Site, Step};
use crate::{
    Analysis, Type,
    body::{Assigned, FrameId, Key, Keys, Reference, Scope, Write},
    hash::FastSet,
};

/// One place that sets a variable.
#[derive(Debug, Clone)]
pub struct Binding {
    pub name: String,
    pub place: Place,
    pub holds: Option<Type>,
    /// A `param`: it declares the variable, and sets it only if nothing else did.
    pub is_default: bool,
}

/// Of a variable that is set under very many conditions, only this many places are listed.
const MOST_BINDINGS: usize = 32;

impl Analysis<'_> {
    /// The places whose value can reach this use, nearest first. `node` is `x`, `local.x` or a string that names one.
    pub fn bindings(&self, node: Node) -> Vec<Binding> {
        self.site_named_by(node).map(|site| self.bindings_of(site)).unwrap_or_default()
    }

    /// The variable that is written as `x` or `local.x`, also in a string.
    pub(crate) fn site_named_by(&self, node: Node) -> Option<Site> {
        let path = self.body().named_reference(node)?.path().filter(|path| path.keys.is_empty())?;
        self.site_of_path(node, path, Keys::default())
    }

    fn bindings_of(&self, site: Site) -> Vec<Binding> {
        let (mut bindings, mut implied) = (Vec::new(), None);
        self.walk_back(site, |site, steps| {
            if bindings.len() == MOST_BINDINGS {
                return steps.clear();
            }
            self.in_file(site.file, |file| match (site.point, file.write_at(site)) {
                (Point::Expression(argument), _) => {
                    let pair = file.source.node(argument).filter(|node| node.kind() == Kind::Pair);
                    bindings.extend(pair.map(|pair| file.binding(pair.name_span(), site, false)));
                    steps.clear();
                }
                (_, Some(write)) if !write.keys.is_empty() || matches!(write.assigned, Assigned::Extended(_)) => {
                    implied = Some(file.binding(write.span, site, false));
                }
                (_, Some(write)) => {
                    let is_default = matches!(write.assigned, Assigned::Default(_));
                    bindings.push(file.binding(write.span, site, is_default));
                    steps.retain(|step| is_default && matches!(step, Step::To(_, Link::Copy)));
                }
                _ => {}
            });
        });
        // `a.b = 1` makes the struct `a`.
        if bindings.is_empty() { Vec::from_iter(implied) } else { bindings }
    }

    pub(crate) fn write_at(&self, site: Site) -> Option<&Write> {
        let Point::Value(value) = site.point else { return None };
        self.body().write_of(value)
    }

    fn binding(&self, span: Span, site: Site, is_default: bool) -> Binding {
        let holds = (!is_default).then(|| self.types_at(site).merged()).flatten();
        Binding { name: span.of(self.source.text()).into(), place: self.source.place(span), holds, is_default }
    }

    /// Every variable that code at this node can see, once each. Those whose type is known come first.
    pub fn variables_at(&self, node: Node) -> Vec<Binding> {
        // Between two statements, the node is the whole block.
        let here = self.cursor.map_or(node.span().start, |cursor| cursor as u32);
        let (mut seen, mut found) = (FastSet::default(), Vec::new());
        for name in self.names_in_reach(here).into_iter().filter(|name| seen.insert(*name)) {
            let variable = self.body().variable_at(None, name, here);
            let mut bindings = self.bindings_of(self.site_at(variable, here, Keys::default()));
            bindings.retain(|own| own.place.path != self.source.path || !self.is_typed(own.place.span));
            found.extend(bindings.into_iter().min_by_key(|binding| binding.holds.is_none()));
        }
        found.sort_by_key(|binding| binding.holds.is_none());
        found
    }

    /// The names that may be variables here: those of this file, of its controller, and of whatever renders it.
    fn names_in_reach(&self, offset: u32) -> Vec<Name> {
        let is_plain = |write: &&Write| matches!(write.variable.scope, Scope::Local | Scope::Variables);
        let is_near =
            |write: &&Write| write.is_shared || self.body().frame_span(write.variable.frame).touches(offset as usize);
        let own = self.body().writes.iter().rev().filter(is_plain).filter(is_near);
        let mut names: Vec<_> = own.map(|write| write.variable.name).collect();
        let mut files = Vec::new();
        let classes = self.classes().iter().take(if self.runs_in_controller() { 2 } else { 1 });
        files.extend(classes.flat_map(|class| &class.lineage).filter_map(|path| self.id_at(path)));
        for call in self.rendering_calls().0.into_iter().filter(|_| !matches!(self.kind, FileKind::Controller(_))) {
            files.push(call.file);
            self.in_file(call.file, |file| {
                let arguments =
                    file.source.node(call.node).into_iter().flat_map(|call| call.children_in(Role::Argument));
                names.extend(arguments.filter(|argument| argument.kind() == Kind::Pair).map(Node::key));
            });
        }
        for file in files {
            self.in_file(file, |file| {
                let is_visible = |write: &&Write| write.is_shared || write.variable.frame == FrameId::TOP;
                names.extend(file.body().writes.iter().filter(is_plain).filter(is_visible).map(|it| it.variable.name));
            });
        }
        names
    }

    /// The keys that the source gives a struct, or a scope such as `session`.
    pub fn keys_of(&self, node: Node) -> Vec<Binding> {
        if let Some(Reference::Scope(scope, keys)) = self.body().reference(node) {
            return if keys.is_empty() { self.keys_of_scope(scope, node) } else { Vec::new() };
        }
        let (start, mut found) = (self.site_of(node, Keys::default()), Vec::new());
        self.walk_back(start, |site, _| self.in_file(site.file, |file| found.extend(file.keys_made_at(site))));
        let mut seen = FastSet::default();
        found.retain(|(name, place): &(String, Place)| !self.is_typed(place.span) && seen.insert(Name::new(name)));
        let binding = |(name, place): (String, Place)| {
            let holds = self.types_at(start.with(Keys::one(Key::Named(Name::new(&name))))).merged();
            Binding { name, place, holds, is_default: false }
        };
        found.into_iter().map(binding).collect()
    }

    fn keys_of_scope(&self, scope: Scope, node: Node) -> Vec<Binding> {
        let offset = node.span().start;
        let first_binding = |name: &&str| {
            let variable = self.body().variable_at(Some(scope), Name::new(name), offset);
            let bindings = self.bindings_of(self.site_at(variable, offset, Keys::default()));
            bindings.into_iter().find(|binding| !self.is_typed(binding.place.span))
        };
        crate::names_used(self.snapshot, crate::Use::Sets(scope)).iter().filter_map(first_binding).collect()
    }

    fn keys_made_at(&self, site: Site) -> Vec<(String, Place)> {
        let named = |span: Span| (span.of(self.source.text()).to_owned(), self.source.place(span));
        if let Point::Expression(node) = site.point {
            let entries = self.source.node(node).filter(|_| site.keys.is_empty()).into_iter().flat_map(Node::entries);
            return entries.filter_map(|entry| entry.name_span()).map(named).collect();
        }
        let key = self.write_at(site).filter(|write| write.keys.starts_with(&site.keys)).and_then(|write| {
            let Key::Named(key) = *write.keys.get(site.keys.len())? else { return None };
            let target = self.source.node(write.statement)?.child(Role::Target)?;
            let mut parts = std::iter::successors(Some(target), |part| part.child(Role::Receiver));
            parts.find(|part| part.kind() == Kind::Member && part.key() == key)
        });
        Vec::from_iter(key.map(|key| named(key.name_span())))
    }
}
