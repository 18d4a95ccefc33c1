//! What the names and strings in a file refer to, and what its expressions hold.
//!
//! Make an [`Analysis`] of a file. [`Analysis::mentions`] lists every name with its span and what it is looked up in,
//! whether or not it exists there. [`Analysis::callee`] says what a call reaches, [`Analysis::type_of`] what a value
//! is, and [`Analysis::bindings`] where a variable was set. Guesses are good enough to complete and to jump: each
//! answer says whether it is `certain`, and only then can it be grounds for a warning.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod arguments;
mod assignments;
mod callee;
mod columns;
mod mention;
mod model_arguments;
mod names;
mod renderers;
mod route_targets;
mod sql;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod written;

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::HashMap,
    rc::Rc,
    sync::Arc,
};

pub use arguments::Bound;
pub use callee::{Callee, Surface};
pub use mention::{Clause, Mention, MethodRole, Target};
pub use renderers::{Renderer, renderers};
pub use renderers::{parents, prepare};
use syntax::{NodeId, Span};
pub use types::{ModelType, Shape, Type};
pub use variables::Binding;
use wheels::{Api, Class, Controller, FileKind, Mixins, Snapshot, Source};
pub use written::Written;

/// Values are followed through this many variables and functions.
const MAX_DEPTH: u32 = 12;

type ByNode<T> = HashMap<NodeId, T, foldhash::fast::FixedState>;

/// One file, read against the app. It remembers its answers, so make one per file and keep it.
pub struct Analysis<'a> {
    pub snapshot: &'a Snapshot,
    pub source: &'a Source,
    pub kind: FileKind,
    pub api: Arc<Api>,
    /// Where a name is being typed, for completion.
    cursor: Option<usize>,
    owner: OnceCell<Option<Owner>>,
    assignments: OnceCell<Arc<assignments::Assignments>>,
    mixins: OnceCell<Arc<Mixins>>,
    classes: OnceCell<Vec<Arc<Class>>>,
    own_surface: OnceCell<Rc<Surface>>,
    callees: RefCell<ByNode<callee::Kept>>,
    types: RefCell<ByNode<Option<Type>>>,
    inflow: RefCell<HashMap<String, Rc<[Binding]>>>,
    given_rows: OnceCell<Option<ModelType>>,
    depth: Cell<u32>,
}

/// The model or the controller that a file's code runs in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    pub name: String,
    /// False when it also runs in others: a parent class, a shared partial or layout.
    pub certain: bool,
}

impl<'a> Analysis<'a> {
    /// `source` must be the snapshot's own.
    pub fn new(snapshot: &'a Snapshot, source: &'a Source) -> Self {
        Self {
            snapshot,
            source,
            kind: snapshot.kind_of(&source.path),
            api: snapshot.api(),
            cursor: None,
            owner: OnceCell::new(),
            assignments: OnceCell::new(),
            mixins: OnceCell::new(),
            classes: OnceCell::new(),
            own_surface: OnceCell::new(),
            callees: RefCell::default(),
            types: RefCell::default(),
            inflow: RefCell::default(),
            given_rows: OnceCell::new(),
            depth: Cell::new(0),
        }
    }

    /// Finds a name at the cursor in a string even where none of it is typed yet.
    pub fn at_cursor(snapshot: &'a Snapshot, source: &'a Source, offset: usize) -> Self {
        Self { cursor: Some(offset), ..Self::new(snapshot, source) }
    }

    pub fn is_typed(&self, span: Span) -> bool {
        self.cursor.is_some_and(|cursor| span.touches(cursor))
    }

    /// Follows a value into another file, with the depth that is left.
    fn within<T>(&self, source: &Source, read: impl FnOnce(&Analysis) -> T) -> Option<T> {
        (self.depth.get() < MAX_DEPTH).then(|| {
            let other = Analysis::new(self.snapshot, source);
            other.depth.set(self.depth.get() + 2);
            read(&other)
        })
    }

    pub fn is_template(&self) -> bool {
        matches!(self.kind, FileKind::View { .. } | FileKind::Partial { .. } | FileKind::Layout { .. })
    }

    /// Whether bare calls reach a controller's functions and the view helpers.
    pub fn runs_in_controller(&self) -> bool {
        self.is_template() || matches!(self.kind, FileKind::Controller(_) | FileKind::Helpers { .. })
    }

    pub fn own_model(&self) -> Option<&Owner> {
        self.owner().filter(|_| matches!(self.kind, FileKind::Model(_)))
    }

    pub fn own_controller(&self) -> Option<&Owner> {
        self.owner().filter(|_| self.runs_in_controller())
    }

    fn owner(&self) -> Option<&Owner> {
        let find = || match &self.kind {
            FileKind::Model(name) | FileKind::Controller(name) if name.is_empty() => None,
            FileKind::Model(name) if name.eq_ignore_ascii_case("Model") => None,
            FileKind::Model(name) | FileKind::Controller(name) => {
                let is_parent = renderers::parents(self.snapshot).0.contains(&self.source.path);
                Some(Owner { name: name.clone(), certain: !is_parent && !name.eq_ignore_ascii_case("Controller") })
            }
            _ if self.runs_in_controller() => renderers::controller_of(self.snapshot, &self.source.path),
            _ => None,
        };
        self.owner.get_or_init(find).as_ref()
    }

    /// The controller that the file runs in, or the base controller where it runs in many.
    pub fn controller(&self) -> Arc<Controller> {
        self.snapshot.controller(self.own_controller().map_or("Controller", |owner| &owner.name))
    }

    /// The app's components and files whose functions a bare call reaches, nearest first.
    pub fn classes(&self) -> &[Arc<Class>] {
        self.classes.get_or_init(|| self.find_classes())
    }

    fn find_classes(&self) -> Vec<Arc<Class>> {
        let mut classes = vec![self.snapshot.class(&self.source.path)];
        if self.runs_in_controller() {
            let controller = self.controller();
            classes.push(controller.class.clone());
            classes.extend(self.snapshot.helpers(&controller.name));
        }
        classes.extend((self.kind != FileKind::Other).then(|| self.snapshot.globals()));
        classes
    }
}
