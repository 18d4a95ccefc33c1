//! Mistakes in actions and in what `config()` puts around them.

mod actions;
mod destroy_action;
mod filter_without_response;
mod missing_super_config;
mod missing_view;
mod public_filter;
mod reserved_action_name;
pub(super) mod responses;
mod unknown_filter;
mod unknown_listed_action;
mod unreachable_key;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    missing_view::RULE,
    unknown_filter::RULE,
    unknown_listed_action::RULE,
    public_filter::RULE,
    missing_super_config::RULE,
    reserved_action_name::RULE,
    destroy_action::RULE,
    filter_without_response::RULE,
    unreachable_key::RULE,
];
