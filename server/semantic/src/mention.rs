//! A name in the source, and where it is looked up.

use std::sync::Arc;

use syntax::{Call, Node, Span};
use wheels::{Model, Property, Snapshot, TemplateKind};

#[derive(Debug, Clone)]
pub struct Mention<'a> {
    /// As written. In a computed name, `*` stands for each part that is not known.
    pub name: String,
    /// Exactly the name: no quotes, no other item of its list, no table before it.
    pub span: Span,
    pub target: Target,
    /// The string, identifier, member or call that holds the name.
    pub node: Node<'a>,
    /// The call that takes it, with the parameter's declared name in lower case, even if given by position or alias.
    pub argument: Option<(Call<'a>, String)>,
    pub computed: bool,
    /// False when the model or controller is a guess, when others may be meant too, or when the name is computed.
    /// Whether the index knows all of that model or controller is a separate question: see its `complete`.
    pub certain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Model,
    Route,
    /// The name of an argument that fills a variable of this route.
    RouteKey {
        route: String,
    },
    /// `package` is what the route's block puts before the name, such as `admin.`.
    Controller {
        package: String,
    },
    /// The controller is empty when it is not known.
    Action {
        controller: String,
    },
    /// A view, partial or layout. `path` is where Wheels looks, and is `None` for a computed name.
    Template {
        kind: TemplateKind,
        controller: String,
        path: Option<String>,
    },
    /// What an include or `extends` leads to in the app, if anything.
    File {
        path: Option<String>,
    },
    Association {
        model: String,
    },
    /// A property of the first model or of the others, which are joined to it.
    Column {
        models: Vec<String>,
        clause: Clause,
    },
    /// A table of the schema. Before a dot in a clause, `models` are those of the query.
    Table {
        models: Vec<String>,
    },
    /// A column by its name in the database, as in migrations and raw SQL.
    TableColumn {
        table: String,
    },
    /// A function of this file's component, named in a string.
    Method(MethodRole),
    Setting,
    /// The name of a call: see [`Analysis::callee`](crate::Analysis::callee).
    Function,
    /// The `functionName` of `set` and `get`.
    FrameworkFunction,
    /// A bare or scoped variable, or an `objectName`: see [`Analysis::bindings`](crate::Analysis::bindings).
    Variable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MethodRole {
    Filter,
    /// Also the method of `validate` and its like.
    Callback,
    /// Of `verifies`, `scope` or `usesLayout`.
    Handler,
}

/// Where a column is named. From `Validation` on, the name may also be a property that is no column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    Where,
    Order,
    Select,
    Group,
    /// A part of `findAllByTitleAndStatus`.
    Finder,
    /// A `foreignKey` or `joinKey`.
    Key,
    /// The property of `sum`, `whereIn`, `enum` and their like.
    Argument,
    Validation,
    /// The `property` of a form helper.
    Form,
    /// An argument's name in `new`, `create` or `update`.
    Assigned,
    /// `post.title`, or a bare name inside a loop over a query.
    Member,
    /// The property of `hasChanged`, `addError`, `accessibleProperties` and their like.
    Loose,
}

impl<'a> Mention<'a> {
    pub(crate) fn new(node: Node<'a>, name: &str, span: Span, target: Target) -> Self {
        Self { name: name.into(), span, target, node, argument: None, computed: false, certain: true }
    }

    pub(crate) fn certain_if(self, certain: bool) -> Self {
        Self { certain: self.certain && certain, ..self }
    }

    /// The model and the property that a column names, if there is one.
    pub fn property(&self, snapshot: &Snapshot) -> Option<(Arc<Model>, Property)> {
        let Target::Column { models, .. } = &self.target else { return None };
        let models = || models.iter().map(|name| snapshot.model(name));
        let found = |model: Arc<Model>, name: &str| Some((model.clone(), model.property(name)?.clone()));
        // A joined column whose name is taken gets its model's name in front.
        let prefixed = |model: Arc<Model>| {
            let (prefix, name) = self.name.split_at_checked(model.name.len())?;
            prefix.eq_ignore_ascii_case(&model.name).then(|| found(model, name))?
        };
        let is_in_result = matches!(self.target, Target::Column { clause: Clause::Select | Clause::Member, .. });
        models()
            .find_map(|model| found(model, &self.name))
            .or_else(|| models().skip(1).filter(|_| is_in_result).find_map(prefixed))
    }

    /// Whether a computed name could turn out to be this one.
    pub fn could_be(&self, name: &str) -> bool {
        let (pattern, name) = (self.name.to_lowercase(), name.to_lowercase());
        let (Some((start, _)), Some((_, end))) = (pattern.split_once('*'), pattern.rsplit_once('*')) else {
            return pattern == name;
        };
        name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
    }
}
