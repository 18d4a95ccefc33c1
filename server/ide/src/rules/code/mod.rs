//! Mistakes in CFML itself and in calls of any kind.

mod fails_on_adobe;
mod init_for_config;
mod lone_hash;
mod missing_parent;
mod mixed_arguments;
mod removed_function;
mod scope_as_variable;
mod script_as_text;
mod several_settings;
mod spec_on_unit_test;
mod unknown_argument;
mod unknown_function;
mod unknown_rule;
mod unreadable_code;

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
    missing_parent::RULE,
    init_for_config::RULE,
    several_settings::RULE,
    scope_as_variable::RULE,
    fails_on_adobe::RULE,
    spec_on_unit_test::RULE,
    unknown_rule::RULE,
];
