//! Editor features, as plain data.

pub mod actions;
#[cfg(test)]
mod fixture;
mod intent;
pub mod meaning;
pub mod specs;

pub use intent::{Intent, Subject};
