//! Mistakes in finders, and in the use of what they return.

mod ignored_offset;
mod invalid_condition;
mod lower_case_direction;
mod lower_case_operator;
mod method_on_row;
mod missing_page;
mod null_test_on_finder;
mod object_method_on_class;
mod qualifiers;
mod record_as_boolean;
mod split_finder;
mod sql;
mod sql_function;
mod unchecked_result;
mod unknown_association;
mod unknown_column;
mod unknown_sql_name;
mod unloaded_value;
mod unselected_column;
mod value_in_subquery;
mod wrong_result_shape;

pub(super) use sql::{Sql, clause_arguments};

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unknown_column::RULE,
    unknown_association::RULE,
    unknown_sql_name::RULE,
    unselected_column::RULE,
    split_finder::RULE,
    lower_case_direction::RULE,
    lower_case_operator::RULE,
    sql_function::RULE,
    invalid_condition::RULE,
    ignored_offset::RULE,
    missing_page::RULE,
    wrong_result_shape::RULE,
    method_on_row::RULE,
    object_method_on_class::RULE,
    unloaded_value::RULE,
    unchecked_result::RULE,
    null_test_on_finder::RULE,
    record_as_boolean::RULE,
    value_in_subquery::RULE,
];

/// Whether the value has one of these shapes, and the code around it does not ask which it has.
fn is_surely(check: &super::Check, value: syntax::Node, shapes: &[semantic::Shape]) -> bool {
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
fn held_by(check: &super::Check, value: syntax::Node) -> Option<semantic::ModelType> {
    match value.as_str() {
        Some(_) => match &check.bindings(value).into_iter().filter(|it| !it.is_default).collect::<Vec<_>>()[..] {
            [only] => only.holds.clone().and_then(semantic::Type::into_model),
            _ => None,
        },
        None => check.model_of(value),
    }
}
