//! Mistakes in what a model declares, and in the names that code asks of it.

mod file;
mod invalid_dependent;
pub(crate) mod invalid_validation_condition;
mod missing_foreign_key;
mod missing_table;
mod misspelt_member;
pub mod misspelt_property;
mod option_fields;
mod table_name_as_setter;
mod unknown_callback;
mod unknown_mapped_column;
mod unknown_method;
mod unknown_model;
mod unknown_property;
mod unreachable_scope;
mod unscoped_property;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unknown_model::RULE,
    missing_table::RULE,
    unknown_method::RULE,
    unknown_callback::RULE,
    unknown_property::RULE,
    unscoped_property::RULE,
    missing_foreign_key::RULE,
    invalid_dependent::RULE,
    table_name_as_setter::RULE,
    unreachable_scope::RULE,
    unknown_mapped_column::RULE,
    invalid_validation_condition::RULE,
];
