//! What a value that came from a finder is.

use crate::check::Check;

/// Whether the value has one of these shapes, and the code around it does not ask which it has.
pub(super) fn is_surely(check: &Check, value: syntax::Node, shapes: &[semantic::Shape]) -> bool {
    let value = value.unquoted();
    let asks = |call: syntax::Call| syntax::is_one_of(call.name(), &["isArray", "isQuery", "isObject"]);
    let is_asked = || {
        value
            .ancestors()
            .filter_map(|outer| outer.child(syntax::Role::Condition))
            .flat_map(|it| it.calls())
            .any(|call| asks(call) && call.positional(0).is_some_and(|tested| tested.is_named(value.name())))
    };
    held_by(check, value).is_some_and(|on| on.certain && shapes.contains(&on.shape))
        && !is_asked()
        && !check.is_expected_to_fail(value)
        && !check.changes_default("findAll", "returnAs")
}

/// The type of a value, or of the variable that a string names.
pub(super) fn held_by(check: &Check, value: syntax::Node) -> Option<semantic::ModelType> {
    match value.as_str() {
        Some(_) => match &check.bindings(value).into_iter().filter(|it| !it.is_default).collect::<Vec<_>>()[..] {
            [only] => only.holds.clone().and_then(semantic::Type::into_model),
            _ => None,
        },
        None => check.model_of(value),
    }
}
