//! Mistakes in finders, and in the use of what they return.

mod ignored_offset;
mod interpolated_where;
mod lower_case_direction;
mod lower_case_operator;
mod method_on_row;
mod split_finder;
mod sql;
mod sql_function;
mod unchecked_result;
mod unknown_association;
mod unknown_column;
mod wrong_result_shape;

pub(super) use sql::Sql;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unknown_column::RULE,
    unknown_association::RULE,
    split_finder::RULE,
    lower_case_direction::RULE,
    lower_case_operator::RULE,
    sql_function::RULE,
    interpolated_where::RULE,
    ignored_offset::RULE,
    wrong_result_shape::RULE,
    method_on_row::RULE,
    unchecked_result::RULE,
];

/// Whether the value has one of these shapes, and the code around it does not ask which it has.
fn is_surely(check: &super::Check, value: syntax::Node, shapes: &[crate::meaning::Shape]) -> bool {
    let value = value.unquoted();
    let held = match value.as_str() {
        Some(_) => match &check.bindings(value).into_iter().filter(|it| !it.is_default).collect::<Vec<_>>()[..] {
            [only] => only.holds.clone().and_then(crate::meaning::Type::into_model),
            _ => None,
        },
        None => check.model_of(value),
    };
    let asks = |call: syntax::Call| super::check::is_one_of(call.name(), "isArray isQuery isObject");
    let is_asked = || {
        value
            .ancestors()
            .filter_map(|outer| outer.child(syntax::Role::Condition))
            .flat_map(|it| it.calls())
            .any(|call| asks(call) && call.positional(0).is_some_and(|tested| tested.is_named(value.name())))
    };
    held.is_some_and(|on| on.certain && shapes.contains(&on.shape))
        && !is_asked()
        && !check.is_expected_to_fail(value)
        && !check.changes_default("findAll", "returnAs")
}
