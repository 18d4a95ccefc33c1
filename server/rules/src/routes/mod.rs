//! Mistakes in the routes, and in the links that name them.

mod colon_variable;
mod invalid_route;
mod links;
mod middleware_bypass;
mod missing_action;
mod missing_route_variable;
mod misspelt_action;
mod repeated_package;
mod shadowed_route;
mod unbalanced_route_block;
mod unknown_route;
mod unrouted_url;
mod wrong_route_method;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    unknown_route::RULE,
    missing_route_variable::RULE,
    wrong_route_method::RULE,
    missing_action::RULE,
    unbalanced_route_block::RULE,
    invalid_route::RULE,
    shadowed_route::RULE,
    colon_variable::RULE,
    unrouted_url::RULE,
    middleware_bypass::RULE,
];
