//! The types of one site, from those of the sites one step back.

use syntax::{Call, Kind, Node, Role, is_one_of};
use wheels::{ApiFunction, ApiScope, AssociationKind, FileKind, MethodKind, Resolved};

use super::{Callee, ModelType, Scalar, Shape, Type, Types, callee::Target};
use crate::{
    Analysis,
    analysis::flow::{Link, Point, Site, Step},
    body::{Key, Keys, Test},
};

const ARITHMETIC: &[&str] = &["+", "-", "*", "/", "\\", "%", "^", "mod", "++", "--"];

/// The built-in functions that most often give a variable its first value.
const BUILT_INS: &[(&[&str], Type)] = &[
    (&["structNew"], Type::Struct),
    (&["arrayNew", "listToArray"], Type::Array),
    (&["val", "int", "len", "round", "arrayLen", "listLen", "dateDiff"], Type::Scalar(Scalar::Number)),
    (&["now", "createDate", "createDateTime", "dateAdd", "parseDateTime"], Type::Scalar(Scalar::Date)),
    (&["trim", "lCase", "uCase", "replace", "arrayToList", "createUUID", "hash"], Type::Scalar(Scalar::Text)),
];

/// `application.wo` has the global functions.
pub(super) fn is_framework_object(node: Node) -> bool {
    node.is_named("wo") && node.child(Role::Receiver).is_some_and(|scope| scope.is_identifier("application"))
}

impl Analysis<'_> {
    pub(super) fn infer(&self, site: Site) -> Types {
        let made = || match site.point {
            Point::Expression(node) => self.in_file(site.file, |file| match file.source.node(node) {
                Some(node) if site.keys.is_empty() => file.made_by(node),
                Some(node) => file.part_of(file.made_by(node), site.keys),
                None => Types::UNKNOWN,
            }),
            _ => Types::UNKNOWN,
        };
        let mut types = Types::default();
        for step in self.steps(site, None) {
            types.join(match step {
                Step::To(_, Link::Fallback) | Step::Unset | Step::Unread => continue,
                Step::To(_, Link::Part) => Type::Scalar(Scalar::Text).into(),
                Step::To(next, Link::Tested(Test::Object)) => self.types_at(next).flat_map(as_object),
                Step::To(next, _) => self.types_at(next),
                Step::Made => made(),
                Step::Number => Type::Scalar(Scalar::Number).into(),
                Step::Input(..) => Types::UNKNOWN,
                Step::Unknown => self.in_file(site.file, |file| match file.stored_by_query(site) {
                    Some((rows, keys)) => file.part_of(rows.into(), keys),
                    None => Types::UNKNOWN,
                }),
            });
        }
        if let Point::Expression(node) = site.point
            && self.in_file(site.file, |file| file.source.node(node).is_some_and(is_framework_object))
        {
            return site.keys.is_empty().then_some(Type::Api(ApiScope::Global)).into();
        }
        types
    }

    /// What a literal, an operator, a `new` or a call of something other than the app's functions gives.
    pub(super) fn made_by(&self, node: Node) -> Types {
        match node.kind() {
            Kind::Call => node.as_call().map_or(Types::UNKNOWN, |call| self.results_of(call)),
            Kind::New => self.component(node.name()).into(),
            Kind::Identifier if node.is_named("this") => self.own_type().into(),
            Kind::Struct => Type::Struct.into(),
            Kind::Array => Type::Array.into(),
            Kind::String | Kind::Concat => Type::Scalar(Scalar::Text).into(),
            Kind::Number => Type::Scalar(Scalar::Number).into(),
            Kind::Binary | Kind::Unary if is_one_of(node.name(), ARITHMETIC) => Type::Scalar(Scalar::Number).into(),
            Kind::Boolean | Kind::Binary | Kind::Unary => Type::Scalar(Scalar::Boolean).into(),
            _ => Types::UNKNOWN,
        }
    }

    fn own_type(&self) -> Option<Type> {
        match self.own_model() {
            Some(owner) => Some(Type::Model(ModelType::new(Shape::Object, &owner.name, owner.certain))),
            None => (self.kind == FileKind::Other && self.stands_alone())
                .then(|| Type::Component(self.source.path.to_string())),
        }
    }

    pub(crate) fn component(&self, name: &str) -> Option<Type> {
        match self.snapshot.resolve_component(&self.source.path, name) {
            Resolved::File(path) => Some(Type::Component(path)),
            _ => None,
        }
    }

    fn part_of(&self, whole: Types, keys: Keys) -> Types {
        keys.iter().fold(whole, |types, key| types.flat_map(|own| self.at_key(own, *key).into()))
    }

    fn at_key(&self, whole: &Type, key: Key) -> Option<Type> {
        if let Type::Rows(rows) = whole {
            return rows.at_key(key);
        }
        let Type::Model(model) = whole else { return None };
        let shape = match (model.shape, key) {
            (Shape::Array, Key::Any | Key::Element) => Shape::Object,
            (Shape::Query, Key::Element) => Shape::Row,
            (Shape::Object | Shape::ObjectOrFalse, Key::Named(name)) => {
                return self.included_member(model, name.as_str());
            }
            _ => return None,
        };
        Some(Type::Model(ModelType { shape, ..model.clone() }))
    }

    /// `post.comments`, which `include` or nested properties may have filled.
    fn included_member(&self, owner: &ModelType, name: &str) -> Option<Type> {
        let is_many = self.snapshot.model(&owner.name).association(name)?.kind == AssociationKind::HasMany;
        let shape = if is_many { Shape::Array } else { Shape::Object };
        Some(Type::Model(ModelType::new(shape, &self.other_end(&owner.name, name)?, false)))
    }

    fn results_of(&self, call: Call) -> Types {
        let (targets, is_open) = self.targets(call);
        let mut types = if is_open { Types::UNKNOWN } else { Types::default() };
        for target in targets {
            match target.callee {
                _ if call.is_named("init") && matches!(target.receiver, Some(Type::Component(_))) => {
                    types.join(target.receiver.into());
                }
                // The steps into the function give its result.
                Callee::App(_) => {}
                _ => types.join(self.result_of(call, target).into()),
            }
        }
        types
    }

    fn result_of(&self, call: Call, target: Target) -> Option<Type> {
        match &target.callee {
            Callee::Framework(function) => self.result_of_framework(call, function, &target),
            Callee::Unknown if call.is_named("queryExecute") => self.result_of_sql(call.node()),
            Callee::Unknown if call.is_named("createObject") => {
                self.component(&call.arguments().last()?.value().constant()?)
            }
            Callee::Unknown if call.receiver().is_none() => {
                BUILT_INS.iter().find(|(names, _)| is_one_of(call.name(), names)).map(|(_, result)| result.clone())
            }
            Callee::Dynamic(_, method) if method.kind == MethodKind::Scope => self.built(&target.surface, call),
            callee => {
                let (model, function) = callee.delegate()?;
                let certain = target.surface.model.as_ref()?.certain;
                let on = ModelType::new(Shape::Class, &self.snapshot.model(&model).name, certain);
                let creates = call.name().to_lowercase().starts_with("findorcreateby");
                self.found(on, if creates { "create" } else { function }, call, None)
            }
        }
    }

    fn result_of_framework(&self, call: Call, function: &ApiFunction, target: &Target) -> Option<Type> {
        let first = |name| call.argument(name, 0).and_then(Node::constant);
        let on = || target.surface.model.clone();
        match (function.scope, function.name.as_str()) {
            (ApiScope::Global, "model") => {
                let name = first("name").filter(|name| !name.trim().is_empty())?;
                Some(Type::Model(ModelType::new(Shape::Class, &self.snapshot.model(name.trim()).name, true)))
            }
            (ApiScope::Global, "mapper") | (ApiScope::Mapper, _) => Some(Type::Api(ApiScope::Mapper)),
            (ApiScope::Migration, "createTable" | "changeTable") => Some(Type::Table(first("name").map(Into::into))),
            (ApiScope::TableBuilder, _) => target.receiver.clone(),
            (ApiScope::Spec, "expect") | (ApiScope::Expectation, _) => Some(Type::Api(ApiScope::Expectation)),
            (ApiScope::Spec, "visit") => Some(Type::Api(ApiScope::TestClient)),
            (ApiScope::TestClient, _) if function.returns.ends_with("TestClient") => target.receiver.clone(),
            (ApiScope::QueryBuilder, "get") => self.found(on()?, "findAll", call, None),
            (ApiScope::QueryBuilder, "first") => self.found(on()?, "findOne", call, None),
            (ApiScope::QueryBuilder, _) => self.built(&target.surface, call),
            (ApiScope::Model, name) => self.found(on()?, name, call, Some(function)),
            _ => None,
        }
    }
}

/// What is left of a type once `IsObject` holds.
fn as_object(held: &Type) -> Types {
    match held {
        Type::Model(model) if model.shape == Shape::ObjectOrFalse => {
            Type::Model(ModelType { shape: Shape::Object, ..model.clone() }).into()
        }
        Type::Scalar(_) | Type::Array => Types::default(),
        other => other.clone().into(),
    }
}
