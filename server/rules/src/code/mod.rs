//! Mistakes in CFML itself and in calls of any kind.

mod borrowing;
mod empty_override;
mod fails_on_adobe;
mod ignored_spec;
mod init_for_config;
mod invalid_choice;
mod leftover_dump;
mod lone_hash;
mod misplaced_declaration;
mod missing_argument;
mod missing_parent;
mod misspelt_argument;
mod misused_result;
mod mixed_arguments;
mod month_for_minutes;
mod removed_function;
mod scope_as_variable;
mod script_as_text;
mod several_settings;
mod spec_on_unit_test;
mod unknown_argument;
mod unknown_environment;
mod unknown_function;
mod unknown_rule;
mod unknown_setting;
mod unreadable_code;
mod variable_as_text;
mod wrong_argument_type;
mod wrong_letter_case;

pub(super) use removed_function::is_removed;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    mixed_arguments::RULE,
    lone_hash::RULE,
    unreadable_code::RULE,
    script_as_text::RULE,
    unknown_function::RULE,
    removed_function::RULE,
    unknown_argument::RULE,
    missing_argument::RULE,
    wrong_argument_type::RULE,
    invalid_choice::RULE,
    missing_parent::RULE,
    init_for_config::RULE,
    misplaced_declaration::RULE,
    several_settings::RULE,
    unknown_setting::RULE,
    scope_as_variable::RULE,
    fails_on_adobe::RULE,
    spec_on_unit_test::RULE,
    ignored_spec::RULE,
    unknown_rule::RULE,
    leftover_dump::RULE,
    wrong_letter_case::RULE,
    misused_result::RULE,
    month_for_minutes::RULE,
    unknown_environment::RULE,
    empty_override::RULE,
    variable_as_text::RULE,
];
