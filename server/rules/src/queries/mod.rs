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
mod shapes;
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
