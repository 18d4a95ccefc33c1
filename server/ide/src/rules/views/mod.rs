//! Mistakes in views, partials and layouts.

mod missing_template;
mod second_label;
mod unescaped_output;
mod unevaluated_expression;
mod unset_view_variable;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    missing_template::RULE,
    unevaluated_expression::RULE,
    unescaped_output::RULE,
    unset_view_variable::RULE,
    second_label::RULE,
];
