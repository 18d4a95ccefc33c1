//! Variables and keys that are read where nothing has set them, or that leak.

mod function_without_call;
mod gap;
mod missing_var;
mod params_id;
mod reads;
mod undefined_variable;
mod unknown_key;
mod unset_view_variable;

use crate::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    undefined_variable::RULE,
    unset_view_variable::RULE,
    unknown_key::RULE,
    params_id::RULE,
    function_without_call::RULE,
    missing_var::RULE,
];
