//! The names of the arguments that a call can still take.

use semantic::Analysis;
use syntax::Call;
use wheels::ApiScope;

use super::{
    code,
    item::{Completion, CompletionKind::Argument},
    strings,
};
use crate::signature::Signature;

pub fn names(analysis: &Analysis, call: Call) -> Vec<Completion> {
    let Some(surface) = analysis.surface(call.receiver()) else { return Vec::new() };
    let callee = analysis.callee_on(&surface, call.name());
    let mut items = Vec::new();

    let routes = analysis.snapshot.routes();
    for route in routes.named(&call.named("route").and_then(syntax::Node::constant).unwrap_or_default()) {
        items.extend(route.variables().into_iter().map(|name| Completion::new(Argument, name, &route.pattern)));
    }
    items.sort_by_key(|item| item.label == "format");

    let function = analysis.framework_function(&surface, call.name());
    items.extend(
        written_properties(analysis, call).into_iter().flatten().map(|item| Completion { kind: Argument, ..item }),
    );

    let mut signature = Signature::of(analysis, &callee);
    if function.is_some_and(|function| function.name == "set" && function.scope == ApiScope::Global) {
        match call.named("functionName").and_then(syntax::Node::constant) {
            Some(name) => signature = analysis.api.named(&name).first().map(Signature::of_framework),
            None => {
                items.extend(strings::settings(analysis).into_iter().map(|item| Completion { kind: Argument, ..item }));
                items.push(Completion::new(Argument, "functionName", "The function whose defaults to set"));
            }
        }
    }
    for parameter in signature.into_iter().flat_map(|signature| signature.parameters) {
        items.push(Completion {
            documentation: parameter.documentation,
            ..Completion::new(Argument, parameter.name, parameter.label)
        });
    }
    // The name at the cursor is still being typed, so it is not yet given.
    let is_given = |name: &str| {
        call.arguments().any(|own| own.is(name) && !own.name_span().is_some_and(|span| analysis.is_typed(span)))
    };
    items.retain(|item| !is_given(&item.label));
    put_stems_first(&mut items);
    items
}

/// Puts `include` before `includeCalculated`. The longer can be reached by typing on, and the shorter cannot.
fn put_stems_first(items: &mut [Completion]) {
    for index in 1..items.len() {
        let (earlier, stem) = (&items[..index], &items[index].label);
        if let Some(longer) = earlier.iter().position(|own| own.label.starts_with(stem) && own.label != *stem) {
            items[longer..=index].rotate_right(1);
        }
    }
}

/// The model's properties, if the call takes values for them.
pub fn written_properties(analysis: &Analysis, call: Call) -> Option<Vec<Completion>> {
    let surface = analysis.surface(call.receiver())?;
    let (model, function) = match analysis.callee_on(&surface, call.name()).delegate() {
        Some(delegate) => delegate,
        None => {
            (surface.model.as_ref()?.name.clone(), analysis.framework_function(&surface, call.name())?.name.as_str())
        }
    };
    let writes = ["new", "create", "update", "updateAll", "updateOne", "updateByKey", "setProperties"];
    writes.contains(&function).then(|| code::properties(analysis, &[model]))
}
