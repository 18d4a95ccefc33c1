//! Editor features, as plain data.

pub mod actions;
pub mod built_ins;
pub mod completion;
pub mod definition;
mod describe;
#[cfg(test)]
mod fixture;
mod half_typed;
pub mod hover;
mod intent;
pub mod meaning;
pub mod rules;
pub mod signature;
pub mod specs;
mod symbol;

pub use half_typed::HalfTyped;
pub use intent::{Intent, Subject};
pub use symbol::Symbol;
