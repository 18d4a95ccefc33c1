//! What an expression holds, as far as Wheels' conventions tell.

use syntax::{Call, Kind, Node, Role};
use wheels::{ApiScope, AssociationKind, Definition, MethodKind, Resolved};

use super::{Analysis, Callee, MAX_DEPTH, Surface, columns::Joined};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Model(ModelType),
    /// The result of `createTable` or `changeTable`, with the table's name if it is known.
    Table(Option<String>),
    /// The mapper, an expectation, a test client, or `application.wo` with the global functions.
    Api(ApiScope),
    /// An instance of the app's component at this path.
    Component(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

#[derive(Debug, Clone, PartialEq, Eq)]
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
    pub(super) fn new(shape: Shape, name: &str, certain: bool) -> Self {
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

    pub(super) fn certain_if(mut self, certain: bool) -> Self {
        if let Self::Model(model) = &mut self {
            model.certain &= certain;
        }
        self
    }

    /// The type of a value that is any of these: the first that is known, certain only if all agree.
    pub(super) fn any_of(types: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let types: Vec<_> = types.into_iter().collect();
        let mut first = types.iter().flatten().next()?.clone();
        let Self::Model(model) = &mut first else { return Some(first) };
        for other in &types {
            let Some(Self::Model(other)) = other else {
                model.certain = false;
                continue;
            };
            let both_objects = model.is_object() && other.is_object();
            model.certain &= other.certain
                && other.name.eq_ignore_ascii_case(&model.name)
                && (other.shape == model.shape || both_objects);
            model.columns_known &= other.columns_known && other.joined == model.joined;
            if both_objects && other.shape != model.shape {
                model.shape = Shape::Object;
            }
        }
        Some(first)
    }

    /// What a loop over this value, or an index into it, yields.
    pub(super) fn element(self) -> Option<Self> {
        let model = self.into_model()?;
        let shape = match model.shape {
            Shape::Array => Shape::Object,
            Shape::Query => Shape::Row,
            _ => return None,
        };
        Some(Self::Model(ModelType { shape, ..model }))
    }
}

impl Analysis<'_> {
    /// The type of an expression of this file, if it is a model's class, object, query or array.
    pub fn model_of(&self, node: Node) -> Option<ModelType> {
        self.type_of(node)?.into_model()
    }

    pub fn type_of(&self, node: Node) -> Option<Type> {
        let node = node.unquoted();
        let known = |node: &Node| self.types.borrow().get(&node.id()).cloned();
        if let Some(known) = known(&node) {
            return known;
        }
        if self.depth.get() >= MAX_DEPTH {
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        // A chain is read from its start, so that its length costs no depth.
        let unread = |link: &Node<'_>| known(link).is_none();
        let chain: Vec<_> =
            std::iter::successors(Some(node), |link| link.child(Role::Receiver).filter(unread)).collect();
        for link in chain.into_iter().rev() {
            self.types.borrow_mut().insert(link.id(), None);
            let found = self.infer(link);
            self.types.borrow_mut().insert(link.id(), found);
        }
        self.depth.set(self.depth.get() - 1);
        known(&node).flatten()
    }

    fn infer(&self, node: Node) -> Option<Type> {
        let either = |roles: [Role; 2]| Type::any_of(roles.map(|role| self.type_of(node.child(role)?)));
        match node.kind() {
            Kind::Call => self.result_of(node.as_call()?),
            Kind::New => self.component(node.name()),
            Kind::Ternary => either([Role::Then, Role::Else]),
            Kind::Binary if node.is_named("?:") => either([Role::Left, Role::Right]),
            Kind::Index => self
                .type_of(node.child(Role::Receiver)?)?
                .element()
                .filter(|item| matches!(item, Type::Model(model) if model.is_object())),
            Kind::Identifier if node.is_named("this") => {
                self.own_model().map(|owner| Type::Model(ModelType::new(Shape::Object, &owner.name, owner.certain)))
            }
            Kind::Member if node.is_named("wo") && node.child(Role::Receiver)?.is_identifier("application") => {
                Some(Type::Api(ApiScope::Global))
            }
            Kind::Identifier | Kind::Member => self.variable_type(node).or_else(|| self.included_member(node)),
            _ => None,
        }
    }

    fn component(&self, name: &str) -> Option<Type> {
        match self.snapshot.resolve_component(&self.source.path, name) {
            Resolved::File(path) => Some(Type::Component(path)),
            _ => None,
        }
    }

    /// `post.comments`, which `include` or nested properties may have filled.
    fn included_member(&self, member: Node) -> Option<Type> {
        let owner = self.model_of(member.child(Role::Receiver)?).filter(ModelType::is_object)?;
        let model = self.snapshot.model(&owner.name);
        let association = model.association(member.name())?;
        let shape = if association.kind == AssociationKind::HasMany { Shape::Array } else { Shape::Object };
        Some(Type::Model(ModelType::new(shape, &self.other_end(&owner.name, member.name())?, false)))
    }

    fn result_of(&self, call: Call) -> Option<Type> {
        let surface = self.surface(call.receiver())?;
        let callee = self.kept_callee(call).unwrap_or_else(|| self.callee_on(&surface, call.name()));
        let first = |name| call.argument(name, 0).and_then(Node::constant);
        let function = match &callee {
            Callee::Framework(function) => function,
            Callee::App(definition) => return self.returned_by(definition),
            Callee::Unknown if call.is_named("createObject") => {
                return self.component(&call.arguments().last()?.value().constant()?);
            }
            Callee::Dynamic(_, method) if method.kind == MethodKind::Scope => return self.built(&surface, call),
            _ => {
                let (model, function) = callee.delegate()?;
                let on =
                    ModelType::new(Shape::Class, &self.snapshot.model(&model).name, surface.model.as_ref()?.certain);
                let creates = call.name().to_lowercase().starts_with("findorcreateby");
                return self.found(on, if creates { "create" } else { function }, call, None);
            }
        };
        match (function.scope, function.name.as_str()) {
            (ApiScope::Global, "model") => {
                let name = first("name").filter(|name| !name.trim().is_empty())?;
                Some(Type::Model(ModelType::new(Shape::Class, &self.snapshot.model(name.trim()).name, true)))
            }
            (ApiScope::Global, "mapper") | (ApiScope::Mapper, _) => Some(Type::Api(ApiScope::Mapper)),
            (ApiScope::Migration, "createTable" | "changeTable") => Some(Type::Table(first("name").map(Into::into))),
            (ApiScope::TableBuilder, _) => self.type_of(call.receiver()?),
            (ApiScope::Spec, "expect") | (ApiScope::Expectation, _) => Some(Type::Api(ApiScope::Expectation)),
            (ApiScope::Spec, "visit") => Some(Type::Api(ApiScope::TestClient)),
            (ApiScope::TestClient, _) if function.returns.ends_with("TestClient") => self.type_of(call.receiver()?),
            (ApiScope::QueryBuilder, "get") => self.found(surface.model.clone()?, "findAll", call, None),
            (ApiScope::QueryBuilder, "first") => self.found(surface.model.clone()?, "findOne", call, None),
            (ApiScope::QueryBuilder, _) => self.built(&surface, call),
            (ApiScope::Model, name) => self.found(surface.model.clone()?, name, call, Some(function)),
            _ => None,
        }
    }

    /// One more link of a builder's chain.
    fn built(&self, surface: &Surface, call: Call) -> Option<Type> {
        let on = surface.model.as_ref()?;
        let mut joined = Joined { models: on.models(), aliases: Vec::new(), certain: on.columns_known };
        if call.is_named("include") {
            call.argument("associations", 0).into_iter().for_each(|include| self.join(&mut joined, include));
        }
        let model = self.snapshot.model(&on.name);
        if let Some(scope) = model.scopes.iter().find(|scope| scope.name.is(call.name())) {
            let source = self.snapshot.source(&scope.name.place.path)?;
            let declaration = source.node_at(scope.name.place.span.start as usize).argument_of();
            joined.certain &= scope.handler.is_none() && declaration.is_some();
            let include = declaration.and_then(|(declaration, ..)| declaration.argument("include", 4));
            include.into_iter().for_each(|include| self.join(&mut joined, include));
        }
        let (columns_known, joined) = (joined.certain && !call.is_named("select"), joined.models.split_off(1));
        Some(Type::Model(ModelType { shape: Shape::Builder, joined, columns_known, ..on.clone() }))
    }

    /// `signature` is the function that takes the call's positional arguments, if any does.
    fn found(
        &self,
        on: ModelType,
        function: &str,
        call: Call,
        signature: Option<&wheels::ApiFunction>,
    ) -> Option<Type> {
        let argument = |name: &str| {
            let position = signature.and_then(|own| own.parameters.iter().position(|own| own.name == name));
            call.argument(name, position.unwrap_or(usize::MAX))
        };
        let default = match function {
            "new" | "create" => return Some(Type::Model(ModelType::new(Shape::Object, &on.name, on.certain))),
            "findAll" => "query",
            "findOne" | "findByKey" | "findFirst" | "findLastOne" => "object",
            _ => return None,
        };
        let returns = argument("returnAs").map_or(Some(default.into()), Node::constant)?.to_lowercase();
        let shape = match returns.as_str() {
            "query" => Shape::Query,
            "object" | "objects" if function == "findAll" => Shape::Array,
            "object" | "objects" => Shape::ObjectOrFalse,
            _ => return None,
        };
        let mut joined = match on.shape {
            Shape::Builder => Joined { models: on.models(), aliases: Vec::new(), certain: on.columns_known },
            _ => Joined::only(&on.name, true),
        };
        argument("include").into_iter().for_each(|include| self.join(&mut joined, include));
        // `set(functionName="findAll", returnAs="objects")` changes what every call returns.
        let is_default_changed =
            argument("returnAs").is_none() && self.snapshot.config().settings.get("returnAs").is_some();
        Some(Type::Model(ModelType {
            shape,
            columns_known: joined.certain && argument("select").is_none(),
            joined: joined.models.split_off(1),
            certain: on.certain && !call.has_hidden_arguments() && !is_default_changed,
            name: on.name,
        }))
    }

    fn returned_by(&self, definition: &Definition) -> Option<Type> {
        let returns = |analysis: &Analysis| {
            let statements = definition.function().own_descendants().filter(|node| node.kind() == Kind::Return);
            Type::any_of(statements.map(|statement| analysis.type_of(statement.child(Role::Value)?)))
        };
        if std::ptr::eq(&*definition.source, self.source) {
            return returns(self);
        }
        self.within(&definition.source, returns)?
    }
}
