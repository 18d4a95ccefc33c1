//! What a model's finders and builders give.

use syntax::{Call, Node};

use super::{Joined, ModelType, Shape, Surface, Type};
use crate::Analysis;

impl Analysis<'_> {
    /// One more link of a builder's chain.
    pub(super) fn built(&self, surface: &Surface, call: Call) -> Option<Type> {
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
    pub(super) fn found(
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
}
