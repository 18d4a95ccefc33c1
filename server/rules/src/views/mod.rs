//! Mistakes in views, partials and layouts.

mod doubled_hash;
mod layout_without_content;
mod missing_form_token;
mod missing_include;
mod missing_request_token;
mod missing_template;
mod object_for_name;
mod relative_link_in_email;
mod second_label;
mod tokens;
mod unevaluated_expression;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    missing_template::RULE,
    unevaluated_expression::RULE,
    missing_form_token::RULE,
    layout_without_content::RULE,
    second_label::RULE,
    missing_request_token::RULE,
    doubled_hash::RULE,
    object_for_name::RULE,
    relative_link_in_email::RULE,
];
