//! Mistakes in views, partials and layouts.

mod encoder;
mod layout_without_content;
mod missing_form_token;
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
    missing_form_token::RULE,
    layout_without_content::RULE,
    second_label::RULE,
];
