//! Code that works, and lets a visitor do or see more than was meant.

mod cookie_without_flags;
mod hard_coded_secret;
mod mass_assignment;
mod secret_from_request;
mod unchecked_upload;

use super::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    mass_assignment::RULE,
    hard_coded_secret::RULE,
    secret_from_request::RULE,
    unchecked_upload::RULE,
    cookie_without_flags::RULE,
];
