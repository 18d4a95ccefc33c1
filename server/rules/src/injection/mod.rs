//! Text that a visitor chooses, in a place where it does harm.

mod encoder;
mod interpolated_sql;
mod interpolated_where;
mod open_redirect;
mod parts;
mod path_traversal;
mod unescaped_output;

pub(crate) use encoder::Encoders;

use crate::Rule;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    interpolated_where::RULE,
    interpolated_sql::RULE,
    unescaped_output::RULE,
    open_redirect::RULE,
    path_traversal::RULE,
];
