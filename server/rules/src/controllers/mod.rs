//! Mistakes in actions and in what `config()` puts around them.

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

/// Actions have no parameters and return nothing, so such a function is a helper or an override.
fn takes_or_gives_values(function: syntax::Function) -> bool {
    use syntax::{Kind, Role};
    // `return redirectTo()` only ends the action.
    const RESPONSES: &[&str] =
        &["redirectTo", "renderNothing", "renderPage", "renderPartial", "renderText", "renderView", "renderWith"];
    let is_response = |value: syntax::Node| value.kind() == Kind::Call && syntax::is_one_of(value.name(), RESPONSES);
    let returns =
        |node: syntax::Node| node.kind() == Kind::Return && node.child(Role::Value).is_some_and(|it| !is_response(it));
    function.parameters().next().is_some()
        || function.own_descendants().any(|node| returns(node) || node.is_identifier("arguments"))
}
