//! Variables, properties and functions, bare or after a dot.

use project::inflect::capitalize;
use semantic::{Analysis, Shape, Surface};
use syntax::Node;
use wheels::{ApiFunction, Definition, MethodKind, Model};

use super::{
    fits,
    item::{Completion, CompletionKind},
    sql,
};
use crate::{describe, signature::Signature};

pub fn bare_names(analysis: &Analysis, node: Node, begun: &str) -> Vec<Completion> {
    let mut items: Vec<_> = analysis.rows_at(node).iter().flat_map(|on| properties(analysis, &on.models())).collect();
    items.extend(analysis.raw_rows_at(node).iter().flat_map(|rows| sql::columns(analysis, rows)));
    items.extend(variables(analysis, node));
    items.extend(analysis.surface(None).iter().flat_map(|surface| functions(analysis, surface, true, begun)));
    items
}

pub fn members(analysis: &Analysis, receiver: Node, begun: &str) -> Vec<Completion> {
    if ["local", "arguments", "variables"].iter().any(|scope| receiver.is_identifier(scope)) {
        let function = receiver.enclosing_function().filter(|_| !receiver.is_named("variables"));
        let mut bindings = analysis.variables_at(receiver);
        if let Some(function) = function {
            let is_parameter = |name: &str| function.parameters().any(|parameter| parameter.is_named(name));
            bindings.retain(|own| {
                let is_inside = own.place.path == analysis.source.path && function.span().contains(own.place.span);
                is_inside && is_parameter(&own.name) == receiver.is_named("arguments")
            });
        }
        return bindings.into_iter().map(variable).collect();
    }
    if receiver.is_identifier("params") {
        return route_variables(analysis, receiver);
    }
    let mut items = Vec::new();
    match analysis.model_of(receiver) {
        Some(on) if on.is_object() => items = properties(analysis, &[on.name]),
        Some(on) if matches!(on.shape, Shape::Query | Shape::Row) => {
            items = properties(analysis, &on.models());
            let own = ["recordCount", "currentRow", "columnList"].into_iter().filter(|_| on.shape == Shape::Query);
            items.extend(own.map(|name| Completion::new(CompletionKind::Property, name, "of the query")));
        }
        Some(_) => {}
        None => items.extend(analysis.keys_of(receiver).into_iter().map(key)),
    }
    items.extend(analysis.rows_of(receiver).iter().flat_map(|rows| sql::columns(analysis, rows)));
    let is_own = receiver.is_identifier("this") || receiver.is_identifier("super");
    items.extend(
        analysis.surface(Some(receiver)).iter().flat_map(|surface| functions(analysis, surface, is_own, begun)),
    );
    items
}

/// After `findAllByTitleAnd`, that finder with each other property.
pub fn longer_finders(analysis: &Analysis, receiver: Node, begun: &str) -> Option<Vec<Completion>> {
    let on = analysis.model_of(receiver).filter(|on| on.shape == Shape::Class)?;
    let (_, names) = Model::finder(begun)?;
    let (last, earlier) = names.split_last().filter(|(_, earlier)| !earlier.is_empty())?;
    let mut items = properties(analysis, &[on.name]);
    items.retain(|item| !earlier.iter().any(|name| name.eq_ignore_ascii_case(&item.label)));
    let start = &begun[..begun.len() - last.len()];
    let finder = |own: Completion| {
        Completion::new(CompletionKind::Function, format!("{start}{}", capitalize(&own.label)), own.detail)
    };
    Some(items.into_iter().map(finder).collect())
}

pub fn properties(analysis: &Analysis, models: &[String]) -> Vec<Completion> {
    let mut items = Vec::new();
    for model in models.iter().map(|name| analysis.snapshot.model(name)) {
        let item =
            |name: &str, kind: &str| Completion::new(CompletionKind::Property, name, format!("{}: {kind}", model.name));
        items.extend(model.properties.iter().map(|own| item(&own.name, &describe::property_type(own))));
        items.extend(model.virtual_properties.iter().map(|own| item(&own.text, "property")));
    }
    items
}

pub fn variables(analysis: &Analysis, node: Node) -> Vec<Completion> {
    analysis.variables_at(node).into_iter().map(variable).collect()
}

fn variable(binding: semantic::Binding) -> Completion {
    Completion::new(
        CompletionKind::Variable,
        binding.name,
        binding.holds.as_ref().map(describe::value).unwrap_or_default(),
    )
}

fn key(binding: semantic::Binding) -> Completion {
    Completion { kind: CompletionKind::Property, ..variable(binding) }
}

/// What the routes to this action put into `params`.
fn route_variables(analysis: &Analysis, node: Node) -> Vec<Completion> {
    let action = match (&analysis.kind, node.enclosing_function()) {
        (wheels::FileKind::View { action, .. }, _) => action.as_str(),
        (_, function) => function.map_or("", |function| function.name()),
    };
    let (routes, controller) = (analysis.snapshot.routes(), analysis.controller());
    let item = |name: &str, detail: &str| Completion::new(CompletionKind::Property, name, detail);
    let reaching = routes.to_action(&controller.name, action);
    let mut items: Vec<_> =
        reaching.flat_map(|own| own.variables().into_iter().map(|name| item(name, &own.pattern))).collect();
    items.extend(["controller", "action", "route"].map(|name| item(name, "of this request")));
    items
}

pub fn app_function(definition: &Definition) -> Completion {
    declared(definition.function())
}

pub fn declared(function: syntax::Function) -> Completion {
    let signature = Signature::of_function(function);
    let item = Completion::new(CompletionKind::Function, function.name(), signature.label());
    Completion { documentation: signature.documentation, ..item }
}

pub fn framework_function(own: &ApiFunction) -> Completion {
    let first_line = own.doc.lines().next().unwrap_or_default();
    Completion {
        documentation: first_line.into(),
        ..Completion::new(CompletionKind::Function, &own.name, own.signature())
    }
}

/// Private functions are offered only `from_inside`. Of the hundreds that Wheels adds, only those that fit `begun`.
fn functions(analysis: &Analysis, surface: &Surface, from_inside: bool, begun: &str) -> Vec<Completion> {
    let is_callable = |own: &&Definition| (from_inside || own.is_public()) && !own.function().is_named("config");
    let own = surface.classes.iter().flat_map(|class| class.functions()).filter(is_callable);
    let mut items: Vec<_> = own.map(app_function).collect();
    let shape = surface.model.as_ref().map(|on| on.shape).filter(|_| !from_inside);
    let is_object = shape.is_some_and(|shape| matches!(shape, Shape::Object | Shape::ObjectOrFalse));

    // Another component calls a model's functions either on its class or on an object, as their section says, but for `save`.
    let suits = |function: &&ApiFunction| match function.section.trim() {
        _ if shape.is_none() => true,
        _ if function.name == "save" => is_object,
        "Model Configuration" => false,
        "Model Class" => !is_object,
        "Model Object" => is_object,
        _ => function.scope == wheels::ApiScope::QueryBuilder && !is_object,
    };
    let is_hook = |own: &ApiFunction| ["onMissingMethod", "onDIcomplete"].contains(&own.name.as_str());
    let offered = analysis.api.functions.iter().filter(|own| surface.offers(own) && !is_hook(own)).filter(suits);
    let reached =
        offered.filter(|own| fits(&own.name, begun)).filter_map(|own| analysis.framework_function(surface, &own.name));
    items.extend(reached.map(framework_function));

    if let Some(on) = &surface.model {
        let model = analysis.snapshot.model(&on.name);
        let suits = |kind: &MethodKind| match kind {
            _ if shape.is_none() => true,
            MethodKind::Scope => !is_object,
            MethodKind::Finder(..) => on.shape == Shape::Class,
            _ => is_object,
        };
        for method in
            model.dynamic_methods().into_iter().filter(|method| suits(&method.kind) && fits(&method.name, begun))
        {
            items.push(Completion::new(
                CompletionKind::Function,
                &method.name,
                describe::dynamic_method(&model, &method),
            ));
        }
    }
    let mixins = analysis.snapshot.mixins();
    items.extend(surface.mixins.into_iter().flat_map(|target| mixins.for_target(target)).map(app_function));
    items.retain(|item| !item.label.starts_with('$'));
    items
}
