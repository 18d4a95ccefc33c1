//! What an expression holds, as far as the source and Wheels' conventions tell.

mod callee;
mod finders;
mod infer;
mod joins;
mod rows;
mod set;
mod solver;

pub(crate) use callee::Kept;
pub use callee::{Callee, Surface};
pub(crate) use joins::Joined;
use set::Types;
pub(crate) use solver::Solver;
use syntax::{Kind, Node};
use wheels::ApiScope;

use crate::{Analysis, body::Keys};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Model(ModelType),
    /// The result of `createTable` or `changeTable`, with the table's name if it is known.
    Table(Option<String>),
    /// The mapper, an expectation, a test client, or `application.wo` with the global functions.
    Api(ApiScope),
    /// An instance of the app's component at this path.
    Component(String),
    /// What raw SQL returns.
    Rows(crate::Rows),
    /// [`Analysis::keys_of`] lists its keys.
    Struct,
    Array,
    Scalar(Scalar),
    /// Any of several structs, arrays and scalars.
    Union(Vec<Type>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Text,
    Number,
    Boolean,
    Date,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// `model("Post")`
    Class,
    /// A chain of scopes or builder calls that has not run yet.
    Builder,
    Query,
    /// The struct of one row, in a loop over a query.
    Row,
    Object,
    /// What `findOne` and `findByKey` return.
    ObjectOrFalse,
    /// An array of objects.
    Array,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelType {
    pub shape: Shape,
    pub name: String,
    /// The models that `include` joined.
    pub joined: Vec<String>,
    /// False when `select`, a scope or a computed `include` may have added or removed columns.
    pub columns_known: bool,
    /// False when the value can also be something else, or arrives by a way that the source does not fully show.
    pub certain: bool,
}

impl ModelType {
    pub(crate) fn new(shape: Shape, name: &str, certain: bool) -> Self {
        Self { shape, name: name.into(), joined: Vec::new(), columns_known: true, certain }
    }

    /// The model, then those joined to it.
    pub fn models(&self) -> Vec<String> {
        std::iter::once(&self.name).chain(&self.joined).cloned().collect()
    }

    pub fn is_object(&self) -> bool {
        matches!(self.shape, Shape::Object | Shape::ObjectOrFalse)
    }
}

impl Type {
    pub fn into_model(self) -> Option<ModelType> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }
}

impl Analysis<'_> {
    /// The type of an expression of this file, if it is a model's class, object, query or array.
    pub fn model_of(&self, node: Node) -> Option<ModelType> {
        self.type_of(node)?.into_model()
    }

    /// Where it can be one of several things, this is the one with methods to offer.
    pub fn type_of(&self, node: Node) -> Option<Type> {
        self.types_of(node).merged()
    }

    /// Whether the expression is sure to have the type that [`Analysis::type_of`] gives.
    pub fn has_one_type(&self, node: Node) -> bool {
        let types = self.types_of(node);
        !types.is_open && types.known().len() == 1
    }

    /// Each type that an expression is known to have on some path, or the variable that a string names.
    pub fn possible_types(&self, node: Node) -> Vec<Type> {
        let node = node.unquoted();
        let named = node.as_str().and_then(|_| self.site_named_by(node));
        named.map_or_else(|| self.types_of(node), |site| self.types_at(site)).known().to_vec()
    }

    pub(crate) fn variable_type(&self, node: Node) -> Option<Type> {
        self.types_at(self.site_named_by(node)?).merged()
    }

    pub(crate) fn types_of(&self, node: Node) -> Types {
        let node = node.unquoted();
        match node.kind() {
            Kind::String | Kind::Number | Kind::Boolean | Kind::Concat | Kind::Struct | Kind::Array => {
                self.made_by(node)
            }
            Kind::Member if infer::is_framework_object(node) => Type::Api(ApiScope::Global).into(),
            _ => self.types_at(self.site_of(node, Keys::default())),
        }
    }
}
