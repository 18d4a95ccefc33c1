//! One file read against the app, with the other files that its values lead to.
//!
//! The modules in here use each other, because the questions do: a call's target depends on its receiver's type, and
//! a type on where calls lead. What needs neither stands outside.

pub(crate) mod flow;
pub(crate) mod taint_memo;
pub(crate) mod types;

use std::{
    cell::{OnceCell, RefCell},
    ops::Deref,
    rc::Rc,
    sync::Arc,
};

use syntax::{Node, NodeId, Span};
use types::{Kept, Solver};
use wheels::{Api, Class, Controller, FileKind, Mixins, Snapshot, Source};

use crate::{
    ModelType, Surface,
    body::Body,
    hash::FastMap,
    owner::{Owner, parents},
    renderers,
    sql::{self, RawSql, SqlChoice},
    written::Written,
};

/// It remembers its answers, so make one per file and keep it.
pub struct Analysis<'a> {
    pub snapshot: &'a Snapshot,
    pub source: &'a Source,
    /// Where a name is being typed, for completion.
    pub(crate) cursor: Option<usize>,
    file: Rc<FileState>,
    pub(crate) search: Rc<Search>,
}

/// A file's position among those that one [`Analysis`] has visited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(u32);

/// What is known of one file so far.
pub struct FileState {
    pub kind: FileKind,
    pub api: Arc<Api>,
    pub(crate) id: FileId,
    /// `None` for the first file, when the app does not have it.
    shared_source: Option<Arc<Source>>,
    body: OnceCell<Arc<Body>>,
    owner: OnceCell<Option<Owner>>,
    classes: OnceCell<Vec<Arc<Class>>>,
    pub(crate) own_surface: OnceCell<Rc<Surface>>,
    pub(crate) callees: RefCell<FastMap<NodeId, Kept>>,
    pub(crate) given_rows: OnceCell<Option<ModelType>>,
    raw_sql: OnceCell<Arc<RawSql>>,
    pub(crate) flow: flow::Memo,
}

/// What the files of one [`Analysis`] share.
#[derive(Default)]
pub(crate) struct Search {
    files: RefCell<Vec<Rc<FileState>>>,
    ids: RefCell<FastMap<Arc<str>, FileId>>,
    pub mixins: OnceCell<Arc<Mixins>>,
    pub solver: Solver,
    pub taint: taint_memo::Memo,
}

impl Search {
    fn add(&self, snapshot: &Snapshot, path: &Arc<str>, shared_source: Option<Arc<Source>>) -> Rc<FileState> {
        let id = FileId(self.files.borrow().len() as u32);
        let file = Rc::new(FileState {
            kind: snapshot.kind_of(path),
            api: snapshot.api(),
            id,
            shared_source,
            body: OnceCell::new(),
            owner: OnceCell::new(),
            classes: OnceCell::new(),
            own_surface: OnceCell::new(),
            callees: RefCell::default(),
            given_rows: OnceCell::new(),
            raw_sql: OnceCell::new(),
            flow: flow::Memo::default(),
        });
        self.files.borrow_mut().push(file.clone());
        self.ids.borrow_mut().insert(path.clone(), id);
        file
    }
}

impl Deref for Analysis<'_> {
    type Target = FileState;

    fn deref(&self) -> &FileState {
        &self.file
    }
}

impl<'a> Analysis<'a> {
    /// `source` must be the snapshot's own.
    pub fn new(snapshot: &'a Snapshot, source: &'a Source) -> Self {
        let search = Rc::<Search>::default();
        let file = search.add(snapshot, &source.path, snapshot.source(&source.path));
        Self { snapshot, source, cursor: None, file, search }
    }

    /// Finds a name at the cursor in a string even where none of it is typed yet.
    pub fn at_cursor(snapshot: &'a Snapshot, source: &'a Source, offset: usize) -> Self {
        Self { cursor: Some(offset), ..Self::new(snapshot, source) }
    }

    pub fn is_typed(&self, span: Span) -> bool {
        self.cursor.is_some_and(|cursor| span.touches(cursor))
    }

    pub(crate) fn body(&self) -> &Body {
        self.file.body.get_or_init(|| Body::of(self.snapshot, &self.source.path))
    }

    /// Empty in an app whose schema is not known, and in a migration, which ran on an earlier one.
    pub fn raw_sql(&self) -> &RawSql {
        self.file.raw_sql.get_or_init(|| RawSql::of(self.snapshot, self.source))
    }

    /// What could be typed at this offset. `None` outside raw SQL.
    pub fn sql_choices(&self, offset: usize) -> Option<Vec<SqlChoice>> {
        sql::choices(self.snapshot, self.source, offset)
    }

    pub(crate) fn written<'n>(&self, node: Node<'n>) -> Written<'n> {
        Written::with_cursor(node, self.cursor)
    }

    pub(crate) fn all_written<'n>(&self, node: Node<'n>) -> Vec<Written<'n>> {
        Written::each_value(node, self.cursor)
    }

    pub(crate) fn id_of(&self, source: &Arc<Source>) -> FileId {
        let known = self.search.ids.borrow().get(&source.path).copied();
        known.unwrap_or_else(|| self.search.add(self.snapshot, &source.path, Some(source.clone())).id)
    }

    pub(crate) fn id_at(&self, path: &str) -> Option<FileId> {
        let known = self.search.ids.borrow().get(path).copied();
        known.or_else(|| Some(self.id_of(&self.snapshot.source(path)?)))
    }

    /// Asks the analysis of another file, or of this one.
    pub(crate) fn in_file<T>(&self, id: FileId, ask: impl FnOnce(&Analysis) -> T) -> T {
        if id == self.id {
            return ask(self);
        }
        let file = self.search.files.borrow()[id.0 as usize].clone();
        let source = file.shared_source.clone().unwrap_or_else(|| Arc::new(Source::new("", "")));
        ask(&Analysis { snapshot: self.snapshot, source: &source, cursor: None, file, search: self.search.clone() })
    }

    /// The same for a rule, which knows a file by its path.
    pub fn in_file_at<T>(&self, path: &str, ask: impl FnOnce(&Analysis) -> T) -> Option<T> {
        Some(self.in_file(self.id_at(path)?, ask))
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

    pub(crate) fn owner(&self) -> Option<&Owner> {
        self.file.owner.get_or_init(|| self.find_owner()).as_ref()
    }

    fn find_owner(&self) -> Option<Owner> {
        match &self.kind {
            FileKind::Model(name) | FileKind::Controller(name) if name.is_empty() => None,
            FileKind::Model(name) if name.eq_ignore_ascii_case("Model") => None,
            FileKind::Model(name) | FileKind::Controller(name) => {
                let is_parent = parents(self.snapshot).0.contains(&self.source.path);
                Some(Owner { name: name.clone(), certain: !is_parent && !name.eq_ignore_ascii_case("Controller") })
            }
            _ if self.runs_in_controller() => renderers::controller_of(self.snapshot, &self.source.path),
            _ => None,
        }
    }

    /// The controller that the file runs in, or the base controller where it runs in many.
    pub fn controller(&self) -> Arc<Controller> {
        self.snapshot.controller(self.own_controller().map_or("Controller", |owner| &owner.name))
    }

    /// The app's components and files whose functions a bare call reaches, nearest first.
    pub fn classes(&self) -> &[Arc<Class>] {
        self.file.classes.get_or_init(|| self.find_classes())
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
